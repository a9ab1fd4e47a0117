"""Put together what a page states and what it shows of its product. What the visitor sees wins."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from sitesift.document.page_url import page_url, resolved_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import PageTree
from sitesift.document.tree_building import build_html_tree
from sitesift.extract.products.area import ProductArea
from sitesift.extract.products.availability import decide_stock
from sitesift.extract.products.currencies import settled_currency
from sitesift.extract.products.identifiers import valid_gtin
from sitesift.extract.products.images import shown_image
from sitesift.extract.products.names import PageTitles, ShownName, shown_names
from sitesift.extract.products.offers import Offer, StatedProduct
from sitesift.extract.products.plain_data import product_in_reply, product_in_scripts
from sitesift.extract.products.prices import MAX_DISCOUNT, ShownAmount
from sitesift.extract.products.shown import ShownProduct
from sitesift.extract.products.stock import Stock
from sitesift.extract.products.structured import stated_products
from sitesift.extract.products.variants import ChosenOptions, best_offer, is_asked_for, narrowed
from sitesift.extract.products.weights import Features, ProductWeights, weigh
from sitesift.lexicon.currencies import may_be_same

_MAX_RUNS_TO_LIST_PRICE = 12


class Pricing(NamedTuple):
    """The price that applies, and the evidence that it rests on."""

    shown: ShownAmount | None  # None if the price is only stated.
    offer: Offer  # The stated one, which is empty if there is none.

    @property
    def amount(self) -> Decimal | None:
        return self.shown.value if self.shown else self.offer.price


class ProductReader:
    """Reads a page as a product's, whether or not it is one. `today` tells which offers have ended."""

    def __init__(self, page: ParsedPage, today: date) -> None:
        self.page, self._today = page, today
        self.url = page_url(page)
        self.reply = None if page.is_html else product_in_reply(page)
        # Servers mislabel pages, and a fragment of one has few tags.
        self.has_markup = page.is_html or (not self.reply and next(page.likely_formats()) in ("text", "xml"))
        self._shown: dict[tuple[int, int], ShownProduct] = {}

    @cached_property
    def titles(self) -> PageTitles:
        return PageTitles(self.page)

    @cached_property
    def stated(self) -> list[StatedProduct]:
        """In a reply or in metadata, the most trusted first."""
        if not self.has_markup:
            return [self.reply] if self.reply else []
        return stated_products(self.page, self.titles)

    @cached_property
    def in_scripts(self) -> StatedProduct | None:
        """Slow to read, and so asked for last."""
        return product_in_scripts(self.page, self.titles) if self.page.is_html else None

    @property
    def shown(self) -> ShownProduct | None:
        if not (name := max(self._shown_names, key=lambda name: name.score, default=None)):
            return None
        if (span := (name.start, name.end)) not in self._shown:
            prices = {offer.price for product in self.stated for offer in product.offers if offer.price}
            self._shown[span] = ShownProduct(ProductArea(self.tree, name), prices)
        return self._shown[span]

    def pricing(self, *, in_scripts: bool = True) -> Pricing:
        offers = [self._applicable(product) for product in self.stated]
        stated = [offer for each in offers for offer in each if offer.price]
        shown = self._shown_price(stated)
        if in_scripts and not (shown or stated) and self.in_scripts:
            offers.append(self._applicable(self.in_scripts))
        return Pricing(shown, self._offer(offers, shown))

    def currency(self, pricing: Pricing) -> str:
        if not pricing.amount:
            return ""
        sign = pricing.shown.currency if pricing.shown else ""
        stated = (offer.currency for product in self.stated for offer in product.offers)
        known = (each for each in (pricing.offer.currency, *stated) if each and may_be_same(each, sign))
        return settled_currency(next(known, sign), self.page)

    def list_price(self, pricing: Pricing) -> Decimal | None:
        """The higher price that is struck out or labelled beside the price, or else one that is stated."""
        listed = [pricing.offer.list_price]
        if (price := pricing.shown) and (shown := self.shown):
            near = (
                each
                for each in shown.amounts
                if shown.area.distance(*sorted((each.index, price.index))) <= _MAX_RUNS_TO_LIST_PRICE
                and may_be_same(each.currency, price.currency)
                and each.may_be_list_price
            )
            listed[:0] = (each.value for each in sorted(near, key=lambda each: abs(each.index - price.index)))
        amount = pricing.amount or 0
        return next((each for each in listed if each and amount < each < amount * MAX_DISCOUNT), None)

    def stock(self, pricing: Pricing) -> Stock | None:
        if not (shown := self.shown):
            return pricing.offer.stock
        statements = shown.statements(pricing.shown)
        if not pricing.amount:  # With no price, a button may as well be an advert's.
            return decide_stock(pricing.offer.stock, statements, shown.buttons if statements else [])
        return decide_stock(pricing.offer.stock, statements, shown.buttons)

    def sku(self, pricing: Pricing) -> str:
        stated = {
            "sku_stated": _first(product.sku for product in self.stated),
            "sku_of_variant": pricing.offer.sku,
            "sku_stated_id": _first(product.product_id for product in self.stated),
            "sku_stated_model": _first(product.model for product in self.stated),
        }
        evidence: dict[str, Features] = {}
        if shown := self.shown:
            evidence = shown.identifiers.sku_evidence(stated.values(), self.url)
        if (
            stated["sku_of_variant"] == stated["sku_stated"]
        ):  # An offer has its product's, if none of its own.
            del stated["sku_of_variant"]
        for feature, code in stated.items():
            if code:
                evidence[code] = evidence.get(code, {}) | {feature: True}
        best = max(evidence, key=lambda code: weigh(evidence[code]), default="")
        return best if best and weigh(evidence[best]) >= ProductWeights.min_sku else ""

    def name(self, pricing: Pricing) -> str:
        stated = _first(product.name for product in self.stated)
        if not self.has_markup:
            return stated
        name = shown.area.name if (shown := self.shown) else None
        is_heading = name and (name.features["name_in_h1"] or name.features["name_likeness"])
        heading = name.text(self.tree) if name and is_heading else ""
        if stated in self.titles.as_written and heading and heading in stated:  # It has the shop's name too.
            return heading
        return _first([stated, heading, pricing.offer.name, *self.titles.as_written])

    def brand(self) -> str:
        stated = _first(product.brand for product in self._all_stated())
        return stated or (shown.identifiers.first("brand") if (shown := self.shown) else "")

    def gtin(self, pricing: Pricing) -> str:
        stated = _first(map(valid_gtin, (pricing.offer.gtin, *(product.gtin for product in self.stated))))
        return stated or (shown.identifiers.first("gtin") if (shown := self.shown) else "")

    def image(self, pricing: Pricing) -> str:
        stated = [pricing.offer.image, *(product.image for product in self._all_stated())]
        image = _first(resolved_url(self.page, each) or "" for each in stated)
        return image or (shown_image(self.page, shown.area) if (shown := self.shown) else "")

    def _all_stated(self) -> list[StatedProduct]:
        """With the one in scripts, if that has been read already."""
        return [*self.stated, *filter(None, [vars(self).get("in_scripts")])]

    @cached_property
    def tree(self) -> PageTree:
        return self.page.tree if self.page.is_html else build_html_tree(self.page)

    @cached_property
    def _shown_names(self) -> list[ShownName]:
        if not self.has_markup:
            return []
        names = [product.name.casefold() for product in self.stated if product.name]
        return shown_names(self.tree, [*names[:1], *self.titles.titles])

    @cached_property
    def _chosen(self) -> ChosenOptions:
        return ChosenOptions(self.page.dom if self.has_markup else None)

    def _applicable(self, product: StatedProduct) -> list[Offer]:
        """The offers of the variant that the page's address names, if it names one."""
        return narrowed(product.offers, lambda offer: is_asked_for(offer, self.page.page.address))

    def _shown_price(self, stated: list[Offer]) -> ShownAmount | None:
        if not (shown := self.shown):
            return None

        def score(amount: ShownAmount) -> float:
            return amount.score + ProductWeights.price_stated * any(map(amount.is_price_of, stated))

        if not (best := max((each for each in shown.amounts if each.may_be_price), key=score, default=None)):
            return None
        if any(map(best.is_price_of, stated)):
            return best
        if stated:
            return best if self._overrules(best, stated, shown) else None
        # Any page may name an amount. Only a shop's is trusted when it is unlabelled or far from the name.
        least = ProductWeights.min_price
        if shown.buttons:
            least = ProductWeights.min_price_in_shop
        elif any(each.score > 0 for each in shown.statements(best)):
            least = ProductWeights.min_price_with_stock_words
        return best if best.score >= least else None

    def _overrules(self, amount: ShownAmount, stated: list[Offer], shown: ShownProduct) -> bool:
        """Whether an amount is the price, though the data has another."""
        if any(amount.is_price_of(offer) for product in self.stated for offer in product.offers):
            return False  # It is the default variant's, which a script replaces with the one in the address.
        old = (each for each in shown.amounts if each.is_list_price and any(map(each.is_price_of, stated)))
        replaces_stated = any(shown.area.are_close(each.index, amount.index) for each in old)
        least = ProductWeights.min_price_in_shop if replaces_stated else ProductWeights.min_price_against_data
        return amount.score >= least

    def _offer(self, by_source: list[list[Offer]], shown: ShownAmount | None) -> Offer:
        """From the most trusted source that has the shown price, or any. Others fill in its stock."""
        best = [
            best_offer(
                narrowed(
                    offers,
                    lambda offer: shown and shown.is_price_of(offer),
                    lambda offer: offer.starts <= self._today <= offer.ends,
                    lambda offer: may_be_same(offer.currency, self._page_currency),
                    lambda offer: self._chosen.include(offer),
                    lambda offer: not offer.is_used,
                )
            )
            for offers in by_source
        ]
        first = next(
            iter(narrowed(best, lambda offer: shown and shown.is_price_of(offer), lambda offer: offer.price)),
            Offer(),
        )
        return first.with_stock(next((offer.stock for offer in (first, *best) if offer.stock), None))

    @property
    def _page_currency(self) -> str:
        """That of the amounts in sight, such as the postage; else the one that Open Graph gives."""
        shown = self.shown
        signs = [each.currency for each in shown.amounts] if shown else []
        return _first(
            [*signs, self.page.embedded.meta.get("product:price:currency", "") if self.has_markup else ""]
        )


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")
