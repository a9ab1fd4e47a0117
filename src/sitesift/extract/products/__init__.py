"""Read the product of a page, with no example: from what the page shows, and from the data that it holds."""

from decimal import Decimal

from sitesift.document.parsed import ParsedPage
from sitesift.extract.products.page_type import is_product_page
from sitesift.extract.products.reader import Pricing, ProductReader
from sitesift.model.changes import OFFER_FIELDS, Record
from sitesift.model.times import Clock, now

PRODUCT_FIELDS = ("name", "price", "currency", "stock", "sku", "list_price", "brand", "gtin", "image")


def read_product(page: ParsedPage, clock: Clock = now) -> dict[str, str | None] | None:
    """The `PRODUCT_FIELDS` of a page that is about one product. What is not found is None."""
    reader = ProductReader(page, clock().date())
    return product_of(reader) if is_product_page(reader) else None


def find_offer(page: ParsedPage, clock: Clock = now) -> Record:
    """The `OFFER_FIELDS` of a page that the user says is a product's."""
    reader = ProductReader(page, clock().date())
    return dict(_offer_of(reader, reader.pricing()))


def product_of(reader: ProductReader) -> dict[str, str | None]:
    pricing = reader.pricing()
    found = _offer_of(reader, pricing) | {
        "name": reader.name(pricing),
        "sku": reader.sku(pricing),
        "list_price": _spelled(reader.list_price(pricing)),
        "brand": reader.brand(),
        "gtin": reader.gtin(pricing),
        "image": reader.image(pricing),
    }
    return {name: found[name] or None for name in PRODUCT_FIELDS}


def _offer_of(reader: ProductReader, pricing: Pricing) -> dict[str, str | None]:
    """Spelled one way, so that metadata and visible text give equal values."""
    stock = reader.stock(pricing)
    values = _spelled(pricing.amount), reader.currency(pricing) or None, stock.value if stock else None
    return dict(zip(OFFER_FIELDS, values, strict=True))


def _spelled(amount: Decimal | None) -> str | None:
    if amount is None:
        return None
    return f"{amount:.2f}" if amount >= 1 else f"{amount:.6f}".rstrip("0").ljust(4, "0")
