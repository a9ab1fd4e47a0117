"""A module for each format, whose `read(source, scope)` gives its segments."""

from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page


def format_of(page: Page) -> str:
    """The format that the page seems to have, without reading it. If it is malformed, it has another."""
    return next(ParsedPage(page).likely_formats())
