"""Whether a page is there for its best list, or for an article, a product or some other content."""

import re
from math import log, log1p
from urllib.parse import urlsplit

from sitesift import lexicon
from sitesift.document.html.vocabulary import names_in
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features
from sitesift.extract.lists.series import Series
from sitesift.extract.lists.values import may_be_price
from sitesift.extract.lists.weights import MainListWeights, RankingWeights
from sitesift.extract.lists.zones import Zone
from sitesift.scoring import weighted_sum

_PROSE_LENGTH = 120
_MAX_BOX_ITEMS = 10  # Under a heading such as "Related".
_MAX_COUNT = 30  # More items than this make a list no likelier to be the main one.
_SHARED_FEATURES = sorted(
    names_in(
        "links profiles prices dates images table long in_article headed parts paragraphs regular carousel"
        " named headlines many_links many_headings before_title other_items posts"
    )
)
_NEAR = 40  # Text runs.
_COUNTED = r"\d\+?(?: \w+)? <list.results>\b|\d ?[-–] ?\d+ \w+ \d"
_LONG_SLUG = 6
_SHORT_TITLE = 20
_WORD = re.compile(r"[^\W\d_]+")
_INDEX_CLASSES = names_in("archive blog category collection listing results search")
_PRICE_LENGTH = 14
_BUYING = "[name=add-to-cart], [name=add], [name=quantity], [name=qty], [id*=add-to-cart], [id*=addToCart]"
_FRAME = "head, nav, footer, body > header, select"
_PAGED = (
    "[rel~=next], [class*=pagina], [class*=pager], [class*=load-more], select[name*=sort], [class*=sort-by]"
)
_DECLARED = {
    "says_article": {"article", "newsarticle", "blogposting", "techarticle", "recipe"},
    "says_product": {"product", "productgroup", "og:product"},
    "says_list": {"itemlist", "collectionpage", "searchresultspage", "product.group", "offercatalog"},
    "says_thread": {"discussionforumposting", "qapage"},
}


def is_main_list(page: ListPage, series: Series, features: Features) -> bool:
    is_menu = features["before_title"] and all(item.end == item.start + 1 for item in series.items)
    is_box = features["other_items"] and len(series.groups) == 1 and len(series.items) <= _MAX_BOX_ITEMS
    return not (is_menu or is_box) and weighted_sum(MainListWeights, evidence(page, series, features)) > 0


def evidence(page: ListPage, series: Series, features: Features) -> Features:
    items = series.items
    lengths = list(map(len, page.texts[: page.tree.root.children[0].end]))
    for part in (*map(ListItem.of, page.tree.select(_FRAME)), *items):
        lengths[part.start : part.end] = [0] * (part.end - part.start)
    inside = sum(map(page.length, items))
    share = inside / (inside + sum(lengths))
    near = [text for text in page.texts[: items[0].start][-_NEAR:] if len(text) < _PROSE_LENGTH]
    start = page.title.end if page.title else items[0].start
    after_title = range(start, min(start + _NEAR, items[0].start))
    declared = _declared_types(page)
    return {
        "bias": 1.0,
        "rank": weighted_sum(RankingWeights, features),
        "count": log(min(len(items), _MAX_COUNT)),
        "share": share,
        "linked_share": share * features["links"],
        "counted": float(bool(lexicon.pattern(_COUNTED, re.IGNORECASE).search(" | ".join(near)))),
        "prose_before": _prose(lengths[: items[0].start]),
        "prose_after": _prose(lengths[items[0].start :]),
        "text_before": log1p(sum(lengths[start : items[0].start]) / _PROSE_LENGTH),
        "apart": float(bool(series.zones & Zone.APART)),
        "paged": float(page.source.dom.select_one(_PAGED) is not None),
        "code": log1p(len(page.source.dom.select("pre"))),
        "price_before": float(
            any(may_be_price(page.texts[at]) for at in after_title if 0 < lengths[at] <= _PRICE_LENGTH)
        ),
        "one_offer": float(len(page.source.dom.select(_BUYING)) in range(1, len(items) // 2 + 1)),
        **_of_names(page),
        **{name: features[name] for name in _SHARED_FEATURES},
        **{name: float(not types.isdisjoint(declared)) for name, types in _DECLARED.items()},
    }


def _of_names(page: ListPage) -> Features:
    """What the page's address, its heading and the classes of its body say that it is."""
    path = urlsplit(page.base).path.lower().rstrip("/")
    body = page.source.dom.select_one("body")
    classes = set(_WORD.findall((body.attr("class") or "").lower())) if body else set()
    title = page.tree.text_of(page.title) if page.title else ""
    words = {*_WORD.findall(path), *_WORD.findall(title.lower())[:2]}
    return {
        "index_address": float(not words.isdisjoint(lexicon.words("list.index"))),
        "slug": log1p(min(path.rpartition("/")[2].count("-"), _LONG_SLUG)),
        "title_length": log1p(len(title) / _SHORT_TITLE),
        "index_class": float(not classes.isdisjoint(_INDEX_CLASSES) and "single" not in classes),
        "single_class": float("single" in classes),
    }


def _prose(lengths: list[int]) -> float:
    return log1p(sum(length for length in lengths if length >= _PROSE_LENGTH) / _PROSE_LENGTH)


def _declared_types(page: ListPage) -> set[str]:
    """What the page's metadata says that it is. Several products are a list."""
    types = [thing.tag.lower() for data in page.tree.root.children[1:] for thing in data.children]
    types = ["itemlist" if name == "product" and types.count(name) > 2 else name for name in types]
    metas = page.source.dom.select('meta[property="og:type"]')
    return {*types, *((meta.attr("content") or "").lower() for meta in metas)}
