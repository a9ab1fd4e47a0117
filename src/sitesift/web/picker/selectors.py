"""A selector for what no anchor can describe, such as a script or a frame."""

import re
from collections.abc import Iterator

from sitesift.document.dom import Dom, Element, lineage
from sitesift.document.html.regions import ASIDE_TAGS

# Build tools put digits, underscores and runs of capitals in the names that they change at every release.
_LASTING_NAME = re.compile(r"(?!css-|sc-|jsx-|is-|active$)[A-Za-z][a-z]+(?:(?:-{1,2}|__?|[A-Z])[a-z]+)*\d?")
_LANDMARKS = ASIDE_TAGS | {"html", "head", "body", "main", "article", "header", "table", "h1"}


def lasting_selector(element: Element, tree: Dom) -> str:
    """A selector of this element alone: by its id or class, or by its place under an element with one."""
    steps: list[str] = []
    for current in lineage(element):
        for name in _lasting_names(current):
            if len(tree.select(selector := " > ".join([name, *steps]))) == 1:
                return selector
        steps.insert(0, _step(current))
    return element.css_path()


def _lasting_names(element: Element) -> Iterator[str]:
    if not element.tag.replace("-", "").isalnum():
        return
    if _LASTING_NAME.fullmatch(element.attr("id") or ""):
        yield f"#{element.attr('id')}"
    yield from (f"{element.tag}.{name}" for name in _classes(element))
    if element.tag in _LANDMARKS:
        yield element.tag


def _classes(element: Element) -> list[str]:
    return list(filter(_LASTING_NAME.fullmatch, (element.attr("class") or "").split()))


def _step(element: Element) -> str:
    """What tells the element from its siblings."""
    siblings = [node for node in element.parent or () if isinstance(node, Element)]
    if not element.tag.replace("-", "").isalnum():
        return f":nth-child({siblings.index(element) + 1})"
    peers = [sibling for sibling in siblings if sibling.tag == element.tag]
    for name in _classes(element):
        if sum(peer.has_class(name) for peer in peers) == 1:
            return f"{element.tag}.{name}"
    return f"{element.tag}:nth-of-type({peers.index(element) + 1})" if len(peers) > 1 else element.tag
