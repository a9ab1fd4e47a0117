"""Stock states, and how to read one from a shop's data or from its words."""

import re
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from sitesift import lexicon
from sitesift.extract.products.user_words import read_phrases
from sitesift.lexicon.folding import lowered
from sitesift.settings import Settings


class Stock(StrEnum):
    """From the most to the least available."""

    IN = "In stock"
    PRE_ORDER = "Pre-order"
    BACK_ORDER = "Back-order"
    OUT = "Out of stock"
    DISCONTINUED = "Discontinued"


UNAVAILABLE = (Stock.OUT, Stock.DISCONTINUED)
MAX_BUTTON_LENGTH = 40


class StockPhrase(NamedTuple):
    stock: Stock
    length: int


# The values of schema.org's ItemAvailability, and of Open Graph, less their spaces.
_CODES = {
    Stock.IN: "instock instoreonly onlineonly limitedavailability madetoorder available availablefororder"
    " lowstock",
    Stock.PRE_ORDER: "preorder presale pending",
    Stock.BACK_ORDER: "backorder onbackorder",
    Stock.OUT: "outofstock soldout oos reserved notavailable",
    Stock.DISCONTINUED: "discontinued",
}
_BY_CODE = {code: stock for stock, codes in _CODES.items() for code in codes.split()}

# Denials come first, since they hold the words that they deny.
_BY_PRECEDENCE = (Stock.DISCONTINUED, Stock.PRE_ORDER, Stock.BACK_ORDER, Stock.OUT, Stock.IN)
_DENIAL = r"\b<stock.denial> (?:\w+ )?(?:\w+ )?$"  # As in "not yet in stock".
_PHRASES = {stock: rf"\b<stock.{stock.name.lower()}>" for stock in Stock}


def stock_in_data(value: str) -> Stock | None:
    """The state that a value of structured data gives, where shops also put their own words."""
    code = re.sub(r"[\s_-]", "", re.split("[/:#]", value.strip().rstrip("/"))[-1]).lower()
    if code in _BY_CODE or not code:
        return _BY_CODE.get(code)
    phrase = find_stock_phrase(value)
    return phrase.stock if phrase else None


def find_stock_phrase(text: str) -> StockPhrase | None:
    """A user's phrase wins, unless it is only a part of one that the lexicon has."""
    text = lowered(text)
    matches = ((stock, lexicon.search(_PHRASES[stock], text)) for stock in _BY_PRECEDENCE)
    stock, known = next((each for each in matches if each[1]), (None, None))
    if stock is Stock.IN and known and lexicon.search(_DENIAL, text[: known.start()]):
        stock = Stock.OUT
    for pattern, state in own_stock_phrases():
        if (own := pattern.search(text)) and not (known and own[0] != known[0] and own[0] in known[0]):
            return StockPhrase(Stock(state), len(own[0]))
    return StockPhrase(stock, len(known[0])) if stock and known else None


def says_buy(text: str) -> bool:
    """Whether it reads like the button that buys."""
    return len(text) <= MAX_BUTTON_LENGTH and bool(lexicon.search(r"\b<stock.buy>", lowered(text)))


@cache
def own_stock_phrases() -> list[tuple[re.Pattern[str], str]]:
    """Those of the file that the settings name, which each process reads once."""
    file = Settings.from_environment().stock_words
    return read_phrases(file, list(Stock)) if file else []
