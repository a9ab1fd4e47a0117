"""Which item of which list is it in? `read`, wrappers learned with no examples and `gather` all ask here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import PageTree
from sitesift.extract.lists.completion import complete
from sitesift.extract.lists.fields import records_of
from sitesift.extract.lists.headings import list_heading
from sitesift.extract.lists.main_list import is_main_list
from sitesift.extract.lists.model import ItemList
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features, ranked
from sitesift.extract.lists.series import Series, find_series
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.titles import targets_of, titles_of
from sitesift.extract.lists.weights import ItemWeights, RankingWeights
from sitesift.extract.lists.zones import Zone
from sitesift.model.changes import Record
from sitesift.scoring import weighted_sum


class MarkupList(ItemList):
    """A list of an HTML page."""

    def __init__(self, page: ListPage, series: Series, features: Features, main: "MarkupList | None") -> None:
        """`main` is the page's main list, if that is another."""
        self.page, self.series, self.features, self._main = page, series, features, main

    @cached_property
    def members(self) -> list[ListItem]:
        """Where each item stands: those of the series, and those that differ from them."""
        taken = _text_runs(self._main.members) if self._main else set()
        found = [item for item in complete(self.page, self.series, self.features) if item.start not in taken]
        return found if len(found) > 1 else self.series.items

    def part_around(self, position: int) -> "MarkupList":
        """Just the items of the container that has this text run, as one of several like tables."""
        for group in self.series.groups if self.series.groups[1:] else ():
            if group[1:] and group[0].start <= position < group[-1].end:
                part = MarkupList(
                    self.page, replace(self.series, groups=[group], items=group), self.features, self._main
                )
                part.members = group
                return part
        return self

    @cached_property
    def heading(self) -> str | None:
        heading = list_heading(self.page, self.members, is_main=self.is_main)
        return None if self._main and heading == self._main.heading else heading

    @cached_property
    def items(self) -> list[Record]:
        return records_of(self._sheet)

    @cached_property
    def targets(self) -> list[str]:
        """Where each item leads, as the page spells it. Empty for an item with no link of its own."""
        return targets_of(self._sheet, titles_of(self._sheet))

    @cached_property
    def _sheet(self) -> CellSheet:
        return CellSheet(self.page, self.members)


def find_lists(source: ParsedPage, tree: PageTree, *, thorough: bool = False) -> Iterator[MarkupList]:
    """The lists in one of a page's trees, the best first. The parts of a list's items are no further list.

    A `thorough` search takes in the site's frame and pictures without text, and gives even unlikely lists.
    """
    page, main = ListPage(source, tree), None
    taken: set[int] = set()
    given: list[Series] = []
    for series, features in ranked(page, find_series(page, thorough=thorough)):
        if taken and not thorough and not _is_further_list(series, features):
            continue
        inside = sum(not taken.isdisjoint(range(item.start, item.end)) for item in series.items)
        if 2 * inside >= len(series.items) or (taken and not thorough and _is_copy(page, series, given)):
            continue
        found = MarkupList(page, series, features, main)
        if not (taken or thorough or page.is_data) and is_main_list(page, series, features):
            main, found.is_main = found, True
        yield found
        given.append(series)
        taken |= _text_runs(found.members if found.is_main else series.items)


def _is_further_list(series: Series, features: Features) -> bool:
    """Whether it is worth showing after the first. A page's sections, paragraphs and filters are not."""
    if features["table"]:
        return True
    if features["pair"] or features["paragraphs"] or series.zones & (Zone.FORM | Zone.MENU):
        return False
    has_values = max(features[name] for name in ("links", "prices", "dates", "images")) > 0.5
    is_regular = features["regular"] >= ItemWeights.min_further_regularity
    is_likely = weighted_sum(RankingWeights, features) >= ItemWeights.min_further_list
    return is_regular and is_likely and (has_values or not series.zones & Zone.APART)


def _is_copy(page: ListPage, series: Series, given: list[Series]) -> bool:
    """Whether it is an earlier list again, in another view: about as long, and leading to the same pages."""
    for earlier in given:
        if len(series.items) >= ItemWeights.min_copy_share * len(earlier.items):
            known = {target for item in earlier.items for target in page.targets(item)}
            again = sum(not known.isdisjoint(page.targets(item)[:1]) for item in series.items)
            if again >= ItemWeights.min_copy_share * len(series.items):
                return True
    return False


def _text_runs(items: list[ListItem]) -> set[int]:
    return {index for item in items for index in range(item.start, item.end)}
