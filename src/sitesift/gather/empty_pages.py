"""Tell an index that has run out of items from another page that was sent in its place."""

import re

from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.errors import PageError
from sitesift.extract.readings import Reading
from sitesift.model.options import Scope
from sitesift.noise.soft_errors import OVERRULE, soft_error


def is_empty_index(url: str, page: ParsedPage, first: ParsedPage) -> bool:
    """Whether a page with no items has the heading of the `first`. PageError if it is an error page."""
    document = read_parsed(page, Scope())
    if reason := soft_error(document, None, requested_url=url, browser=False):
        raise PageError(reason.removesuffix(f". {OVERRULE}"))
    heading = _heading(first)
    return bool(heading) and _heading(page).startswith(heading)


def _heading(page: ParsedPage) -> str:
    """Up to any number, as in "Kettles, page 2 of 9"."""
    return re.split(r"\d", Reading(page).title or "")[0]
