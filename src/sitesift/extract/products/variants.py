"""Which of a product's stated offers applies."""

from collections.abc import Callable
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

from sitesift.document.dom import Dom
from sitesift.extract.products.offers import Offer
from sitesift.extract.products.stock import Stock

_CHOSEN = (
    "option[selected], input[checked], [aria-checked=true], [aria-pressed=true],"
    " [role=option][aria-selected=true],"
    " form input[type=hidden]:is([name=id], [name*=variant i], [name*=variation i], [name=sku i])"
)
_MAX_CHOICES = 50


def narrowed(offers: list[Offer], *tests: Callable[[Offer], object]) -> list[Offer]:
    """The offers that pass each test in turn. A test that none passes is left out."""
    for test in tests:
        if len(offers) > 1:
            offers = list(filter(test, offers)) or offers
    return offers


def is_asked_for(offer: Offer, url: str) -> bool:
    """Whether the page's address names this variant."""
    parts = urlsplit(url)
    asked = {*parse_qsl(parts.query), *parse_qsl(parts.fragment)}
    own = set(parse_qsl(offer.url.partition("?")[2].partition("#")[0]))
    return bool(own and own <= asked) or any(value in (offer.sku, *offer.options) for _, value in asked)


class ChosenOptions:
    """The values and the labels of what a page's forms have chosen."""

    def __init__(self, dom: Dom | None) -> None:
        controls = dom.select(_CHOSEN)[:_MAX_CHOICES] if dom is not None else []
        texts = (
            text for each in controls for text in (each.attr("value"), each.attr("aria-label"), each.text)
        )
        self._texts = {" ".join(text.split()).casefold() for text in texts if text} - {""}

    def include(self, offer: Offer) -> bool:
        """Whether they hold the variant's id, its SKU, or all of its options."""
        ids = [offer.sku, offer.name, *(value for _, value in parse_qsl(offer.url.partition("?")[2]))]
        options = offer.options or offer.name.replace(" - ", ", ").rpartition(", ")[2].split(" / ")
        return not self._texts.isdisjoint(map(str.casefold, ids)) or self._texts >= set(
            map(str.casefold, options)
        )


def best_offer(offers: list[Offer]) -> Offer:
    """The cheapest of the most available, in the currency that is stated first."""
    offers = narrowed(offers, lambda offer: offer.price)
    offers = narrowed(offers, lambda offer: offer.currency == offers[0].currency)
    order = [*Stock, None]
    return min(
        offers, key=lambda offer: (order.index(offer.stock), offer.price or Decimal()), default=Offer()
    )
