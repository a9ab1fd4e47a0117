"""Each value of a product, from what its page states and shows."""

from collections.abc import Iterable
from decimal import Decimal

from sitesift.document.page_url import resolved_url
from sitesift.extract.products.amounts import MAX_DISCOUNT
from sitesift.extract.products.availability import decide_stock, mentions_sold_out
from sitesift.extract.products.currencies import settled_currency
from sitesift.extract.products.identifiers import valid_gtin
from sitesift.extract.products.images import shown_image
from sitesift.extract.products.pricing import Pricing
from sitesift.extract.products.sources import ProductSources
from sitesift.extract.products.stock import Stock
from sitesift.extract.products.weights import ProductWeights, weigh
from sitesift.lexicon.currencies import may_be_same

_MAX_RUNS_TO_LIST_PRICE = 12


class ProductReader:
    """The values of the variant that has this price. A text that is not found is empty."""

    def __init__(self, sources: ProductSources, pricing: Pricing) -> None:
        self._sources, self._shown = sources, sources.shown
        self.price = pricing.amount
        self._shown_price, self._offer, self._stated = pricing

    def currency(self) -> str:
        if not self.price:
            return ""
        sign = self._shown_price.currency if self._shown_price else ""
        offers = [self._offer, *(offer for product in self._stated for offer in product.offers)]
        stated = _first(offer.currency for offer in offers if may_be_same(offer.currency, sign))
        return settled_currency(stated or sign, self._sources.page)

    def list_price(self) -> Decimal | None:
        """The higher price that is struck out or labelled beside the price, or else one that is stated."""
        listed: list[Decimal | None] = []
        if (price := self._shown_price) and self._shown:
            area = self._shown.area
            for each in sorted(self._shown.amounts, key=lambda each: abs(each.index - price.index)):
                is_near = area.are_close(each.index, price.index, _MAX_RUNS_TO_LIST_PRICE)
                if is_near and each.may_be_list_price and may_be_same(each.currency, price.currency):
                    listed.append(each.value)
        if not price or may_be_same(self._offer.currency, price.currency):
            listed.append(self._offer.list_price)
        amount = self.price or 0
        return next((each for each in listed if each and amount < each < amount * MAX_DISCOUNT), None)

    def stock(self) -> Stock | None:
        if not self._shown:
            return self._offer.stock
        statements = self._shown.statements(self._shown_price)
        # With neither a price nor words, a button may as well be an advert's.
        buttons = self._shown.buttons if self.price or statements else []
        stated = self._offer.stock
        # Data is often about the first size alone. If a script disabled the button, it would have words.
        is_buyable = self._shown_price and any(button.is_enabled for button in buttons)
        if stated is Stock.OUT and is_buyable and not mentions_sold_out(self._shown.area):
            stated = None
        return decide_stock(stated, statements, buttons)

    def sku(self) -> str:
        stated = {
            "sku_stated": _first(product.sku for product in self._stated),
            "sku_of_variant": self._offer.sku,
            "sku_stated_id": _first(product.product_id for product in self._stated),
            "sku_stated_model": _first(product.model for product in self._stated),
        }
        # Data repeats one code under several names, which is no more evidence.
        features = {code: {name: 1.0} for name, code in reversed(stated.items()) if code}
        if self._shown:
            for code, shown in self._shown.identifiers.sku_evidence(features, self._sources.url).items():
                features[code] = features.get(code, {}) | shown
        scores = {code: weigh(each) for code, each in features.items()}
        best = max(scores, key=scores.__getitem__, default="")
        return best if best and scores[best] >= ProductWeights.min_sku else ""

    def name(self) -> str:
        stated = _first(product.name for product in self._stated)
        if not self._sources.has_markup:
            return stated
        titles = self._sources.titles
        shown = self._shown.area.name.text(self._sources.tree, titles) if self._shown else ""
        # Data may add the shop's name, and microdata has the words that a heading hides.
        is_copied = stated in titles.as_written or stated.casefold() in titles.headings
        if shown and stated.lower().startswith((f"{shown.lower()} | ", f"{shown.lower()} — ")):
            return stated[: len(shown)]
        is_for_search_engines = stated in titles.as_written and shown.casefold() in titles.headings
        is_padded = is_for_search_engines or (is_copied and shown in stated)
        return shown if shown and is_padded else _first([stated, shown, *titles.as_written])

    def brand(self) -> str:
        return _first(product.brand for product in self._stated) or self._labelled("brand")

    def gtin(self) -> str:
        stated = [self._offer.gtin, *(product.gtin for product in self._stated)]
        return _first(map(valid_gtin, stated)) or self._labelled("gtin")

    def image(self) -> str:
        page, stated = self._sources.page, [self._offer.image, *(product.image for product in self._stated)]
        image = _first(resolved_url(page, reference) or "" for reference in stated)
        return image or (shown_image(page, self._shown.area, self.name()) if self._shown else "")

    def _labelled(self, kind: str) -> str:
        return self._shown.identifiers.first(kind) if self._shown else ""


def _first(texts: Iterable[str]) -> str:
    return next(filter(None, texts), "")
