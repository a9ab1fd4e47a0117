"""Read a page's refresh: https://html.spec.whatwg.org/#attr-meta-http-equiv-refresh"""

import re
from dataclasses import replace
from html import escape
from typing import NamedTuple

from sitesift.document.dom import Dom, parse_dom
from sitesift.document.links import absolute_url, base_of
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page

# Seconds. After longer, the page was meant to be read. Editors put slow <meta> tags on pages with content.
MAX_META_DELAY = 1
MAX_HEADER_DELAY = 5
_SEARCHED_BYTES = 32_768  # The tag belongs in the head, and every fetch pays for this search.
# Begins with a literal, which makes the search four times as quick as one for all of "http-equiv".
_META_REFRESH = re.compile(rb"-(?i:equiv\s*+=\s*+[\"']?refresh)")


class Refresh(NamedTuple):
    seconds: float
    url: str


def quick_refresh(page: Page, header: str | None) -> Refresh | None:
    """The `Refresh` header or <meta> tag that soon sends a reader on to an http(s) URL, if there is one."""
    if header:  # It has the tag's syntax.
        tag = parse_dom(f'<meta http-equiv=refresh content="{escape(header)}">')
        if refresh := _refresh_in(tag, page.address, MAX_HEADER_DELAY):
            return refresh
    if not _META_REFRESH.search(page.body, 0, _SEARCHED_BYTES):
        return None
    # Cut after a tag, and so within no character.
    start = ParsedPage(replace(page, body=page.body[: page.body.rfind(b">", 0, _SEARCHED_BYTES) + 1]))
    if next(start.likely_formats()) != "html":
        return None
    return _refresh_in(parse_dom(start.text), page.address, MAX_META_DELAY)


def _refresh_in(dom: Dom, address: str, max_delay: float) -> Refresh | None:
    try:
        found = dom.meta_refresh("")  # Given the address, it would overlook a <base>.
    except ValueError:
        return None
    url = absolute_url(base_of(dom, address), found[1]) if found and found[0] <= max_delay else None
    return Refresh(found[0], url) if found and url else None
