"""The price and the stock state of a product page, with no example."""

from decimal import Decimal
from functools import cache

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree_building import build_html_tree
from sitesift.extract.offers.structured import stated_offers
from sitesift.extract.offers.visible import may_be_struck, sale_price, shown_offer
from sitesift.model.changes import Record


def find_offer(page: ParsedPage) -> Record:
    """The page's price and stock, normalised so that metadata and visible text give equal values."""
    offers = list(stated_offers(page))
    price = next((offer.price for offer in offers if offer.price), None)
    stock = next((offer.stock for offer in offers if offer.stock), None)
    tree = cache(lambda: build_html_tree(page))  # As HTML, whichever format the page seems to have.
    if price and may_be_struck(page.dom, price):  # Some shops leave the old price in their metadata.
        price = sale_price(tree(), price) or price
    if not (price and stock):
        shown = shown_offer(tree())
        price, stock = price or shown.price, stock or shown.stock
    return {"price": _spelled(price) if price else None, "stock": stock.value if stock else None}


def _spelled(amount: Decimal) -> str:
    return f"{amount:.2f}" if amount >= 1 else f"{amount:.6f}".rstrip("0").ljust(4, "0")
