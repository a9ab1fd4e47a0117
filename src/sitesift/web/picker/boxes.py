"""Which of the boxes around a change is the one whose text comes and goes."""

from collections.abc import Sequence
from itertools import pairwise

from sitesift.document.dom import Element, lineage
from sitesift.document.parsed import ParsedPage
from sitesift.document.text import normalise
from sitesift.web.picker.scope_texts import text_in

_WHOLE_PAGE = ("html", "head", "body", "main")
_MIN_CHANGING_SHARE = 0.5  # Of a box's text.
_MAX_WATCHED_SHARE = 0.5
_MIN_ITEMS = 3


def boxes_around(element: Element) -> list[Element]:
    """The element, and each ancestor that holds more text than the one before."""
    by_length: dict[int, Element] = {}
    for each in lineage(element):
        if each.tag not in _WHOLE_PAGE:
            by_length.setdefault(len(text_in(each)), each)
    return list(by_length.values())


def changing_box(
    boxes: Sequence[Element], versions: Sequence[ParsedPage], *, came_or_went: bool, watched_length: int
) -> Element | None:
    """The narrowest that should hold the next change too, going by what differs between the versions.

    The first two versions are the compared ones.
    None for an item of a list that is too much to ignore: whichever item took its place would be hidden.
    """
    if not boxes:
        return None
    steady = _steady_texts(versions)
    best = boxes[0]
    for inner, outer in pairwise(boxes):
        if len(text_in(outer)) > _MAX_WATCHED_SHARE * watched_length or outer.select_one("h1") is not None:
            break
        changing, whole = _lengths(outer, steady)
        changing_within, _ = _lengths(inner, steady)
        item = next(each for each in lineage(inner) if each.parent == outer)
        if came_or_went and _is_a_new_item(item, steady):  # The next one will be another element.
            return outer
        if changing > changing_within and changing >= _MIN_CHANGING_SHARE * whole:
            best = outer
    items = (each for each in lineage(best) if _is_a_new_item(each, steady))
    return best if all(_rotates(item, versions[:2]) for item in items) else None


def _steady_texts(versions: Sequence[ParsedPage]) -> set[str]:
    return set.intersection(*({run.text for run in page.tree.text_runs} for page in versions))


def _rotates(item: Element, compared: Sequence[ParsedPage]) -> bool:
    """A teaser replaces the one before it, where a list's item pushes the others along."""
    steady, place = _steady_texts(compared), item.css_path()
    occupants = (page.dom.select_one(place) for page in compared)
    return all(each is not None and _is_mostly_new(each, steady) for each in occupants)


def _lengths(box: Element, steady: set[str]) -> tuple[int, int]:
    """Of its text that changes, and of all its text."""
    texts = list(map(normalise, box.stripped_strings))
    return sum(len(text) for text in texts if text not in steady), sum(map(len, texts))


def _is_a_new_item(element: Element, steady: set[str]) -> bool:
    like = [
        each
        for each in element.parent or ()
        if isinstance(each, Element)
        and (each.tag, each.attr("class")) == (element.tag, element.attr("class"))
    ]
    return len(like) >= _MIN_ITEMS and element.tag != "p" and _is_mostly_new(element, steady)


def _is_mostly_new(element: Element, steady: set[str]) -> bool:
    changing, whole = _lengths(element, steady)
    return changing > _MIN_CHANGING_SHARE * whole
