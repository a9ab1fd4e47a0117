"""A page's lists, read with no examples.

`series` finds the siblings that repeat, `ranking` orders them, and `completion` adds the items that differ
from the rest. `cells` splits an item into values, `columns` lines those up, and `fields` makes records.
`posts` knows what a thread has besides, and `stories` what a front page has.
`following` keeps a watch to one list, within the part of the page that `narrowing` leaves.
Feeds, JSON, XML and CSV say themselves what their items are, and are read by `data`.
"""

from collections.abc import Iterator

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.data import data_lists
from sitesift.extract.lists.discovery import find_lists
from sitesift.extract.lists.model import ItemList
from sitesift.extract.lists.stories import with_stories

__all__ = ["ItemList", "iter_lists", "read_lists"]


def read_lists(page: ParsedPage) -> list[ItemList]:
    """The page's lists, best first. Only the first can be the main list, and many pages have none."""
    return list(iter_lists(page))


def iter_lists(page: ParsedPage) -> Iterator[ItemList]:
    """As `read_lists`, with each found only when it is asked for."""
    if (in_data := data_lists(page)) is not None:
        yield from in_data
        return
    for found in find_lists(page, page.tree):
        yield with_stories(found) if found.is_main else found
