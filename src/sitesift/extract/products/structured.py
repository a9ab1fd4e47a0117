"""The product that a page states for search engines: in JSON-LD, microdata, RDFa or Open Graph."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from urllib.parse import urlsplit

from sitesift.document.page_url import page_url, resolved_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.schema_org import EVENT_TYPE, SchemaItem, one_line
from sitesift.extract.products.currencies import stated_currency
from sitesift.extract.products.names import PageTitles
from sitesift.extract.products.offers import MAX_OFFERS, Offer, StatedProduct, stated_amount
from sitesift.extract.products.stock import stock_in_data

_GOODS = re.compile(r"product|offer|book$|vehicle|^car$|motorcycle")
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "isbn")
_LIST_PRICE = re.compile(r"(?i)list|strike|msrp|srp|regular")
_OTHER_PRICE = re.compile(r"(?i)minimumadvertised|invoice|installment|downpayment|fee|delivery|paymentcharge")
_MAX_SPECIFICATIONS = 50
_LINK_STARTS = ("/", "http://", "https://")
_USED = re.compile("(?i)used|refurb|damaged")


def stated_products(page: ParsedPage, titles: PageTitles) -> list[StatedProduct]:
    """What each syntax says of the page's own product, the most trusted first."""
    own = (_own_items(_products_among(items), page, titles) for items in page.embedded.schema_items)
    return [*map(_product, filter(None, own)), *_in_meta(page.embedded.meta)]


def _products_among(items: list[SchemaItem]) -> list[SchemaItem]:
    """Whatever has offers. Failing that, products and offers that the page does not tie together."""
    sold = [item for item in items if "offers" in item or "hasvariant" in item]
    return sold or [item for item in items if any(name.endswith(("product", "offer")) for name in item.types)]


def _own_items(items: list[SchemaItem], page: ParsedPage, titles: PageTitles) -> list[SchemaItem]:
    """Those at the page's address, or named in its title. Plug-ins may each describe the product."""
    names, path = set(map(_name, items)) - {""}, _path(page_url(page))
    paths = {item: _path(resolved_url(page, _url(item)) or "") for item in items}
    if len(names) <= 1:
        name = next(iter(names), "")
        if name and titles.resemble(name):
            return items
        is_elsewhere = path and all(each not in ("", path) for each in paths.values())
        return [] if is_elsewhere or (name and _is_linked(name, page)) else items
    if here := [item for item in items if path and paths[item] == path]:
        return here
    if named := max(filter(titles.hold, sorted(names)), key=len, default=None):
        return [item for item in items if _name(item) == named]
    # Some shops describe each variant as a product: "Kettle, red" and "Kettle, blue".
    return items if all(map(titles.open, names)) else []


def _name(item: SchemaItem) -> str:
    """In microdata, a name that is a link gives the link's target."""
    return "" if (name := item.text("name")).startswith(_LINK_STARTS) else name


def _url(item: SchemaItem) -> str:
    return item.url("url") or ("" if _name(item) else item.text("name"))


def _path(url: str) -> str:
    return urlsplit(url).path.rstrip("/")


def _is_linked(name: str, page: ParsedPage) -> bool:
    return any(name in " ".join(link.text.split()) for link in page.dom.select("a[href]:not([href^='#'])"))


def _product(items: list[SchemaItem]) -> StatedProduct:
    def first(*names: str) -> str:
        return next(filter(None, (item.text(*names) for item in items)), "")

    sellers = [*items, *(variant for item in items for variant in item.items("hasvariant"))]
    brands = (item.texts(name, ("name",)) for name in ("brand", "manufacturer") for item in sellers)
    ranges = (offer for item in items for offer in item.items("offers") if "lowprice" in offer)
    types = [name for item in items for name in item.types or ["product"]]
    return StatedProduct(
        name=next(filter(None, map(_name, items)), ""),
        brand=next((brand for texts in brands for brand in texts if not brand.startswith(_LINK_STARTS)), ""),
        image=next(filter(None, (item.url("image") for item in sellers)), ""),
        sku=first("sku"),
        product_id=first("productid", "productgroupid"),
        model=first("mpn"),
        gtin=first(*_GTINS),
        offers=list(islice((offer for seller in sellers for offer in _offers(seller)), MAX_OFFERS)),
        is_goods=any(_GOODS.search(name) for name in types),
        is_event=all(map(EVENT_TYPE.search, types)),
        is_range=any(offer.text("lowprice") != offer.text("highprice") for offer in ranges),
    )


def _offers(product: SchemaItem) -> Iterator[Offer]:
    is_offer = "price" in product or "lowprice" in product or "availability" in product
    for offer in product.items("offers") or [product] * is_offer:
        parts = [_offer(part, offer, product) for part in offer.items("offers")[:MAX_OFFERS]]
        yield from [part for part in parts if part.price] or [_offer(offer, product)]


def _offer(item: SchemaItem, *outer: SchemaItem) -> Offer:
    """`outer` are the items around it, which state what their offers share."""
    things = [item, *item.items("itemoffered"), *outer]
    specified = list(filter(_is_for_everyone, item.items("pricespecification")[:_MAX_SPECIFICATIONS]))
    listed = [each for each in specified if _LIST_PRICE.search(each.text("pricetype"))]
    priced = [item, *(each for each in specified if each not in listed)]
    amounts = (each.text(name) for each in priced for name in ("price", "lowprice", "minprice"))

    def first(*names: str) -> str:
        return next(filter(None, (each.text(*names) for each in things)), "")

    currencies = (each.text("pricecurrency") for each in [*priced, *outer])
    return Offer(
        price=next(filter(None, map(stated_amount, amounts)), None),
        list_price=next((stated_amount(each.text("price")) for each in listed), None),
        currency=stated_currency(next(filter(None, currencies), ""), item.text("price")),
        stock=stock_in_data(first("availability")),
        name=first("name"),
        options=tuple(filter(None, (first("size"), first("color")))),
        sku=first("sku"),
        gtin=first(*_GTINS),
        url=next(filter(None, (each.url("url") for each in things)), ""),
        image=next(filter(None, (each.url("image") for each in things)), ""),
        is_used=bool(_USED.search(first("itemcondition"))),
        starts=_day(item.text("validfrom")) or date.min,
        ends=_day(item.text("pricevaliduntil", "validthrough")) or date.max,
    )


def _is_for_everyone(specification: SchemaItem) -> bool:
    """Whether it is a price of the whole product, and no member's, instalment or postage."""
    kinds = " ".join(map(specification.text, ("type", "pricetype", "pricecomponenttype")))
    return "validformembertier" not in specification and not _OTHER_PRICE.search(kinds)


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10])
    return None


def _in_meta(meta: dict[str, str]) -> Iterator[StatedProduct]:
    def first(*names: str) -> str:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next(filter(None, (one_line(meta[key]) for key in keys if key in meta)), "")

    sale, usual = stated_amount(first("sale_price:amount")), stated_amount(first("price:amount"))
    offer = Offer(
        price=sale or usual,
        list_price=usual if sale else stated_amount(first("original_price:amount", "price:standard_amount")),
        currency=stated_currency(first("price:currency", "sale_price:currency"), first("price:amount")),
        stock=stock_in_data(first("availability")),
    )
    if offer.price or offer.stock:
        yield StatedProduct(
            brand=first("brand"),
            product_id=first("retailer_item_id", "retailer_part_no"),
            model=first("mfr_part_no"),
            gtin=first("ean", "upc", "gtin", "isbn"),
            offers=[offer],
        )
