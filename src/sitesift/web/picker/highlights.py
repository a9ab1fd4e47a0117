"""Where on a previewed page each choice of the Add screen is, and each list, as selectors for pick.js."""

from collections.abc import Iterable, Iterator
from typing import Any

from sitesift.document.dom import Element, parse_dom
from sitesift.document.main_content import main_content
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.page import ListItem
from sitesift.extract.lists.pointing import list_places
from sitesift.extract.page_kinds import PageKind, PageProfile
from sitesift.extract.products import find_price_node
from sitesift.model.pages import Page
from sitesift.render.pages import SELECTOR_ATTRIBUTE, pickable_dom

_MAX_MARKED_ITEMS = 1000


def highlights(profile: PageProfile) -> dict[str, Any]:
    if not profile.page.is_html:
        return {"choices": {}, "lists": []}
    listed, price = profile.default_list, profile.offer and find_price_node(profile.page)
    return {
        "choices": {
            PageKind.PRODUCT: _selectors([price] if price else []),
            PageKind.LIST: item_selectors(listed.members) if isinstance(listed, MarkupList) else [],
            PageKind.TEXT: _main_text(profile.page),
        },
        "lists": [
            {"container": container, "items": item_selectors(place.items)}
            for place in list_places(profile.lists)
            for container in _selectors([place.container])
        ],
    }


def item_selectors(items: list[ListItem]) -> list[str]:
    return _selectors(node for item in items[:_MAX_MARKED_ITEMS] for node in item.nodes)


def _selectors(nodes: Iterable[Node]) -> list[str]:
    return [node.element.css_path() for node in nodes if node.element is not None]


def _main_text(page: ParsedPage) -> list[str]:
    """The outermost elements that lose none of their text when the site's frame is taken out."""
    whole = ParsedPage(Page.of_markup(pickable_dom(page).html, page.page.address))
    kept = parse_dom(main_content(whole).markup()).select_one("body")
    before = {each.attr(SELECTOR_ATTRIBUTE): each for each in whole.dom.iter_elements()}

    def intact(element: Element) -> Iterator[str]:
        selector, text = element.attr(SELECTOR_ATTRIBUTE), element.to_text().split()
        if not (selector and text):
            return
        if text == before[selector].to_text().split():
            yield selector
        else:
            inner = [each for child in element if isinstance(child, Element) for each in intact(child)]
            yield from inner or [selector]

    return list(intact(kept)) if kept else []
