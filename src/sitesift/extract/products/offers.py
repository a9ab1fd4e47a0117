"""What a page's data says of a product, whichever kind of data it is."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from sitesift.extract.products.stock import Stock
from sitesift.lexicon.values import possible_amounts

MAX_OFFERS = 1_000  # Of one product.
MAX_PRICE = 10**12
_MAX_DECIMALS = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    """One variant, from one seller. A text that is not stated is empty."""

    price: Decimal | None = None
    list_price: Decimal | None = None
    currency: str = ""
    stock: Stock | None = None
    name: str = ""
    options: tuple[str, ...] = ()  # What a form calls the variant: its id, its size, its colour.
    sku: str = ""
    gtin: str = ""
    url: str = ""
    image: str = ""
    is_used: bool = False
    starts: date = date.min
    ends: date = date.max

    def with_stock(self, stock: Stock | None) -> "Offer":
        return replace(self, stock=stock)


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedProduct:
    """A product as one kind of data states it."""

    name: str = ""
    brand: str = ""
    image: str = ""
    sku: str = ""
    product_id: str = ""
    model: str = ""  # The maker's part number.
    gtin: str = ""
    offers: list[Offer] = field(default_factory=list)
    is_goods: bool = True  # Not an event, a course, an app or the like, though those have offers too.
    is_event: bool = False
    is_range: bool = False  # Its price is the lowest of many, as that of a whole category may be.


def stated_amount(text: str) -> Decimal | None:
    """None for 0, which means "no price". Some shops write an amount as they display it."""
    if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]{1,20})?", text := text.strip()):
        amount = round(Decimal(text), _MAX_DECIMALS)  # Floats leave 299.99000000000001.
    else:
        amount = next(iter(possible_amounts(text) if text else ()), Decimal())
    return amount if 0 < amount < MAX_PRICE else None
