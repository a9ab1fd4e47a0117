"""Read the product of a page, with no example: from what the page shows, and from the data that it holds."""

from decimal import Decimal

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.extract.products.page_type import is_product_page
from sitesift.extract.products.pricing import find_pricing
from sitesift.extract.products.reader import ProductReader
from sitesift.extract.products.sources import ProductSources
from sitesift.model.changes import OFFER_FIELDS, Record
from sitesift.model.times import Clock, now

PRODUCT_FIELDS = ("name", "price", "currency", "stock", "sku", "list_price", "brand", "gtin", "image")


def read_product(page: ParsedPage, clock: Clock = now) -> dict[str, str | None] | None:
    """The `PRODUCT_FIELDS` of a page that is about one product. What is not found is None."""
    if not is_product_page(sources := ProductSources(page)):
        return None
    reader = _reader(sources, clock)
    found = _offer_of(reader) | {
        "name": reader.name(),
        "sku": reader.sku(),
        "list_price": _spelled(reader.list_price()),
        "brand": reader.brand(),
        "gtin": reader.gtin(),
        "image": reader.image(),
    }
    return {name: found[name] or None for name in PRODUCT_FIELDS}


def find_offer(page: ParsedPage, clock: Clock = now) -> Record:
    """The `OFFER_FIELDS` of a page that the user says is a product's."""
    return dict(_offer_of(_reader(ProductSources(page), clock)))


def find_price_node(page: ParsedPage, clock: Clock = now) -> Node | None:
    """Where the price of `find_offer` is shown. None if only the page's data states it."""
    sources = ProductSources(page)
    shown = find_pricing(sources, clock().date(), in_scripts=False).shown
    return sources.tree.text_runs[shown.index].node if shown else None


def _reader(sources: ProductSources, clock: Clock) -> ProductReader:
    return ProductReader(sources, find_pricing(sources, clock().date()))


def _offer_of(reader: ProductReader) -> dict[str, str | None]:
    """Spelled one way, so that metadata and visible text give equal values."""
    stock = reader.stock()
    values = _spelled(reader.price), reader.currency() or None, stock.value if stock else None
    return dict(zip(OFFER_FIELDS, values, strict=True))


def _spelled(amount: Decimal | None) -> str | None:
    if amount is None:
        return None
    return f"{amount:.2f}" if amount >= 1 else f"{amount:.6f}".rstrip("0").ljust(4, "0")
