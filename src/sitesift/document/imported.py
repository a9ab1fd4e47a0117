"""Versions brought from another tool: the text that its filters left, rather than a page."""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.document import Document, read_versions
from sitesift.document.filters import filters_of
from sitesift.document.formats.text import by_line
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.model.options import Scope
from sitesift.model.pages import Page

_CONTENT_TYPE = "text/plain; charset=utf-8; origin=import"


def imported_page(text: str, url: str) -> Page:
    return Page(text.encode(errors="replace"), url, _CONTENT_TYPE)


def is_imported(content_type: str) -> bool:
    return content_type == _CONTENT_TYPE


def read_imported(page: Page, scope: Scope) -> Document:
    """By line. It was selected and rewritten already, so of `scope` only what leaves text out applies."""
    drops = tuple(step for step in scope.filters if step.startswith("drop:"))
    scope = replace(Scope.part_of(scope), select=(), filters=drops)
    source = ParsedPage(page)
    segments = by_line(source.text, scope)
    for apply in filters_of(scope):
        segments.blocks = apply(list(segments.blocks))
    return Document(source, scope, segments)


def read_alike(pages: Sequence[Page], scope: Scope) -> list[Document]:
    """Stored pages, read so that they can be compared."""
    imported = [is_imported(page.content_type) for page in pages]
    if any(imported) and not all(imported):  # Each tool lays text out in its own way, so all would differ.
        raise InputError(
            "one version is another tool's text and the other a fetched page: "
            "compare two from before the import, or two from after it"
        )
    return [read_imported(page, scope) for page in pages] if any(imported) else read_versions(pages, scope)
