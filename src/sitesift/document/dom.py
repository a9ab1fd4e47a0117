"""Build a page's HTML tree by the WHATWG rules."""

import re

import turbohtml

from sitesift.document.decoding import decode
from sitesift.document.limits import HTML_DEPTH, MAX_TOO_DEEP_ELEMENTS, check_size, too_deep
from sitesift.model.pages import Page

# The parser puts nothing deeper than browsers do, so it stays quick and the excess collects at that level.
_TOO_DEEP = turbohtml.XPath(f"count({'/*' * HTML_DEPTH}) > {MAX_TOO_DEEP_ELEMENTS}")
# XHTML may close these in their start tag. Read as HTML, they would swallow the rest of the page.
_SELF_CLOSED = r"<(script|style|title|textarea|iframe)(\s[^<>]*)?/>"


def parse_html(page: Page) -> turbohtml.Document:
    check_size(page)
    return parse_markup(decode(page), page)


def parse_markup(markup: str, page: Page) -> turbohtml.Document:
    """The tree of `markup`, which is the text of `page` or a part of it."""
    if markup.startswith("<?xml") or "xhtml" in page.content_type or page.address.endswith(".xhtml"):
        markup = re.sub(_SELF_CLOSED, r"<\1\2></\1>", markup)
    tree = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    if markup.count("<") > MAX_TOO_DEEP_ELEMENTS and _TOO_DEEP(tree):
        raise too_deep(page, HTML_DEPTH)
    return tree
