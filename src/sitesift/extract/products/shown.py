"""All that a page shows of its product, each part read on first use."""

from collections.abc import Set
from decimal import Decimal
from functools import cached_property

from sitesift.extract.products.amounts import AmountFinder, ShownAmount
from sitesift.extract.products.area import ProductArea
from sitesift.extract.products.availability import BuyButton, StockStatement, buy_buttons, stock_statements
from sitesift.extract.products.identifiers import ShownIdentifiers

_CART = (
    "a:is([href*=cart i], [href*=basket i], [href*=checkout i]), form[action*=cart i],"
    " :is(a, button):is([class*=cart i], [class*=basket i], [class*=buy i])"
)


class ShownProduct:
    """The evidence around one choice of name. It does not depend on the weights, so fitting can keep it."""

    def __init__(self, area: ProductArea, stated_prices: Set[Decimal]) -> None:
        self.area, self._stated_prices = area, stated_prices
        self.identifiers = ShownIdentifiers(area)
        self._statements: dict[int, list[StockStatement]] = {}

    @cached_property
    def buttons(self) -> list[BuyButton]:
        return buy_buttons(self.area)

    @cached_property
    def amounts(self) -> list[ShownAmount]:
        return AmountFinder(
            self.area, self._stated_prices, lambda: [each.at for each in self.buttons]
        ).amounts()

    @cached_property
    def has_cart(self) -> bool:
        """Whether it is a shop's page, in any language."""
        return self.area.body.contains(_CART)

    def statements(self, price: ShownAmount | None) -> list[StockStatement]:
        """The stock words around the price, or else around the name."""
        index = price.index if price else self.area.name.start
        if index not in self._statements:
            self._statements[index] = list(stock_statements(self.area, index))
        return self._statements[index]
