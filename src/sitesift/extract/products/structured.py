"""The offer that a page states for machines: in JSON-LD, microdata, RDFa or Open Graph."""

import html
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias
from urllib.parse import parse_qsl, urlsplit

from sitesift.document.parsed import ParsedPage
from sitesift.extract.products.stock import Offer, Stock, stock_in_data
from sitesift.lexicon.values import parse_price

# An item of any syntax: each property's values, under its name in lower case with no vocabulary.
_Item: TypeAlias = dict[str, list[Any]]

_MAX_DEPTH = 12  # The deepest real price, of a variant of a product group in a graph, is at 7.
_LEADS_TO_THE_PRODUCT = ("graph", "mainentity", "about", "object", "itemreviewed")
_OTHER_PRICE = re.compile(r"(?i)list|strike|msrp|srp|regular|minimumadvertised|invoice|installment")


def stated_offers(source: ParsedPage) -> Iterator[Offer]:
    """What each syntax says of the page's own product, the most trusted first."""
    data, address = source.embedded, source.page.address
    title = " ".join(part.text for part in source.dom.select("title, h1")).casefold()
    for values in data.json_ld, data.microdata, data.rdfa:
        items = _ItemGraph(_plain(values))
        if product := _own_product(list(items.products()), title, address):
            yield _best(items.offers(product), address)
    yield _meta_offer(data.meta)


def _plain(value: object, depth: int = 0) -> list[Any]:
    """A value of any syntax as a list of items and texts."""
    if depth > _MAX_DEPTH or value is None:
        return []
    if isinstance(value, list):
        return [plain for member in value for plain in _plain(member, depth + isinstance(member, list))]
    if not isinstance(value, dict):
        return [str(value)]
    if "@value" in value:
        return _plain(value["@value"], depth + 1)
    return [{re.split("[/:#@]", name)[-1].lower(): _plain(held, depth + 1) for name, held in value.items()}]


class _ItemGraph:
    """The items of one syntax, which may refer to each other by id."""

    def __init__(self, roots: list[Any]) -> None:
        self._tops = [root for root in roots if isinstance(root, dict)]
        for item in self._tops:
            self._tops += (held for name in _LEADS_TO_THE_PRODUCT for held in _members(item, name))
        self._by_id = {_text(item, "id"): item for item in self._tops if "id" in item and len(item) > 1}

    def products(self) -> Iterator[_Item]:
        """The products that the page is about, and not those in lists. A lone offer counts as one."""
        sold = [item for item in self._tops if "offers" in item or "hasvariant" in item]
        loose = (item for item in self._tops if _text(item, "type").endswith(("Offer", "Product")))
        yield from sold or ({"offers": [item]} for item in loose if "price" in item or "lowprice" in item)

    def offers(self, product: _Item) -> list[_Item]:
        found = []
        for seller in product, *self._follow(product, "hasvariant"):
            names = {name: seller[name] for name in ("url", "sku") if name in seller}
            for offer in self._follow(seller, "offers"):
                parts = [part for part in self._follow(offer, "offers") if _price(part)]
                shared = names | {"availability": offer.get("availability", [])}
                found += [shared | part for part in parts or [offer]]
        return found

    def _follow(self, item: _Item, name: str) -> list[_Item]:
        return [self._by_id.get(_text(held, "id"), {}) | held for held in _members(item, name)]


def _own_product(products: list[_Item], title: str, address: str) -> _Item | None:
    """Of several products, the page's own is the one in its title or at its address."""
    if len({_text(product, "name") for product in products}) > 1:
        path = urlsplit(address).path
        named = [
            p for p in products if (name := html.unescape(_text(p, "name")).casefold()) and name in title
        ]
        here = [p for p in products if len(path) > 1 and _text(p, "url").partition("?")[0].endswith(path)]
        if here:
            return {"hasvariant": here}
        return max(named, key=lambda product: len(_text(product, "name")), default=None)
    # Shops' plug-ins each describe the product, and some describe each variant as a product.
    variants = [variant for product in products for variant in _members(product, "hasvariant")]
    return {"hasvariant": products + variants} if products else None


def _best(offers: list[_Item], address: str) -> Offer:
    """The variant that the address names; else the cheapest new one among the most available."""
    asked = set(parse_qsl(urlsplit(address).query))
    values = {value for _, value in asked}
    named = [
        offer
        for offer in offers
        if _text(offer, "sku") in values
        or ((query := set(parse_qsl(_text(offer, "url").partition("?")[2]))) and query <= asked)
    ]
    new = [offer for offer in offers if not re.search("Used|Refurb|Damaged", _text(offer, "itemcondition"))]
    chosen = named or new or offers
    read = (Offer(_price(offer), stock_in_data(_text(offer, "availability"))) for offer in chosen)
    return min(read, key=_rank, default=Offer())


def _rank(offer: Offer) -> tuple[bool, int, Decimal]:
    return offer.price is None, [*Stock, None].index(offer.stock), offer.price or Decimal()


def _price(offer: _Item) -> Decimal | None:
    current = (
        _text(specification, "price") or _text(specification, "minprice")
        for specification in _members(offer, "pricespecification")
        if not _OTHER_PRICE.search(_text(specification, "pricetype"))
        and "validformembertier" not in specification
        and "Delivery" not in _text(specification, "type")
    )
    return _first_amount([_text(offer, "price"), _text(offer, "lowprice"), *current])


def _meta_offer(meta: dict[str, str]) -> Offer:
    def contents(*names: str) -> list[str]:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return [meta[key] for key in keys if key in meta]

    stock = next(filter(None, map(stock_in_data, contents("availability"))), None)
    return Offer(_first_amount(contents("sale_price:amount", "price:amount")), stock)


def _first_amount(texts: Iterable[str]) -> Decimal | None:
    """The first amount that is not 0, which means "no price". Some shops write it as they display it."""
    for text in map(str.strip, texts):
        if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", text):
            amount = Decimal(text)
        else:
            price = parse_price(text) or parse_price(f"${text}")
            amount = price.amount if price else Decimal()
        if amount > 0:
            return amount
    return None


def _members(item: _Item, name: str) -> list[_Item]:
    return [held for held in item.get(name, ()) if isinstance(held, dict)]


def _text(item: _Item, name: str) -> str:
    """The first value; for a reference such as {"@id": "schema:InStock"}, its id."""
    first = next(iter(item.get(name, ())), "")
    return first if isinstance(first, str) else _text(first, "id")
