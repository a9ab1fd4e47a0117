"""Read a page with no examples."""

from dataclasses import replace
from pathlib import Path

from sitesift.api.pages import as_page
from sitesift.document.limits import check_size
from sitesift.document.parsed import ParsedPage
from sitesift.extract.readings import Reading
from sitesift.model.urls import web_url


def read(page: str | bytes | Path, *, url: str | None = None) -> Reading:
    """A page's main content, its product and its list. A str or bytes is markup, and a Path is a file.

    >>> read("<nav><a href=/>Home</a></nav><h1>Steel kettle</h1><p>It holds two litres.").text
    'Steel kettle\\nIt holds two litres.'

    `url` is where the page came from. Links start from it, or else from the page's canonical link.
    """
    given = as_page(page)
    check_size(given)
    return Reading(ParsedPage(replace(given, address=web_url(url)) if url else given))
