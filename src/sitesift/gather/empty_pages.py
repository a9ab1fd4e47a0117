"""Tell an index that has run out of items from another page that was sent in its place."""

import re
from enum import StrEnum
from typing import NamedTuple, Self

from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.errors import PageError
from sitesift.extract.readings import Reading
from sitesift.model.options import Scope
from sitesift.noise.soft_errors import OVERRULE, soft_error


class Ending(StrEnum):
    """What a "next" link that brought no items led to. Each is how some sites end a list, and others fail."""

    EMPTY = "empty"  # The index, with no items.
    GAP = "gap"  # A page with no items, before one that has some.
    REPEAT = "repeat"  # An earlier page again.
    OTHER = "other"  # A page with another heading than the index.
    GONE = "gone"  # HTTP 404 or 410.


class DeadEnd(NamedTuple):
    url: str
    ending: Ending


class NoItemsError(PageError):
    """An index page came, and brought no items of its own."""

    @classmethod
    def of(cls, ending: Ending) -> Self:
        reasons = {
            Ending.REPEAT: "it repeats an earlier page",
            Ending.OTHER: "another page came in its place",
        }
        return cls(reasons.get(ending, "it lists no items"))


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
