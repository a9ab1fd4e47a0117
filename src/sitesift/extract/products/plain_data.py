"""The product in data that follows no standard: a JSON or XML reply, or the state of an app in a script."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from sitesift.document.embedded import JSON_DECODER, data_in_elements
from sitesift.document.parsed import ParsedPage
from sitesift.document.schema_org import one_line
from sitesift.document.tree import Node, PageTree, grouped
from sitesift.extract.products.currencies import stated_currency
from sitesift.extract.products.names import PageTitles
from sitesift.extract.products.offers import MAX_OFFERS, Offer, StatedProduct, stated_amount
from sitesift.extract.products.stock import Stock, stock_in_data

_Object: TypeAlias = dict[str, Any]  # With its keys as `_plain_key` spells them.


def _keys(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


# Keys, the most telling first.
_NAME = _keys("productname producttitle name title displayname itemname")
_PRICE = _keys(
    "saleprice specialprice finalprice currentprice sellingprice offerprice discountedprice nowprice"
    " price prices pricing priceinfo pricerange regularprice minprice pricecents priceincents"
)
_INNER_PRICE = _keys(
    "sale final current now value amount centamount gross min minimumprice minvariantprice formatted"
    " formattedvalue regular"
)
_LIST_PRICE = _keys(
    "compareatprice listprice originalprice oldprice wasprice regularprice fullprice msrp rrp was"
    " original regular"
)
_CURRENCY = _keys("currency currencycode pricecurrency currencyiso")
_IN_STOCK = _keys(
    "instock isinstock available isavailable availableforsale stock stocklevel stockquantity"
    " quantityavailable inventory"
)
_SOLD_OUT = _keys("soldout issoldout outofstock isoutofstock")
_STOCK_STATE = _keys("availability availabilitystatus stockstatus stocklevelstatus stock")
_VARIANTS = _keys("variants variations offers skus")
_OTHER_THINGS = re.compile(
    r"related|recommend|similar|suggest|upsell|crosssell|accessor|cart$|basket|shipping"
)
_PRICE_KEY = re.compile(r"""rices?\\?["']? ?:""")

_MAX_DEPTH = 12
_MAX_OBJECTS = 20_000
_MAX_PRICE_DEPTH = 3


class _FoundProduct(NamedTuple):
    product: StatedProduct
    depth: int
    is_listed: bool  # It is one of several in an array.


def product_in_reply(page: ParsedPage) -> StatedProduct | None:
    """The one product of a JSON, JSONP or XML reply."""
    match next(page.likely_formats()):
        case "json":
            data = _decoded([page.text])
        case "xml":
            data = [_as_data(page.tree, page.tree.root)]
        case _:
            data = _decoded([each.json for each in page.script_data]) if page.is_script else []
    return _only([found for found in _products_in(data) if not found.is_listed])


def product_in_scripts(page: ParsedPage, titles: PageTitles) -> StatedProduct | None:
    """The product that the page's title names. Scripts also hold suggestions and the basket."""
    scripts = (script for script in page.dom.iter_elements("script") if _PRICE_KEY.search(script.text))
    data = _decoded(
        [each.json for each in data_in_elements(scripts) if "rice" in each.json and not each.is_json_ld]
    )
    found = list(_products_in(data))
    named = [each for each in found if titles.match(each.product.name)]
    if named:
        return max(named, key=lambda each: (len(each.product.name), not each.is_listed)).product
    # The shell of an app has only the shop's name for a title.
    return (
        None
        if titles.headings
        else _only([each for each in found if each.product.name and not each.is_listed])
    )


def _only(found: list[_FoundProduct]) -> StatedProduct | None:
    """The outermost product, unless there are several such."""
    found = [each for each in found if each.product.name] or found
    depth = min((each.depth for each in found), default=0)
    outermost = [each.product for each in found if each.depth == depth]
    return outermost[0] if outermost and all(each == outermost[0] for each in outermost) else None


def _decoded(texts: list[str]) -> list[Any]:
    data = []
    for text in texts:
        with suppress(ValueError, RecursionError):
            data.append(JSON_DECODER.decode(text))
    return data


def _as_data(tree: PageTree, node: Node) -> Any:
    """An XML element as JSON would have it, with its attributes as keys."""
    attributes = {name: node.attribute(name) for name in node.attribute_names}
    if not node.children:
        return {**attributes, "value": tree.text_of(node)} if attributes else tree.text_of(node)
    children = grouped((child.tag.rpartition(":")[2], _as_data(tree, child)) for child in node.children)
    return attributes | {tag: values if values[1:] else values[0] for tag, values in children.items()}


def _products_in(data: list[Any]) -> Iterator[_FoundProduct]:
    pending = [(value, 0, False, "") for value in data]
    for count, (value, depth, is_listed, currency) in enumerate(pending):
        if count > _MAX_OBJECTS or depth > _MAX_DEPTH:
            return
        if isinstance(value, list):
            members = (each for each in value if isinstance(each, dict | list))
            pending += ((each, depth + 1, is_listed or len(value) > 1, currency) for each in members)
        elif isinstance(value, dict):
            thing = _object(value)
            currency = _text(thing, _CURRENCY) or currency
            if product := _product(thing, currency):
                yield _FoundProduct(product, depth, is_listed)
            if not (product and product.name):
                inner = (key for key, each in thing.items() if isinstance(each, dict | list))
                pending += (
                    (thing[key], depth + 1, is_listed, currency)
                    for key in inner
                    if not _OTHER_THINGS.search(key)
                )


def _product(thing: _Object, currency: str) -> StatedProduct | None:
    if thing.keys().isdisjoint(_PRICE + _VARIANTS):
        return None
    variants = [_object(each) for key in _VARIANTS for each in _members(thing.get(key))]
    own = _offer(thing, currency)
    offers = [offer for each in variants[:MAX_OFFERS] if (offer := _offer(each, own.currency)).price]
    if not (offers or own.price or (own.stock and own.name)):
        return None
    return StatedProduct(
        name=own.name,
        brand=_text(thing, ("brand", "brandname", "vendor", "manufacturer")),
        image=own.image,
        sku=own.sku,
        gtin=own.gtin,
        offers=[offer.with_stock(offer.stock or own.stock) for offer in offers] or [own],
    )


def _offer(thing: _Object, currency: str) -> Offer:
    price, holders = _amount(thing, _PRICE)
    listed = (_amount(holder, _LIST_PRICE)[0] for holder in holders)
    currencies = (_text(holder, _CURRENCY) for holder in reversed(holders))
    return Offer(
        price=price,
        list_price=next(filter(None, listed), None),
        currency=stated_currency(next(filter(None, currencies), currency), _text(thing, _PRICE)),
        stock=_stock(thing),
        name=_text(thing, _NAME),
        options=tuple(filter(None, [_text(thing, ("id",))])),
        sku=_text(thing, ("sku", "skucode", "articlenumber", "itemnumber", "productcode")),
        gtin=_text(thing, ("gtin", "gtin13", "ean", "upc", "barcode", "isbn")),
        image=_text(thing, ("image", "imageurl", "featuredimage", "images", "thumbnail"), ("url", "src")),
    )


def _amount(thing: _Object, keys: tuple[str, ...], depth: int = 0) -> tuple[Decimal | None, list[_Object]]:
    """The amount under the first key that has one, and the objects on the way to it."""
    for key in (key for key in keys if key in thing):
        if isinstance(value := thing[key], str) and (amount := stated_amount(value)):
            return amount.scaleb(-_minor_digits(thing, key)) if value.isdecimal() else amount, [thing]
        for inner in _members(value)[:1] if depth < _MAX_PRICE_DEPTH else ():
            amount, holders = _amount(_object(inner), _PRICE + _INNER_PRICE, depth + 1)
            if amount:
                return amount, [thing, *holders]
    return None, [thing]


def _minor_digits(thing: _Object, key: str) -> int:
    """How many of a whole number's digits are cents. Shopify's scripts say so by no key of their own."""
    digits = _text(thing, ("currencyminorunit", "fractiondigits"))
    if re.fullmatch("[0-4]", digits):
        return int(digits)
    is_shopify = "publictitle" in thing or "compareatpricemax" in thing
    return 2 if is_shopify or key.endswith(("cents", "centamount")) else 0


def _stock(thing: _Object, depth: int = 0) -> Stock | None:
    if state := stock_in_data(_text(thing, _STOCK_STATE, ("status",))):
        return state
    for key in (key for key in _IN_STOCK + _SOLD_OUT if key in thing):
        value = str(thing[key]).lower() if isinstance(thing[key], str | bool) else ""
        if re.fullmatch(r"true|false|yes|no|-?\d+", value):
            is_true = value not in ("false", "no", "0") and value[0] != "-"
            return Stock.IN if is_true == (key in _IN_STOCK) else Stock.OUT
    inner = (each for key in ("stock", "availability", "inventory") for each in _members(thing.get(key)))
    return None if depth else next(filter(None, (_stock(_object(each), 1) for each in inner)), None)


def _text(thing: _Object, keys: tuple[str, ...], inner_keys: tuple[str, ...] = ("code", "name")) -> str:
    for key in (key for key in keys if key in thing):
        value = next(iter(thing[key]), None) if isinstance(thing[key], list) else thing[key]
        if isinstance(value, dict):
            value = next((value[inner] for inner in inner_keys if inner in value), None)
        if isinstance(value, str) and (text := one_line(value)):
            return text
    return ""


def _members(value: object) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]


def _object(value: dict[str, Any]) -> _Object:
    return {_plain_key(key): each for key, each in value.items()}


@lru_cache(maxsize=4096)
def _plain_key(key: str) -> str:
    return key.replace("_", "").replace("-", "").lower()
