"""Stock states, and how to read one from a shop's data or from its words."""

import re
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from sitesift import lexicon


class Stock(StrEnum):
    """From the most to the least available."""

    IN = "In stock"
    PRE_ORDER = "Pre-order"
    BACK_ORDER = "Back-order"
    OUT = "Out of stock"
    DISCONTINUED = "Discontinued"


class Offer(NamedTuple):
    """A price and a stock state, either of which may be unknown."""

    price: Decimal | None = None
    stock: Stock | None = None


# The values of schema.org's ItemAvailability, and of Open Graph, less their spaces.
_CODES = {
    Stock.IN: "instock instoreonly onlineonly limitedavailability madetoorder available availablefororder",
    Stock.PRE_ORDER: "preorder presale pending",
    Stock.BACK_ORDER: "backorder",
    Stock.OUT: "outofstock soldout oos reserved",
    Stock.DISCONTINUED: "discontinued",
}

# Denials come first, since they hold the words that they deny.
_BY_PRECEDENCE = (Stock.DISCONTINUED, Stock.PRE_ORDER, Stock.BACK_ORDER, Stock.OUT, Stock.IN)


def stock_in_data(value: str) -> Stock | None:
    """The state that a value of structured data gives, where shops also put their own words."""
    code = re.sub(r"[\s_-]", "", re.split("[/:#]", value.strip().rstrip("/"))[-1]).lower()
    return next((stock for stock, codes in _CODES.items() if code in codes.split()), stock_in_words(value))


def stock_in_words(text: str) -> Stock | None:
    patterns = ((stock, lexicon.pattern(f"<stock.{stock.name.lower()}>")) for stock in _BY_PRECEDENCE)
    return next((stock for stock, pattern in patterns if pattern.search(text.lower())), None)
