"""Parse HTML by the WHATWG rules. Other packages take the parser's types from here."""

import re

import turbohtml
from turbohtml import Document as Dom
from turbohtml import Element, Text, unescape
from turbohtml import Node as DomNode

from sitesift.document.limits import HTML_DEPTH, MAX_TOO_DEEP_ELEMENTS, too_deep
from sitesift.model.pages import Page

__all__ = [
    "Dom",
    "DomNode",
    "Element",
    "Text",
    "element_attributes",
    "lineage",
    "parse_dom",
    "parse_markup",
    "plain_text",
    "unescape",
]

# The parser puts nothing deeper than browsers do, so it stays quick and the excess collects at that level.
_TOO_DEEP = turbohtml.XPath(f"count({'/*' * HTML_DEPTH}) > {MAX_TOO_DEEP_ELEMENTS}")
# XHTML may close these in their start tag. Read as HTML, they would swallow the rest of the page.
_SELF_CLOSED = r"<(script|style|title|textarea|iframe)(\s[^<>]*)?/>"


def parse_markup(markup: str, page: Page) -> Dom:
    """The tree of `markup`, which is the text of `page` or a part of it."""
    if markup.startswith("<?xml") or "xhtml" in page.content_type or page.address.endswith(".xhtml"):
        markup = re.sub(_SELF_CLOSED, r"<\1\2></\1>", markup)
    tree = parse_dom(markup)
    if page.max_tags > MAX_TOO_DEEP_ELEMENTS and _TOO_DEEP(tree):
        raise too_deep(page, HTML_DEPTH)
    return tree


def parse_dom(markup: str) -> Dom:
    """With no limits, so only for markup that was made from a page within them."""
    return turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)


def element_attributes(element: Element) -> dict[str, str]:
    """As written: the parser's own mapping splits `class` into a list."""
    return {name: element.attr(name) or "" for name in element.attrs}


def plain_text(element: Element) -> str:
    """With no bullets before a list's items."""
    return element.to_text(turbohtml.PlainText(bullet=""))


def lineage(element: Element) -> list[Element]:
    """The element, its parent, and so on up to the root element."""
    return [element, *(node for node in element.ancestors if isinstance(node, Element))]
