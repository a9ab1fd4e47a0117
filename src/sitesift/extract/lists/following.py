"""Choose the list that a watch follows, and find it again in later versions of the page."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import Self

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.extract.lists import iter_lists
from sitesift.extract.lists.data import DataList
from sitesift.extract.lists.discovery import MarkupList, find_lists
from sitesift.extract.lists.lone_items import is_whole_item, lone_items
from sitesift.extract.lists.model import ItemList
from sitesift.extract.lists.narrowing import SELECTED
from sitesift.extract.lists.page import ListItem, ListPage, container_of
from sitesift.extract.lists.ranking import ranked
from sitesift.extract.lists.series import Series, find_series
from sitesift.extract.lists.stories import StoryList, with_stories
from sitesift.extract.lists.weights import FollowingWeights, ItemWeights, RankingWeights
from sitesift.extract.lists.zones import Zone
from sitesift.model.changes import Record
from sitesift.model.options import Scope
from sitesift.scoring import weighted_sum

_MAX_PARTS = 12  # Of a home page. A series in more containers is one list, or the parts of many items.
_MAX_REMNANT = 2  # Items. More make a series.


class ListChooser:
    """The lists of one version of a page. The user may have given a `number`, or have selected a part."""

    def __init__(self, source: ParsedPage, number: int = 0, *, scope: Scope | None = None) -> None:
        """`scope` is what the page was narrowed to."""
        self._source, self._number = source, number
        self._is_selected = bool(scope and scope.selects and not number)
        self._is_region = bool(scope and scope.regions and not (scope.select or number))
        self._further = iter_lists(source)
        self._first = first = next(self._further, None)
        self._main = first if first and first.is_main and not _is_mixture(first) else None

    def choose(self) -> ItemList | None:
        """The list with the number, or else the main one, or else the likeliest to get new items."""
        if self._number:
            return self.lists[self._number - 1] if self._number <= len(self.lists) else None
        if self._is_region and self._source.is_html and len(self._parts) == 1:
            return self._of_region(self._parts[0])
        if self._main or not self._source.is_html:
            return self._first
        if self._is_selected:
            return self._selected()
        if best := max(filter(_may_get_items, self._boxes), key=_promise, default=None):
            return self._whole(best)
        if self._first and self._first.is_main:
            return self._first
        return _LoneItems.of(self.page, nodes) if (nodes := lone_items(self.page)) else None

    def find_again(self, marks: Mapping[str, str], is_known: Callable[[Record], bool]) -> ItemList | None:
        """The list that had these `marks_of`, by its place, its heading and the items that it still has."""
        if self._is_selected:  # A lone item may hold a list of its own, such as its tags.
            found = next(iter(self._remnant(marks) if self._source.is_html else ()), None) or self.choose()
            return None if self._is_region and marks.get("linked") and _is_a_placeholder(found) else found
        if marks.get("lone") and (chosen := self.choose()):  # They may have been no part of the list to come.
            return chosen
        found = self._likest(marks, is_known)
        if found and self._source.is_html and is_stranger(found, marks, is_known):
            # As a list dwindles, a filter or a menu may become the main one, under the page's heading.
            return next(iter(self._remnant(marks)), found)
        return found

    def _likest(self, marks: Mapping[str, str], is_known: Callable[[Record], bool]) -> ItemList | None:
        likeness = cache(partial(_likeness, marks, is_known))
        if self._main and likeness(self._main) >= FollowingWeights.sure_likeness:
            return self._main
        others = (*self._boxes, *self._remnant(marks)) if self._source.is_html else ()
        best = max((*self.lists, *others), key=likeness, default=None)
        return self._whole(best) if best and likeness(best) >= FollowingWeights.min_likeness else None

    def _whole(self, found: ItemList) -> ItemList:
        """Unless the user chose it, a list has the page's other stories, as a main list does."""
        if self._number or found.is_main or not (isinstance(found, MarkupList) and found.features):
            return found
        return with_stories(found)

    @cached_property
    def lists(self) -> list[ItemList]:
        """As `read --lists` numbers them."""
        return [self._first, *self._further] if self._first else []

    @cached_property
    def page(self) -> ListPage:
        first = self._first
        return first.page if isinstance(first, MarkupList) else ListPage(self._source, self._source.tree)

    @cached_property
    def _boxes(self) -> list[MarkupList]:
        """The lists of a page of many parts, where unlike boxes share the classes of one grid."""
        whole = find_series(self.page)
        split = (each for each in whole if 1 < len(each.groups) <= _MAX_PARTS)
        parts = [replace(each, groups=[group], items=group) for each in split for group in each.groups]
        return [
            MarkupList(self.page, *each, None)
            for found in (whole, parts)
            for each in ranked(self.page, found)
        ]

    @cached_property
    def _parts(self) -> list[Node]:
        return [node for node in self.page.tree.select(f"[{SELECTED}]:not([{SELECTED}] *)") if node.has_text]

    def _selected(self) -> ItemList | None:
        """Any list in the selected part will do. Failing that, each selected element is an item."""
        inner = self._first or next(find_lists(self._source, self._source.tree, thorough=True), None)
        is_list = isinstance(inner, MarkupList) and (
            inner.features["links"] > 0.5 or inner.features["regular"] >= ItemWeights.min_further_regularity
        )
        return inner if is_list or not self._parts else _GivenItems.of(self.page, self._parts)

    def _of_region(self, region: Node) -> ItemList:
        """A region was picked as a list, so it is no item, and a list in one of its items is not meant."""
        found = [*self.lists, *find_lists(self._source, self._source.tree, thorough=True)]
        inner = [each for each in found if isinstance(each, MarkupList)]
        own = (each for each in inner if container_of(each.members).size == region.size)
        # A redesign may have put the list in a box, beside a heading.
        boxed = (each for each in inner if 2 * container_of(each.members).size > region.size)
        children = [child for child in region.children if child.has_text]
        return next(chain(own, boxed), None) or _GivenItems.of(self.page, children or [region])

    def _remnant(self, marks: Mapping[str, str]) -> list[MarkupList]:
        """What stands where the items did. One item alone is no series, and is found no other way."""
        nodes = self.page.tree.at(marks.get("path", ""))
        if self._is_region and sum(node.has_text for node in nodes) > _MAX_REMNANT:
            return []  # Its items need not be alike.
        alike = (node for node in nodes if _class_path(node) == marks.get("classes", ""))
        nodes = [node for node in alike if is_whole_item(self.page, node)]
        linked = [node for node in nodes if not marks.get("linked") or self.page.targets(ListItem.of(node))]
        return [_GivenItems.of(self.page, linked)] if 0 < len(linked) <= _MAX_REMNANT else []


class _GivenItems(MarkupList):
    """Elements that are taken for items, though they were not found as a series."""

    @classmethod
    def of(cls, page: ListPage, nodes: list[Node]) -> Self:
        items = list(map(ListItem.of, nodes))
        found = cls(page, Series(nodes[0].tag, "", 0, [items], items), {}, None)
        found.members = items
        return found


class _LoneItems(_GivenItems):
    """Those of a page that has had no list yet."""


def marks_of(found: ItemList) -> dict[str, str]:
    """What `ListChooser.find_again` goes by."""
    marks = {"main": "yes" * found.is_main, "heading": found.heading or "", "count": str(len(found.items))}
    if isinstance(found, MarkupList):
        item = found.series.items[len(found.series.items) // 2]
        marks |= {
            "path": item.head.path,
            "classes": _class_path(item.head),
            "linked": "yes" * bool(found.page.targets(item)),
            "lone": "yes" * isinstance(found, _LoneItems),
        }
    return {name: mark for name, mark in marks.items() if mark}


def is_stranger(found: ItemList, marks: Mapping[str, str], is_known: Callable[[Record], bool]) -> bool:
    """Whether it has no known item, and is placed, built or headed otherwise than the list with the marks."""
    if not marks or any(map(is_known, found.items)):
        return False
    own = marks_of(found)
    return any(own.get(name) != marks.get(name) for name in ("path", "classes", "heading"))


def _class_path(node: Node) -> str:
    """The first class of an item and of its container."""
    return " ".join(next(iter(each.classes), "") for each in (node.parent or node, node)).strip()


def _likeness(marks: Mapping[str, str], is_known: Callable[[Record], bool], found: ItemList) -> float:
    """The share of known items is of the longer list, since a box of the most read has only known ones."""
    own = marks_of(found)
    same = {
        name: float(name in own and own[name] == marks.get(name))
        for name in ("main", "heading", "path", "classes")
    }
    known = sum(map(is_known, found.items)) / max(len(found.items), int(marks.get("count", 1)), 1)
    is_only_one = isinstance(found, DataList) and found.is_main and "path" not in marks
    return weighted_sum(FollowingWeights, same | {"known": known}) + is_only_one


def _is_a_placeholder(found: ItemList | None) -> bool:
    """Such as "No vacancies just now", where links were."""
    return isinstance(found, _GivenItems) and len(found.members) == 1 and not any(found.targets)


def _is_mixture(found: ItemList) -> bool:
    """Whether its few items are the unlike parts of a home page, or the cards of several of those."""
    if not isinstance(found, MarkupList) or isinstance(found, StoryList):
        return False
    said, series = found.features, found.series
    is_unlike = said["regular"] < FollowingWeights.min_regularity and len(series.items) <= _MAX_PARTS
    return is_unlike and (len(series.groups) > 1 or said["many_links"] > FollowingWeights.max_links)


def _may_get_items(found: MarkupList) -> bool:
    """Not what stands beside an article, nor its paragraphs, nor the sections of a page."""
    said = found.features
    if found.series.zones & (Zone.APART | Zone.FORM) or said["other_items"] or said["paragraphs"]:
        return False
    has_values = said["table"] or max(said["links"], said["prices"], said["dates"]) > 0.5
    is_card = said["headings"] > 0.5 and not said["siblings"] and said["long"] <= FollowingWeights.max_card
    is_of_items = not said["pair"] and (
        found.series.tag == "li" or said["named"] or said["articles"] or is_card
    )
    return bool(has_values or is_of_items) and said["regular"] >= FollowingWeights.min_regularity


def _promise(found: MarkupList) -> float:
    return weighted_sum(RankingWeights, found.features) + FollowingWeights.dated * found.features["dates"]
