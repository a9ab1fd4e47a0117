"""The price and the stock state of a product page, with no example."""

from decimal import Decimal
from functools import cache

from sitesift.document.page_url import resolved_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree_building import build_html_tree
from sitesift.extract.products.structured import stated_offers
from sitesift.extract.products.visible import may_be_struck, sale_price, shown_offer
from sitesift.model.changes import Record

PRODUCT_FIELDS = ("name", "price", "currency", "stock", "sku", "list_price", "brand", "gtin", "image")


def read_product(page: ParsedPage) -> dict[str, str | None] | None:
    """The `PRODUCT_FIELDS` of a page that is about one product."""
    items = (item for syntax in page.embedded.schema_items for item in syntax) if page.is_html else ()
    if not (product := next((item for item in items if "product" in item.types), None)):
        return None
    offer = find_offer(page)
    found = {
        "name": product.text("name"),
        "price": str(offer["price"] or ""),
        "currency": next((each.text("pricecurrency") for each in product.items("offers")), None),
        "stock": str(offer["stock"] or ""),
        "sku": product.text("sku"),
        "brand": product.text("brand"),
        "gtin": product.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8"),
        "image": resolved_url(page, product.url("image")),
    }
    return {name: found.get(name) or None for name in PRODUCT_FIELDS}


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
