"""Build a page's HTML tree by the WHATWG rules."""

import turbohtml

from sitesift.document.decoding import decode
from sitesift.document.limits import HTML_DEPTH, MOST_TOO_DEEP_ELEMENTS, check_size, too_deep
from sitesift.model.pages import Page

# The parser puts nothing deeper than browsers do, so it stays quick and the excess collects at that level.
_TOO_DEEP = turbohtml.XPath(f"count({'/*' * HTML_DEPTH}) > {MOST_TOO_DEEP_ELEMENTS}")


def parse_html(page: Page) -> turbohtml.Document:
    check_size(page)
    return parse_markup(decode(page), page)


def parse_markup(markup: str, page: Page) -> turbohtml.Document:
    """The tree of `markup`, which is the text of `page` or a part of it."""
    tree = turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)
    if markup.count("<") > MOST_TOO_DEEP_ELEMENTS and _TOO_DEEP(tree):
        raise too_deep(page, HTML_DEPTH)
    return tree
