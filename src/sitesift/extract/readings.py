"""What a page holds, read with no examples: its text, its product and its lists."""

from collections import Counter
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from sitesift.document import Block, Document
from sitesift.document.html.blocks import is_prose
from sitesift.document.limits import refusal
from sitesift.document.main_content import MainContent, main_content
from sitesift.document.page_url import base_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.document.segments import CELL_EDGE, TextStyle, cells_of
from sitesift.errors import PageError
from sitesift.extract.entities import Entity, read_entities
from sitesift.extract.lists import ItemList, read_lists
from sitesift.extract.products import read_product
from sitesift.model.changes import Record
from sitesift.model.options import Scope

_MIN_PAGES_OF_A_SITE = 3


class Reading:
    """What one page holds. Each part is read when it is first asked for."""

    def __init__(self, page: ParsedPage, shared: Container[str] = ()) -> None:
        """PageError if it is no page. `shared` is as `shared_texts` gives it."""
        if next(page.likely_formats()) == "binary":
            raise refusal(page.page, "is not a page: give HTML, a feed, JSON, XML, CSV, text or a PDF")
        self._page, self._shared = page, shared

    def __repr__(self) -> str:
        return f"<Reading {self.title!r}>"

    @property
    def title(self) -> str | None:
        """The page's own heading, or else its title without the site's name."""
        return (self._main.title or None) if self._page.is_html else self._document.title

    @cached_property
    def text(self) -> str:
        """The main content, with a line for each paragraph, heading, item or row."""
        if self._page.is_html:
            return "\n".join(filter(None, map(_as_seen, self._main.text_blocks())))
        return "\n".join(block.text for block in self._document.blocks)

    @cached_property
    def markdown(self) -> str:
        """The main content, with its headings, lists, tables, images and absolute links."""
        from sitesift.document.markdown import as_markdown, text_as_markdown

        if self._page.is_html:
            return as_markdown(self._main.markup(), base_url(self._page))
        return text_as_markdown(self._document.blocks)

    @cached_property
    def product(self) -> dict[str, str | None] | None:
        """None unless the page is about one product. What is not found is None."""
        return read_product(self._page)

    @cached_property
    def lists(self) -> list[ItemList]:
        """All of the page's lists, the likeliest first."""
        return read_lists(self._page)

    @property
    def items(self) -> list[Record]:
        """The items of the page's main list, if it has one."""
        return self.lists[0].items if self.lists and self.lists[0].is_main else []

    @cached_property
    def entities(self) -> list[Entity]:
        """The articles, recipes, events and jobs that the page describes with schema.org."""
        return read_entities(self._page)

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("title", "text", "product", "items", "entities")}

    @cached_property
    def _main(self) -> MainContent:
        return main_content(self._page, self._shared)

    @cached_property
    def _document(self) -> Document:
        return read_parsed(self._page, Scope())


def shared_texts(pages: Sequence[ParsedPage]) -> set[str]:
    """The blocks that most of a site's pages have. Two pages are too few to tell."""
    versions = set()
    for page in pages:
        with suppress(PageError):  # Reading it will tell of that.
            versions.add(frozenset(block.text for block in read_parsed(page, Scope()).blocks))
    counts = Counter(text for texts in versions for text in texts)
    return {
        text for text, count in counts.items() if count >= _MIN_PAGES_OF_A_SITE and 2 * count > len(versions)
    }


def _as_seen(block: Block) -> str:
    """A style that hides a whole paragraph may be a tab's. One that hides a few words hides a state."""
    if not block.styles and block.marked.startswith(CELL_EDGE):
        return " | ".join(cells_of(block.marked)).strip(" |")
    return block.text_without([TextStyle.CONCEALED]) or (block.text if is_prose(block.text) else "")
