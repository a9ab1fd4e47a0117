"""All that a person would call a list on a page, however small, and the element that holds each."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.tree import Node
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.entries import has_entries
from sitesift.extract.lists.following import ListChooser
from sitesift.extract.lists.page import ListItem, ListPage, container_of
from sitesift.extract.lists.series import find_series
from sitesift.lexicon.values import is_price

_MAX_ITEM_LENGTH = 800  # Characters. What is longer is a section.
_MAX_ITEM_LINKS = 5  # What has more is a list itself.
_MAX_UNEVENNESS = 8  # The longest item over the usual one. A layout has one part that dwarfs the others.
_MIN_UNMARKED_ITEMS = 3  # Two blocks that look alike may be two columns.
_MIN_FACT_COLUMNS = 3  # A table of two has labels and their values.


class ListPlace(NamedTuple):
    container: Node
    items: list[ListItem]


def list_places(chooser: ListChooser) -> list[ListPlace]:
    """Of the lists around a point, the first is meant: a list of cards, and not one card's tags."""
    page, places = chooser.page, dict[Node, ListPlace]()
    for items in _candidates(chooser):
        place = ListPlace(container_of(items), items)
        is_within_line = place.container.is_inline or place.container.tag in {"p", "tr", *HEADINGS}
        if not (is_within_line or page.tree.is_hidden(place.container)):
            places.setdefault(place.container, place)
    return list(places.values())


def _candidates(chooser: ListChooser) -> Iterator[list[ListItem]]:
    page = chooser.page
    for found in (chooser.choose(), *chooser.lists):
        if isinstance(found, MarkupList) and (_is_sure(found) or _are_items(page, found.members)):
            yield found.members
    groups = [group for series in find_series(page, thorough=True) for group in series.groups]
    groups.sort(key=lambda group: group[0].start - group[-1].end)
    yield from (group for group in groups if _are_items(page, group))


def _is_sure(found: MarkupList) -> bool:
    return found.is_main and has_entries(found)


def _are_items(page: ListPage, items: list[ListItem]) -> bool:
    """Not the paragraphs or sections of a text, nor the columns of a layout."""
    title, head = page.title, items[0].head
    lengths, links = list(map(page.length, items)), [set(page.targets(item)) for item in items]
    holds_title = title and any(item.start <= title.start < item.end for item in items)
    if (
        holds_title
        or not 0 < median(lengths) <= _MAX_ITEM_LENGTH
        or median(map(len, links)) > _MAX_ITEM_LINKS
    ):
        return False
    if head.tag in ("li", "article"):
        return True
    if max(lengths) > _MAX_UNEVENNESS * median(lengths):
        return False
    leads = {targets[0] for item in items if (targets := page.targets(item))}
    is_linked = len(items) >= _MIN_UNMARKED_ITEMS and 3 * len(leads) > 2 * len(items)
    if head.tag == "tr":
        return is_linked or len(head.children) >= _MIN_FACT_COLUMNS
    if head.tag == "p" or head.tag in HEADINGS:  # Those of a text have links too, but only here and there.
        return is_linked and len(leads) == len(items)
    return is_linked or (len(items) >= _MIN_UNMARKED_ITEMS and _are_priced(page, items))


def _are_priced(page: ListPage, items: list[ListItem]) -> bool:
    """As the dishes of a menu are."""
    return all(
        item.end - item.start > 1 and any(map(is_price, page.texts[item.start : item.end])) for item in items
    )
