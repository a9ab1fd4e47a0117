"""A page with nothing left but the part that a watch selects, in which to look for lists."""

import json
from contextlib import suppress
from copy import copy
from functools import reduce
from operator import getitem
from typing import Any

from sitesift.document.dom import Element
from sitesift.document.formats.json import load
from sitesift.document.html.scope import parts_of
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.selectors import is_json_path, json_locations
from sitesift.model.options import Scope
from sitesift.model.pages import Page

SELECTED = "data-sitesift-part"  # The attribute of each element that was selected.
_KEPT_BESIDE = ("head", "style", "thead", "caption")


def narrowed(page: ParsedPage, scope: Scope) -> ParsedPage:
    """Selectors narrow HTML and JSON, the data in a page's scripts included. Other formats stay whole."""
    if any(map(is_json_path, scope.select)):
        data = json.dumps(_selected_data(page, scope), default=str).encode()
        return ParsedPage(Page(data, page.page.address, "application/json"))
    if not (page.is_html and scope.names_parts):
        return page
    dom = copy(page.dom)
    selected, ignored = (
        [node for node in nodes if isinstance(node, Element)] for nodes in parts_of(dom, scope)
    )
    if not (scope.selects or ignored):
        return page
    if scope.selects and dom.root:
        _keep_only(dom.root, selected)
    for element in ignored:
        element.extract()
    markup = dom.serialize().encode(errors="replace")
    return ParsedPage(Page(markup, page.page.address, "text/html", "utf-8"))


def _keep_only(root: Element, selected: list[Element]) -> None:
    """What is around them stays too, since a row means nothing without its table and its headers."""
    for element in selected:
        element.attrs[SELECTED] = ""
    around = {above for element in selected for above in element.ancestors} - set(selected)
    waiting = [] if root in selected else [root]
    while waiting:
        for child in list(waiting.pop()):
            if child in around and isinstance(child, Element):
                waiting.append(child)
            elif not (isinstance(child, Element) and _is_kept(child)):
                child.extract()


def _is_kept(element: Element) -> bool:
    is_header_row = element.tag == "tr" and not element.select_one("td")
    return element.attr(SELECTED) is not None or element.tag in _KEPT_BESIDE or is_header_row


def _selected_data(page: ParsedPage, scope: Scope) -> Any:
    found: list[Any] = []
    scripts = [(each.name, each.json) for each in page.script_data]
    for name, text in scripts or [("", page.text)]:
        with suppress(MalformedError, RecursionError):
            data = load(text)
            roots: list[Any] = [data, {name: data}] if name else [data]  # A path may start at the name.
            for root in roots:
                if locations := list(json_locations(root, scope.select)):
                    found += [reduce(getitem, location, root) for location in locations]
                    break
    return found[0] if len(found) == 1 and isinstance(found[0], list) else found
