"""Whether a page is there for its best list, or for an article, a product or some other content."""

import re
from math import log, log1p

from sitesift import lexicon
from sitesift.extract.lists.headings import is_under_other_items
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features, weighted_sum
from sitesift.extract.lists.series import Series
from sitesift.extract.lists.weights import MainListWeights, RankingWeights
from sitesift.extract.lists.zones import Zone

_PROSE_LENGTH = 120
_MAX_COUNT = 30  # More items than this make a list no likelier to be the main one.
_SHARED_FEATURES = ("links", "prices", "dates", "images", "table", "long", "in_article", "headed", "parts")
_NEAR = 40  # Text runs.
_COUNTED = r"\d\+?(?: \w+)? <list.results>\b|\d ?[-–] ?\d+ \w+ \d"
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
    return weighted_sum(MainListWeights, evidence(page, series, features)) > 0


def evidence(page: ListPage, series: Series, features: Features) -> Features:
    items = series.items
    lengths = list(map(len, page.texts[: page.tree.root.children[0].end]))
    for part in (*map(ListItem.of, page.tree.select(_FRAME)), *items):
        lengths[part.start : part.end] = [0] * (part.end - part.start)
    inside = sum(map(page.length, items))
    share = inside / (inside + sum(lengths))
    near = [text for text in page.texts[: items[0].start][-_NEAR:] if len(text) < _PROSE_LENGTH]
    start = page.title.end if page.title else items[0].start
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
        "other_items": float(is_under_other_items(page, items[0].head)),
        "paged": float(page.source.dom.select_one(_PAGED) is not None),
        **{name: features[name] for name in _SHARED_FEATURES},
        **{name: float(not types.isdisjoint(declared)) for name, types in _DECLARED.items()},
    }


def _prose(lengths: list[int]) -> float:
    return log1p(sum(length for length in lengths if length >= _PROSE_LENGTH) / _PROSE_LENGTH)


def _declared_types(page: ListPage) -> set[str]:
    """What the page's metadata says that it is. Several products are a list."""
    types = [thing.tag.lower() for data in page.tree.root.children[1:] for thing in data.children]
    types = ["itemlist" if name == "product" and types.count(name) > 2 else name for name in types]
    metas = page.source.dom.select('meta[property="og:type"]')
    return {*types, *((meta.attr("content") or "").lower() for meta in metas)}
