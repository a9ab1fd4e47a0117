"""Whether a page is about one product, and not an article, a category, a home page or a table of plans."""

import re
from math import log2
from urllib.parse import urlsplit

from sitesift.extract.products.names import has_price_after
from sitesift.extract.products.prices import NAMED_PRICE
from sitesift.extract.products.reader import ProductReader
from sitesift.extract.products.weights import Features, weigh

_PRODUCT_PATH = re.compile(
    r"(?i)/(?:produ[ck]t\w?|products|produit|prodotto|p|pd|dp|ip|itm|item|listing)/[^/]"
)
_LIST_PATH = re.compile(
    r"(?i)/(?:collections?|categor\w+|product-category|c|search|pricing|plans|blogs?|tag)(?:/|$)"
)
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][A-Za-z]{2})?)?/?")
_ARTICLE = re.compile("article$|posting$|^recipe$|^qapage$")
_MAX_PRICE_SCORE = 2
_MAX_RUNS_TO_PRICE = 30
_LIST = re.compile("^(?:collectionpage|itemlist|searchresultspage|offercatalog)$")


def is_product_page(reader: ProductReader) -> bool:
    if not reader.has_markup:
        return reader.reply is not None
    features = page_features(reader)
    return features is not None and weigh(features) > 0


def page_features(reader: ProductReader) -> Features | None:
    """None for a page that is plainly no product's."""
    declared = _declared(reader)
    return declared | _seen(reader, declared) if _may_be_product(reader, declared) else None


def _may_be_product(reader: ProductReader, declared: Features) -> bool:
    """A quick test, which spares most other pages the search for a price."""
    if reader.stated or declared["page_typed_product"] or declared["page_product_path"]:
        return True
    if declared["page_typed_article"] or declared["page_typed_list"] or declared["page_at_root"]:
        return False
    dom = reader.page.dom
    if dom.select_one("h1") is None or dom.select_one(NAMED_PRICE) is not None:
        return True
    return any(
        has_price_after(reader.tree, node.start, _MAX_RUNS_TO_PRICE) for node in reader.tree.select("h1")[:2]
    )


def _declared(reader: ProductReader) -> Features:
    """What the page's metadata and address say that it is."""
    embedded, url = reader.page.embedded, urlsplit(reader.url)
    types = {name for items in embedded.schema_items for item in items for name in item.types}
    is_product_path = bool(_PRODUCT_PATH.search(url.path))
    return {
        "page_bias": True,
        "page_states_price": any(offer.price for product in reader.stated for offer in product.offers),
        "page_states_goods": any(product.is_goods for product in reader.stated),
        "page_states_range": any(product.is_range for product in reader.stated),
        "page_typed_product": embedded.meta.get("og:type", "").lower().endswith(("product", "product.item")),
        "page_typed_article": any(map(_ARTICLE.search, types)),
        "page_typed_list": any(map(_LIST.search, types)),
        "page_at_root": bool(reader.url and not url.query and _HOME_PATH.fullmatch(url.path)),
        "page_product_path": is_product_path,
        "page_list_path": not is_product_path and bool(_LIST_PATH.search(url.path)),
    }


def _seen(reader: ProductReader, declared: Features) -> Features:
    if not (shown := reader.shown):
        return {"page_price_in_script": bool(not reader.stated and reader.in_scripts)}
    # Scripts are slow to read, so only those of a likely product page, or of an app's shell, are.
    is_likely = declared["page_typed_product"] or declared["page_product_path"]
    pricing = reader.pricing(in_scripts=bool(is_likely or not reader.titles.headings))
    price, is_stated = (
        pricing.shown,
        any(offer.price for product in reader.stated for offer in product.offers),
    )
    if not (pricing.amount or is_likely or reader.stated):
        return {}
    others = {
        each.value for each in shown.amounts if not each.is_list_price and each.features["price_distance"] < 6
    } - {pricing.amount}
    return {
        "page_price_in_script": bool(pricing.amount and not (price or is_stated)),
        "page_price_shown": price is not None,
        "page_price_score": min(price.score, _MAX_PRICE_SCORE) if price and not is_stated else 0,
        "page_price_agrees": price is not None and price.is_price_of(pricing.offer),
        "page_buy_button": bool(shown.buttons),
        "page_stock_words": any(each.score > 0 for each in shown.statements(price)),
        "page_code_shown": any(map(shown.identifiers.first, ("sku", "gtin", "model"))),
        "page_other_prices": log2(1 + len(others)),
        "page_cards_first": shown.area.has_cards_before(price.index if price else None),
    }
