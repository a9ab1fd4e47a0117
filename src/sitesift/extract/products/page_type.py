"""Whether a page is about one product, and not an article, a category, a home page or a table of plans."""

import re
from datetime import date
from math import log2
from urllib.parse import urlsplit

from sitesift.document.schema_org import ARTICLE_TYPE
from sitesift.document.urls import link_target
from sitesift.extract.products.amounts import NAMED_PRICE
from sitesift.extract.products.names import first_buy_button, has_price_after
from sitesift.extract.products.pricing import find_pricing
from sitesift.extract.products.sources import ProductSources
from sitesift.extract.products.weights import Features, weigh

_PRODUCT_PATH = re.compile(
    r"/(?:produ[ck]t\w?|produit|prodotto|prod|goods|p|pd|pdp|dp|ip|itm|item|listing)/[^/]"
)
_LIST_PATH = re.compile(r"/(?:collections?|(?:product-)?categor\w+|c|search|pricing|plans|blogs?|tag)(?:/|$)")
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?")
_ID = re.compile(r"\d{5}|(?!19|20)(?<!\d)\d{4}")  # But no year.
_WRITING = frozenset({"recipe", "jobposting", "discussionforumposting", "qapage"})
_LIST = frozenset({"collectionpage", "itemlist", "searchresultspage", "offercatalog"})
_QUANTITY = "input[name*=qty i], input[name*=quantity i], select[name*=qty i], select[name*=quantity i]"
_MAX_PRICE_SCORE = 2
_MAX_RUNS_TO_PRICE = 30
_MAX_RUNS_TO_OTHER_PRICES = 60


def is_product_page(sources: ProductSources) -> bool:
    if not sources.has_markup:
        return sources.reply is not None
    features = page_features(sources)
    return features is not None and weigh(features) > 0


def page_features(sources: ProductSources) -> Features | None:
    """None for a page that is plainly no product's. That spares most the search for a price."""
    if sources.stated and all(product.is_event for product in sources.stated):
        return None  # It is read as an event, with the price of its tickets.
    declared = _declared(sources)
    is_likely = bool(sources.stated or declared["page_typed_product"] or declared["page_product_path"])
    is_unlikely = any(
        declared[name] for name in ("page_typed_article", "page_typed_list", "page_at_root", "page_list_path")
    )
    if not is_likely and (is_unlikely or not _may_show_a_price(sources)):
        return None
    seen = _seen(sources, is_likely)
    return None if seen is None else declared | seen


def _may_show_a_price(sources: ProductSources) -> bool:
    dom = sources.page.dom
    if dom.select_one("h1") is None or dom.select_one(NAMED_PRICE) is not None:
        return True
    tree = sources.tree
    starts = (max(heading.start - _MAX_RUNS_TO_PRICE, 0) for heading in tree.select("h1")[:2])
    is_priced = any(has_price_after(tree, start, 2 * _MAX_RUNS_TO_PRICE) for start in starts)
    return is_priced or first_buy_button(tree) is not None


def _declared(sources: ProductSources) -> Features:
    """What the page's metadata and address say that it is."""
    embedded, url = sources.page.embedded, urlsplit(link_target(sources.url).lower())
    types = {name for items in embedded.schema_items for item in items for name in item.types}
    is_product_path = bool(_PRODUCT_PATH.search(url.path))
    return {
        "page_bias": True,
        "page_states_price": bool(sources.priced_offers),
        "page_states_goods": any(product.is_goods for product in sources.stated),
        "page_states_range": any(product.is_range for product in sources.stated),
        "page_typed_product": embedded.meta.get("og:type", "").lower().endswith(("product", "product.item")),
        "page_typed_article": any(name in _WRITING or ARTICLE_TYPE.search(name) for name in types),
        "page_typed_list": not _LIST.isdisjoint(types),
        "page_at_root": bool(sources.url and not url.query and _HOME_PATH.fullmatch(url.path)),
        "page_product_path": is_product_path,
        "page_list_path": not is_product_path and bool(_LIST_PATH.search(url.path)),
        "page_id_in_address": bool(_ID.search(f"{url.path}?{url.query}")),
    }


def _seen(sources: ProductSources, is_likely: bool) -> Features | None:
    # Scripts are slow to read, so only those of a likely product page, or of an app's shell, are.
    pricing = find_pricing(sources, date.min, in_scripts=is_likely or not sources.titles.headings)
    if not (pricing.amount or is_likely):
        return None
    price, is_stated = pricing.shown, bool(sources.priced_offers)
    features: Features = {"page_price_in_script": bool(pricing.amount and not (price or is_stated))}
    if not (shown := sources.shown):
        return features
    area = shown.area
    near = (
        each
        for each in shown.amounts
        if area.distance(area.name.start, each.index) <= _MAX_RUNS_TO_OTHER_PRICES
    )
    others = {each.value for each in near if each.may_be_price} - {pricing.amount}
    return features | {
        "page_price_shown": price is not None,
        "page_price_score": min(price.score, _MAX_PRICE_SCORE) if price and not is_stated else 0,
        "page_price_agrees": price is not None and price.is_price_of(pricing.offer),
        "page_on_sale": price is not None and price.features["price_beside_list_price"],
        "page_buy_button": bool(shown.buttons),
        "page_cart": shown.has_cart,
        "page_quantity_field": sources.page.dom.select_one(_QUANTITY) is not None,
        "page_stock_words": any(statement.score > 0 for statement in shown.statements(price)),
        "page_code_shown": any(map(shown.identifiers.first, ("sku", "gtin", "model"))),
        "page_other_prices": log2(1 + len(others)),
        "page_name_in_list": not area.name.features["name_in_h1"] and area.has_card_beside_name(),
        "page_cards_first": area.has_cards_before(price.index if price else None),
    }
