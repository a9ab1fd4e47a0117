"""How likely a series is a page's main list: a weighted sum of what can be measured of it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from math import log, log1p
from typing import TypeAlias

from sitesift.document.dom import Element
from sitesift.document.html.vocabulary import HEADINGS
from sitesift.extract.lists.headings import is_under_other_items
from sitesift.extract.lists.page import ListItem, ListPage, classes_of
from sitesift.extract.lists.posts import profile_share
from sitesift.extract.lists.series import Series
from sitesift.extract.lists.values import is_date, may_be_price
from sitesift.extract.lists.weights import ItemWeights, RankingWeights
from sitesift.extract.lists.zones import Zone
from sitesift.scoring import jaccard, weighted_sum

Features: TypeAlias = dict[str, float]  # By the name of the weight.

MAX_CANDIDATES = 8
_MAX_BULK_RATIO = 40
_SAMPLE_SIZE = 5
_MAX_TEXT_RUNS = 20  # Of one item.
_FEW_PARTS = 5
_FEW_PAIRS = 3
_PICTURE = 20  # Characters that a picture stands for.
_FULL_ITEM = 200  # Characters. More than this makes a node no more like an item, and more like a section.
_MAX_DATE_LENGTH = 40
_PROSE_LENGTH = 400
_ITEM_NAME = re.compile(r"item|card|product|result|post|teaser|tile|article|entry|story|listing", re.I)
_ZONES = {
    "aside": Zone.ASIDE,
    "carousel": Zone.CAROUSEL,
    "hidden": Zone.HIDDEN,
    "menu": Zone.MENU | Zone.FRAME,
    "comments": Zone.COMMENTS,
    "form": Zone.FORM,
    "in_main": Zone.MAIN,
    "in_article": Zone.ARTICLE,
}


def ranked(page: ListPage, found: Sequence[Series]) -> list[tuple[Series, Features]]:
    """The likeliest series with their features, the best first."""
    bulks = {series: _bulk(page, series) for series in found}
    by_bulk = sorted(found, key=lambda series: -bulks[series])
    largest = [*islice((each for each in by_bulk if not _are_halves(page, each)), MAX_CANDIDATES)]
    candidates = [
        each
        for each in largest
        if _MAX_BULK_RATIO * bulks[each] >= bulks[largest[0]] or _is_table(page, each)
    ]
    measured = [(series, _features(page, series)) for series in candidates]
    for series, features in measured:
        is_bare = not (_has_values(series, features) or max(features["headings"], features["images"]) > 0.5)
        features["in_items"] = float(is_bare and any(_is_within_items(series, *each) for each in measured))
    lists = [
        each
        for each, said in measured
        if (said["links"] > 0.5 or _has_values(each, said)) and not said["in_items"]
    ]
    for series, features in measured:
        is_thread = not features["pair"] and min(features["profiles"], features["dates"]) > 0.5
        features["posts"] = float(is_thread)
        features["holds_list"] = 0.0 if is_thread else _held(page, series, lists)  # A post may hold a list.
    measured = [each for each in measured if not _is_grouping(each[1])] or measured
    return sorted(measured, key=lambda each: -weighted_sum(RankingWeights, each[1]))


def _are_halves(page: ListPage, series: Series) -> bool:
    """Whether they come in unlike pairs, as a post's author and its text do."""
    pairs = [group for group in series.groups if len(group) == 2]
    if len(pairs) < 2 or 2 * len(pairs) <= len(series.groups):
        return False
    return all(
        classes_of(one.head) != classes_of(other.head)
        and jaccard(frozenset(parts_of(page, one)), frozenset(parts_of(page, other)))
        < ItemWeights.max_halves_likeness
        for one, other in pairs[:_FEW_PAIRS]
    )


def _is_table(page: ListPage, series: Series) -> bool:
    """Whether the items are rows under headers."""
    return series.tag == "tr" and bool((grid := page.grid(series.items[0].head)) and grid.headers)


def _is_grouping(features: Features) -> bool:
    """Whether the items are only headings over other lists, as the courses of a menu are."""
    is_own = max(features["headlines"], features["images"]) > 0.5
    return features["holds_list"] > ItemWeights.min_grouping_share and not is_own


def _has_values(series: Series, features: Features) -> bool:
    """Whether the items are lines of several values, as in a menu or a timetable."""
    has_figures = features["table"] or max(features["prices"], features["dates"]) > 0.5
    is_line = all(item.end - item.start > 1 for item in sample_of(series.items))
    return (
        bool(has_figures)
        and is_line
        and (series.tag in ("li", "tr") or len(series.items) > 2 * len(series.groups))
    )


def _bulk(page: ListPage, series: Series) -> float:
    """A quick measure, which decides only what is worth a closer look."""
    sample = sample_of(series.items)
    sizes = (
        min(page.length(item), _FULL_ITEM) * min(item.end - item.start, 3) or _PICTURE for item in sample
    )
    bulk = sum(sizes) * len(series.items) / len(sample)
    return bulk / 4 if series.zones & (Zone.APART | Zone.FORM) else bulk


def parts_of(page: ListPage, item: ListItem) -> list[str]:
    """The kind of element that holds each of the item's first texts."""
    text_runs = page.tree.text_runs[item.start : min(item.end, item.start + _MAX_TEXT_RUNS)]
    return [node.tag + classes_of(node).partition(" ")[0] for node in (each.node for each in text_runs)]


def sample_of(items: Sequence[ListItem]) -> Sequence[ListItem]:
    return items[:: _stride(items)]


def _stride(items: Sequence[ListItem]) -> int:
    return (len(items) - 1) // _SAMPLE_SIZE + 1


def _features(page: ListPage, series: Series) -> Features:
    items, sample = series.items, sample_of(series.items)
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
        "table": _is_table(page, series),
        "named": bool(_ITEM_NAME.search(classes_of(items[0].head))),
        "other_items": is_under_other_items(page, items[0].head),
        "before_title": bool(page.title and items[-1].end <= page.title.start),
        "holds_title": bool(page.title and any(each.start <= page.title.start < each.end for each in items)),
        **{name: bool(series.zones & zone) for name, zone in _ZONES.items()},
        **_of_text(page, sample),
        **_of_markup(page, sample, items[1 :: _stride(items)]),
    }
    return {name: float(value) for name, value in features.items()}


def _held(page: ListPage, series: Series, lists: Sequence[Series]) -> float:
    """The share of its text that is in the items of other lists, as a section's is."""
    first, last = series.items[0], series.items[-1]
    below = tuple(f"{node.path}/" for node in first.nodes)
    inner = (
        sum(page.length(item) for item in other.items if first.start <= item.start < last.end)
        for other in lists
        if other.items[0].head.path.startswith(below) and other.tag != "td"
    )
    return min(sum(inner) / (sum(map(page.length, series.items)) or 1), 1.0)


def _is_within_items(series: Series, outer: Series, features: Features) -> bool:
    """Whether most items of a long series hold a few of these each, as a card holds its lines."""
    count = len(outer.items)
    is_few = len(series.items) <= _FEW_PARTS * count or features["headlines"] > 0.5
    if count < _SAMPLE_SIZE or count > 2 * len(series.groups) or not is_few:
        return False
    is_below = series.items[0].head.path.startswith(tuple(f"{node.path}/" for node in outer.items[0].nodes))
    return (
        is_below and outer.items[0].start <= series.items[len(series.items) // 2].start < outer.items[-1].end
    )


def _of_text(page: ListPage, sample: Sequence[ListItem]) -> Features:
    texts = [page.texts[item.start : min(item.end, item.start + _MAX_TEXT_RUNS)] for item in sample]
    texts = [each or _descriptions(item) for each, item in zip(texts, sample, strict=True)]
    repeats = Counter(text for each in texts for text in set(each))
    own = [sum(len(text) for text in each if repeats[text] == 1) for each in texts]
    lengths, count = sorted(map(page.length, sample)), len(sample)
    figures = [[text for text in each if len(text) <= _MAX_DATE_LENGTH] for each in texts]
    return {
        "text": log1p(sum(min(length, _FULL_ITEM) for length in own) / count),
        "long": log1p(lengths[count // 2] / _PROSE_LENGTH),
        "uneven": log((lengths[-1 - count // 5] or 1) / (lengths[count // 5] or 1)),
        "prices": sum(may_be_price(" ".join(each)) for each in figures) / count,
        "dates": sum(any(map(is_date, each)) for each in figures) / count,
    }


def _descriptions(item: ListItem) -> list[str]:
    return [image.attr("alt") or "" for image in item.elements("img")]


def _is_choice(control: Element) -> bool:
    return control.attr("type") in ("checkbox", "radio")


def _of_markup(page: ListPage, sample: Sequence[ListItem], following: Sequence[ListItem]) -> Features:
    """`following` has the item after each of the sample. The two halves of a card have the same link."""
    count = len(sample)
    parts = [set(parts_of(page, item)) for item in sample]
    shares = Counter(part for each in parts for part in each)
    targets = [set(page.targets(item)) for item in sample]
    linked = Counter(target for each in targets for target in each)
    linked.update(target for item in following if item not in sample for target in page.targets(item))
    own = [sum(linked[target] == 1 for target in each) for each in targets]
    headings = [page.count_headings(item) for item in sample]
    return {
        "parts": log1p(min(sum(2 * share > count for share in shares.values()), 6)),
        "regular": sum(share * (share - 1) for share in shares.values())
        / (shares.total() or 1)
        / (count - 1),
        "links": sum(map(bool, own)) / count,
        "profiles": profile_share(page, sample),
        "many_links": log1p(max(sum(own) / count - 1, 0)),
        "headings": sum(map(bool, headings)) / count,
        "headlines": sum(page.has_headline(item) for item in sample) / count,
        "many_headings": log1p(max(sum(headings) / count - 1, 0)),
        "images": sum(bool(item.elements("img")) for item in sample) / count,
        "choices": sum(any(map(_is_choice, item.elements("input"))) for item in sample) / count,
    }
