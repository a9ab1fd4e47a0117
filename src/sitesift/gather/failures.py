"""The pages that a gathering could not read, and what that means for its table."""

from collections.abc import Sized
from typing import NamedTuple

from sitesift.errors import FetchError, SitesiftError
from sitesift.render.summary import counted


class PageFailure(NamedTuple):
    url: str
    error: SitesiftError


def is_transient(error: SitesiftError) -> bool:
    return isinstance(error, FetchError) and (
        error.status is None or error.status in (408, 429) or error.status >= 500
    )


def describe_loss(lost_pages: Sized) -> str:
    """The warning that the command, Python and the web app all give."""
    return f"the table is incomplete: {counted(len(lost_pages), 'index page')} could not be read"
