"""Which of the boxes around a change is the one whose text comes and goes."""

from collections.abc import Sequence
from itertools import pairwise

from sitesift.document.dom import Element, lineage
from sitesift.document.parsed import ParsedPage
from sitesift.document.text import normalise
from sitesift.web.picker.scope_texts import text_in

_WHOLE_PAGE = ("html", "head", "body", "main")
_MIN_CHANGING_SHARE = 0.5  # Of a box's text.
_MAX_PAGE_SHARE = 0.5
_MIN_ITEMS = 3


def boxes_around(element: Element) -> list[Element]:
    """The element, and each ancestor that holds more text than the one before."""
    by_length: dict[int, Element] = {}
    for each in lineage(element):
        if each.tag not in _WHOLE_PAGE:
            by_length.setdefault(len(text_in(each)), each)
    return list(by_length.values())


def changing_box(
    boxes: Sequence[Element], versions: Sequence[ParsedPage], *, came_or_went: bool
) -> Element | None:
    """The narrowest that should hold the next change too, going by what differs between the versions."""
    if not boxes:
        return None
    steady = set.intersection(*({run.text for run in page.tree.text_runs} for page in versions))
    limit = _MAX_PAGE_SHARE * len(text_in(lineage(boxes[0])[-1]))
    best = boxes[0]
    for inner, outer in pairwise(boxes):
        if len(text_in(outer)) > limit or outer.select_one("h1") is not None:
            break
        changing, whole = _lengths(outer, steady)
        changing_within, whole_within = _lengths(inner, steady)
        changes_as_a_whole = changing > changing_within and changing >= _MIN_CHANGING_SHARE * whole
        # The next item of a list will be another element.
        gained_an_item = came_or_went and 2 * changing_within > whole_within and _is_an_item(inner, outer)
        if changes_as_a_whole or gained_an_item:
            best = outer
        if gained_an_item:
            break
    return best


def _lengths(box: Element, steady: set[str]) -> tuple[int, int]:
    """Of its text that changes, and of all its text."""
    texts = list(map(normalise, box.stripped_strings))
    return sum(len(text) for text in texts if text not in steady), sum(map(len, texts))


def _is_an_item(inner: Element, outer: Element) -> bool:
    item = next(each for each in lineage(inner) if each.parent == outer)
    like = [
        each
        for each in outer
        if isinstance(each, Element) and (each.tag, each.attr("class")) == (item.tag, item.attr("class"))
    ]
    return len(like) >= _MIN_ITEMS and item.tag != "p"
