"""A page's lists, read with no examples.

`series` finds the siblings that repeat, `ranking` orders them, and `completion` adds the items that differ
from the rest. `cells` splits an item into values, `columns` lines those up, and `fields` names them.
Feeds, JSON, XML and CSV say themselves what their items are, and are read by `data`.
"""

from collections.abc import Callable
from functools import cached_property, partial

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.data import data_lists
from sitesift.extract.lists.discovery import ListDiscovery
from sitesift.extract.lists.fields import read_items
from sitesift.model.changes import Record


class ItemList:
    """One list of a page."""

    def __init__(self, heading: str | None, is_main: bool, read: Callable[[], list[Record]]) -> None:
        self.heading = heading  # What a person would call it.
        self.is_main = is_main  # Whether it is what the page is for.
        self._read = read

    @cached_property
    def items(self) -> list[Record]:
        """All have the same keys: `title`, `url`, `price` and `date` where the list has them, then others."""
        return self._read()


def read_lists(page: ParsedPage) -> list[ItemList]:
    """The page's lists, best first. Only the first can be the main list, and many pages have none."""
    if (in_data := data_lists(page)) is not None:
        return [ItemList(each.heading, each.is_main, each.read) for each in in_data]
    discovery = ListDiscovery(page)
    return [
        ItemList(discovery.heading(found), found.is_main, partial(read_items, discovery.page, found.items))
        for found in discovery.lists()
    ]
