"""How likely a series is a page's main list: a weighted sum of what can be measured of it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log, log1p
from typing import TypeAlias

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.extract.lists.page import HEADING_SELECTOR, ListItem, ListPage, classes_of
from sitesift.extract.lists.series import Series
from sitesift.extract.lists.values import is_date, may_be_price
from sitesift.extract.lists.weights import RankingWeights
from sitesift.extract.lists.zones import Zone

Features: TypeAlias = dict[str, float]  # By the name of the weight.

MAX_CANDIDATES = 10
_SAMPLE_SIZE = 6
_MAX_TEXT_RUNS = 24  # Of one item.
_FULL_ITEM = 200  # Characters. More than this makes a node no more like an item, and more like a section.
_MAX_DATE_LENGTH = 40
_PROSE_LENGTH = 400
_ITEM_NAME = re.compile(r"item|card|product|result|post|teaser|tile|article|entry|story|listing", re.I)
_ZONES = {
    "aside": Zone.ASIDE,
    "carousel": Zone.CAROUSEL,
    "hidden": Zone.HIDDEN,
    "menu": Zone.MENU,
    "comments": Zone.COMMENTS,
    "form": Zone.FORM,
    "in_main": Zone.MAIN,
    "in_article": Zone.ARTICLE,
}


def weighted_sum(weights: type, features: Mapping[str, float]) -> float:
    table = vars(weights)
    return sum((table[name] * value for name, value in features.items()), 0.0)


def ranked(page: ListPage, found: Sequence[Series]) -> list[tuple[Series, Features]]:
    """The likeliest series with their features, the best first."""
    candidates = sorted(found, key=lambda series: -_bulk(page, series))[:MAX_CANDIDATES]
    measured = [(series, _features(page, series, candidates)) for series in candidates]
    return sorted(measured, key=lambda each: -weighted_sum(RankingWeights, each[1]))


def _bulk(page: ListPage, series: Series) -> float:
    """A quick measure, which decides only what is worth a closer look."""
    bulk = sum(min(page.length(item), _FULL_ITEM) * min(item.end - item.start, 3) for item in series.items)
    return bulk / 4 if series.zones & (Zone.APART | Zone.FORM) else bulk


def parts_of(page: ListPage, item: ListItem) -> list[str]:
    """The kind of element that holds each of the item's first texts."""
    text_runs = page.tree.text_runs[item.start : min(item.end, item.start + _MAX_TEXT_RUNS)]
    return [node.tag + classes_of(node).partition(" ")[0] for node in (each.node for each in text_runs)]


def sample_of(items: Sequence[ListItem]) -> Sequence[ListItem]:
    return items[:: (len(items) - 1) // _SAMPLE_SIZE + 1]


def _features(page: ListPage, series: Series, others: Sequence[Series]) -> Features:
    items, sample = series.items, sample_of(series.items)
    head, grid = items[0].head, page.grid(items[0].head)
    sizes = set(map(len, series.groups))
    features = {
        "count": log(len(items)),
        "pair": len(items) == 2,
        "groups": log(len(series.groups)),
        "equal_groups": len(series.groups) > 1 and len(sizes) == 1,
        "siblings": len(items[0].nodes) > 1,
        "paragraphs": series.tag == "p",
        "headed": series.tag in HEADINGS,
        "articles": series.tag == "article",
        "table": series.tag == "tr" and bool(grid and grid.headers),
        "named": bool(_ITEM_NAME.search(classes_of(head))),
        "before_title": bool(page.title and items[-1].end <= page.title.start),
        "holds_title": bool(page.title and any(each.start <= page.title.start < each.end for each in items)),
        "holds_list": _held(page, series, others),
        **{name: bool(series.zones & zone) for name, zone in _ZONES.items()},
        **_of_text(page, sample),
        **_of_markup(page, sample),
    }
    return {name: float(value) for name, value in features.items()}


def _held(page: ListPage, series: Series, others: Sequence[Series]) -> float:
    """The most of its text that the items of another series hold, if those are more than single lines."""
    first, last = series.items[0], series.items[-1]
    inner = (
        sum(page.length(item) for item in other.items if first.start <= item.start < last.end)
        for other in others
        if other.items[0].head.path.startswith(f"{first.head.path}/")
        and other.tag != "td"
        and all(item.end - item.start > 1 for item in sample_of(other.items))
    )
    return min(max(inner, default=0) / sum(map(page.length, series.items)), 1.0)


def _of_text(page: ListPage, sample: Sequence[ListItem]) -> Features:
    texts = [page.texts[item.start : min(item.end, item.start + _MAX_TEXT_RUNS)] for item in sample]
    repeats = Counter(text for each in texts for text in set(each))
    own = [sum(len(text) for text in each if repeats[text] == 1) for each in texts]
    lengths, count = sorted(map(page.length, sample)), len(sample)
    figures = [[text for text in each if len(text) <= _MAX_DATE_LENGTH] for each in texts]
    return {
        "text": log1p(sum(min(length, _FULL_ITEM) for length in own) / count),
        "long": log1p(lengths[count // 2] / _PROSE_LENGTH),
        "uneven": log(lengths[-1 - count // 5] / lengths[count // 5]),
        "prices": sum(may_be_price(" ".join(each)) for each in figures) / count,
        "dates": sum(any(map(is_date, each)) for each in figures) / count,
    }


def _of_markup(page: ListPage, sample: Sequence[ListItem]) -> Features:
    count = len(sample)
    parts = [set(parts_of(page, item)) for item in sample]
    shares = Counter(part for each in parts for part in each)
    targets = [set(item.targets()) for item in sample]
    linked = Counter(target for each in targets for target in each)
    own = [sum(linked[target] == 1 for target in each) for each in targets]
    headings = [len(item.select(HEADING_SELECTOR)) for item in sample]
    return {
        "parts": log1p(min(sum(2 * share > count for share in shares.values()), 6)),
        "regular": sum(share * (share - 1) for share in shares.values()) / shares.total() / (count - 1),
        "links": sum(map(bool, own)) / count,
        "many_links": log1p(max(sum(own) / count - 1, 0)),
        "headings": sum(map(bool, headings)) / count,
        "many_headings": log1p(max(sum(headings) / count - 1, 0)),
        "images": sum(bool(item.select("img")) for item in sample) / count,
        "choices": sum(bool(item.select("[type=checkbox], [type=radio]")) for item in sample) / count,
    }
