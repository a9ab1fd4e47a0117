"""A page's lists, read with no examples.

`series` finds the siblings that repeat, `ranking` orders them, and `completion` adds the items that differ
from the rest. `cells` splits an item into values, `columns` lines those up, and `fields` makes records.
`posts` knows what a thread has besides.
Feeds, JSON, XML and CSV say themselves what their items are, and are read by `data`.
"""

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.data import data_lists
from sitesift.extract.lists.discovery import find_lists
from sitesift.extract.lists.model import ItemList

__all__ = ["ItemList", "read_lists"]


def read_lists(page: ParsedPage) -> list[ItemList]:
    """The page's lists, best first. Only the first can be the main list, and many pages have none."""
    in_data = data_lists(page)
    return list(find_lists(page, page.tree) if in_data is None else in_data)
