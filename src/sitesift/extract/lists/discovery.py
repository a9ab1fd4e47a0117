"""Which item of which list is it in? `read`, wrappers learned with no examples and `gather` all ask here."""

from collections.abc import Iterator
from functools import cached_property

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import PageTree
from sitesift.extract.lists.completion import complete
from sitesift.extract.lists.fields import records_of
from sitesift.extract.lists.headings import list_heading
from sitesift.extract.lists.main_list import is_main_list
from sitesift.extract.lists.model import ItemList
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features, ranked, weighted_sum
from sitesift.extract.lists.series import Series, find_series
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.titles import targets_of, titles_of
from sitesift.extract.lists.weights import ItemWeights, RankingWeights
from sitesift.model.changes import Record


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

    @cached_property
    def heading(self) -> str | None:
        return list_heading(self.page, self.members, is_main=self.is_main)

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
    for series, features in ranked(page, find_series(page, thorough=thorough)):
        is_unlikely = weighted_sum(RankingWeights, features) < ItemWeights.min_further_list
        if taken and is_unlikely and not thorough:
            return
        if 2 * sum(not taken.isdisjoint(range(item.start, item.end)) for item in series.items) < len(
            series.items
        ):
            found = MarkupList(page, series, features, main)
            if not (taken or thorough or page.is_data) and is_main_list(page, series, features):
                main, found.is_main = found, True
            yield found
            taken |= _text_runs(found.members if found.is_main else series.items)


def _text_runs(items: list[ListItem]) -> set[int]:
    return {index for item in items for index in range(item.start, item.end)}
