"""Where a page is on the web, even if it was saved as a file, and so where its references lead."""

from sitesift.document.links import absolute_url, base_of
from sitesift.document.parsed import ParsedPage
from sitesift.model.urls import without_credentials


def page_url(page: ParsedPage) -> str:
    """The address that it came from; for a file, the one that it says it has, if any."""
    if page.page.address.startswith(("http://", "https://")):
        return without_credentials(page.page.address)
    return page.embedded.canonical_url if page.is_html else ""


def base_url(page: ParsedPage) -> str:
    """What its relative links start from. It is empty for a file that does not say."""
    return base_of(page.dom, page_url(page))


def resolved_url(page: ParsedPage, reference: str) -> str | None:
    """The absolute http(s) URL that a reference in the page means."""
    if not reference:
        return None
    url = page_url(page) or "https:"
    return absolute_url(base_of(page.dom, url) if page.is_html else url, reference)
