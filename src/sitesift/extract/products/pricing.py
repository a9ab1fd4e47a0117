"""Decide between the amounts that a page shows and the offers that it states. What the visitor sees wins."""

from datetime import date
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from sitesift.extract.products.amounts import MAX_DISCOUNT, ShownAmount
from sitesift.extract.products.offers import Offer, StatedProduct
from sitesift.extract.products.shown import ShownProduct
from sitesift.extract.products.sources import ProductSources
from sitesift.extract.products.variants import ChosenOptions, best_offer, is_asked_for, narrowed
from sitesift.extract.products.weights import ProductWeights
from sitesift.lexicon.currencies import may_be_same


class Pricing(NamedTuple):
    """The price that applies, and the evidence that it rests on."""

    shown: ShownAmount | None  # None if the price is only stated.
    offer: Offer  # The stated one, which is empty if there is none.
    products: list[StatedProduct]  # All that were read.

    @property
    def amount(self) -> Decimal | None:
        return self.shown.value if self.shown else self.offer.price


def find_pricing(sources: ProductSources, today: date, *, in_scripts: bool = True) -> Pricing:
    """`today` tells which offers have ended. Scripts are read only if nothing else has a price."""

    def asked_for(product: StatedProduct) -> list[Offer]:
        return narrowed(product.offers, lambda offer: is_asked_for(offer, sources.page.page.address))

    products = sources.stated
    stated = [offer for product in products for offer in asked_for(product) if offer.price]
    price = _shown_price(shown, stated, sources.priced_offers) if (shown := sources.shown) else None
    if in_scripts and not (price or stated) and sources.in_scripts:
        products = [*products, sources.in_scripts]
    return Pricing(price, _offer(sources, list(map(asked_for, products)), price, today), products)


def _shown_price(
    shown: ShownProduct, stated: list[Offer], of_all_variants: list[Offer]
) -> ShownAmount | None:
    def score(amount: ShownAmount) -> float:
        return amount.score + ProductWeights.price_stated * any(map(amount.is_price_of, stated))

    best = max((amount for amount in shown.amounts if amount.may_be_price), key=score, default=None)
    if best is None or any(map(best.is_price_of, stated)):
        return best
    if any(map(best.is_price_of, of_all_variants)):
        return None  # It is the default variant's, which a script replaces with the one in the address.
    least = _least_against_data(shown, best, stated) if stated else _least_alone(shown, best)
    return best if best.score >= least else None


def _least_alone(shown: ShownProduct, amount: ShownAmount) -> float:
    """Any page may name an amount. Only a shop's is trusted when it is unlabelled or far from the name."""
    if shown.buttons:
        return ProductWeights.min_price_with_button
    is_shop = shown.has_cart or any(statement.score > 0 for statement in shown.statements(amount))
    return ProductWeights.min_price_in_shop if is_shop else ProductWeights.min_price


def _least_against_data(shown: ShownProduct, amount: ShownAmount, stated: list[Offer]) -> float:
    """The score that an amount needs to be the price, though the data has another."""
    old = (each for each in shown.amounts if each.is_list_price and any(map(each.is_price_of, stated)))
    if any(shown.area.are_close(each.index, amount.index) for each in old):
        return ProductWeights.min_price_with_button
    ratios = [
        each.price / amount.value
        for each in stated
        if each.price and may_be_same(each.currency, amount.currency)
    ]
    if any(ratio in (100, Decimal("0.001")) for ratio in ratios):  # It is in cents, or has 1.299 for 1,299.
        return ProductWeights.min_price
    is_near_data = not ratios or any(1 < ratio * MAX_DISCOUNT < MAX_DISCOUNT**2 for ratio in ratios)
    if is_near_data and (amount.is_alone or amount.features["price_named"]):
        return ProductWeights.min_price_against_data
    return ProductWeights.min_price_unlike_data


def _offer(
    sources: ProductSources, by_source: list[list[Offer]], price: ShownAmount | None, today: date
) -> Offer:
    """That of the most trusted source which has the shown price, or else any. Others fill in its stock."""
    chosen = cache(lambda: ChosenOptions(sources.page.dom if sources.has_markup else None))
    currency = cache(lambda: _page_currency(sources))

    def is_shown(offer: Offer) -> bool:
        return price is not None and price.is_price_of(offer)

    def best_of(offers: list[Offer]) -> Offer:
        return best_offer(
            narrowed(
                offers,
                is_shown,
                lambda offer: offer.starts <= today <= offer.ends,
                lambda offer: may_be_same(offer.currency, currency()),
                lambda offer: chosen().include(offer),
                lambda offer: not offer.is_used,
            )
        )

    best = list(map(best_of, by_source)) or [Offer()]
    first = narrowed(best, is_shown, lambda offer: offer.price)[0]
    return first.with_stock(next((offer.stock for offer in (first, *best) if offer.stock), None))


def _page_currency(sources: ProductSources) -> str:
    """That of the amounts in sight, such as the postage; else the one that Open Graph gives."""
    signs = [amount.currency for amount in shown.amounts] if (shown := sources.shown) else []
    if sources.has_markup:
        signs.append(sources.page.embedded.meta.get("product:price:currency", ""))
    return next(filter(None, signs), "")
