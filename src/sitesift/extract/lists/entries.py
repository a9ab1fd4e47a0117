"""Tell a list of entries, which come and go, from a text or a table that is only laid out as a list."""

from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.model import ItemList

_MAX_LINK_LENGTH = 1.1  # As the feature `long` has it: about 240 characters.


def has_entries(found: ItemList) -> bool:
    """Entries lead somewhere or have prices, unlike the clauses of a contract or the rows of statistics."""

    def have(column: str) -> bool:
        return 2 * sum(bool(item.get(column)) for item in found.items) > len(found.items)

    if not (isinstance(found, MarkupList) and found.features):
        return have("url") or have("price")
    said = found.features
    is_card = max(said["headlines"], said["images"], said["dates"], said["posts"]) > 0.5
    is_short = said["long"] < _MAX_LINK_LENGTH
    return have("price") or bool(said["posts"]) or (have("url") and (is_card or is_short))
