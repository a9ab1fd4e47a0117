"""Turn the parts of a page that were pointed at into the options of a watch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sitesift.document.anchors import anchor_of, label_of
from sitesift.document.dom import Element
from sitesift.errors import InputError
from sitesift.extract.lists import ItemList
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.entries import has_entries
from sitesift.extract.lists.following import ListChooser
from sitesift.extract.lists.headings import list_heading
from sitesift.extract.lists.narrowing import SELECTED, narrowed
from sitesift.extract.lists.page import ListItem, ListPage, container_of
from sitesift.extract.page_kinds import PageProfile
from sitesift.model.options import Scope
from sitesift.web.picker.highlights import item_selectors
from sitesift.web.picker.picking import element_at

MAX_PICKED_REGIONS = 30


@dataclass(frozen=True, slots=True)
class Region:
    """A part of the page that someone pointed at."""

    selector: str  # It holds for this copy of the page alone, and is never stored.
    label: str
    listed: ItemList | None = None  # What a watch of its items would follow.
    heading: str | None = None
    item_selectors: Sequence[str] = ()  # Of those items, to highlight.

    @property
    def suits_items(self) -> bool:
        """Clauses and figures are edited in place, which a watch of items would not tell of."""
        return self.listed is not None and has_entries(self.listed)


def pick_region(profile: PageProfile, selector: str, *, is_list: bool) -> Region:
    element = _element(profile, selector)
    anchor = anchor_of(element, profile.page.dom)
    if not is_list:
        return Region(selector, label_of(anchor))
    if _holds_default_list(profile, element) and isinstance(listed := profile.default_list, MarkupList):
        return Region(selector, label_of(anchor), listed, listed.heading, item_selectors(listed.members))
    scope = Scope(regions=(anchor,))
    found = ListChooser(narrowed(profile.page, scope), scope=scope).choose()
    if not (isinstance(found, MarkupList) and (items := _on_page(found, element, profile.lists.page))):
        return Region(selector, label_of(anchor))
    heading = list_heading(profile.lists.page, items, is_main=False)
    return Region(selector, label_of(anchor), found, heading, item_selectors(items))


def _on_page(found: MarkupList, region: Element, page: ListPage) -> list[ListItem]:
    """Where on the whole page those items are that were found in a copy of the region alone."""
    copy = found.page.source.dom.select_one(f"[{SELECTED}]")
    pairs = zip(copy.iter_elements(), region.iter_elements(), strict=False) if copy else ()
    kept = {node.element: node for node in page.tree.nodes}
    nodes = {copied: kept[original] for copied, original in pairs if original in kept}
    items = ([nodes[node.element] for node in item.nodes if node.element in nodes] for item in found.members)
    return [ListItem.of(*item) for item in items if item]


def region_options(profile: PageProfile, selectors: Sequence[str], *, of_items: bool) -> dict[str, Any]:
    """The options that watch the text of these regions, or the items of one."""
    if len(selectors) > MAX_PICKED_REGIONS:
        raise InputError(f"{len(selectors)} regions are picked: the limit is {MAX_PICKED_REGIONS}")
    if of_items and len(selectors) > 1:
        raise InputError("a watch follows the items of one list: watch the other regions separately")
    elements = [_element(profile, selector) for selector in dict.fromkeys(selectors)]
    if of_items and _holds_default_list(profile, elements[0]):
        return {"items": True}  # It is found again by its items, wherever it moves.
    anchors = [anchor_of(element, profile.page.dom) for element in elements]
    return {"regions": anchors} | ({"items": True} if of_items else {})


def _element(profile: PageProfile, selector: str) -> Element:
    if not (profile.page.is_html and selector and (element := element_at(profile.page.dom, selector))):
        raise InputError("that is no part of the page: click another")
    return element


def _holds_default_list(profile: PageProfile, element: Element) -> bool:
    found = profile.default_list
    return isinstance(found, MarkupList) and container_of(found.members).element == element
