"""Build a page's HTML tree by the WHATWG rules."""

import turbohtml

from sitesift.document.decoding import decode
from sitesift.model.pages import Page


def parse_html(page: Page) -> turbohtml.Document:
    return turbohtml.parse(decode(page), positions=False, allow_declarative_shadow_roots=False)
