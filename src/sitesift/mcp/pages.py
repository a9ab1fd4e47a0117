"""The tools that read pages and pull data out of them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import Field

from sitesift import extract
from sitesift.cache import LruCache
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.errors import SitesiftError
from sitesift.extract.examples import tidy_examples
from sitesift.extract.extractor import Extractor
from sitesift.extract.lists.warnings import list_warning
from sitesift.extract.readings import Reading
from sitesift.extract.rows import read_rows, with_absolute_links
from sitesift.mcp.answers import Offset, answer, fitted, labels, list_answer, text_answer
from sitesift.model.options import Scope, WatchOptions
from sitesift.model.pages import Page
from sitesift.model.urls import host_of
from sitesift.noise.soft_errors import OVERRULE, soft_error
from sitesift.service import MAX_GIVEN_PAGES, MAX_NAME_LENGTH, Service, required

Urls: TypeAlias = Annotated[list[str], Field(min_length=1, max_length=MAX_GIVEN_PAGES)]
Browser: TypeAlias = Annotated[bool, Field(description="Render in Chromium, for a page that scripts draw.")]

_FETCHES_KEPT = 8
_ROWS_SAMPLED = 3


class _Fetched(NamedTuple):
    """What one call found. Its later parts must come from the same fetch, or they would not join up."""

    content: Any
    about: dict[str, Any]


class PageTools:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._fetches: LruCache[_Fetched] = LruCache(_FETCHES_KEPT)

    def read_page(
        self,
        url: str,
        format: Literal["markdown", "product", "items"] = "markdown",  # noqa: A002
        browser: Browser = False,
        offset: Offset = 0,
    ) -> str:
        """Read a web page, feed or PDF, without its menus and footers.

        markdown: its main content. product: the name, price, currency and stock state of what it sells.
        items: its main list or table, with titles, links, prices and dates.
        """

        def read() -> _Fetched:
            for_lists = format == "items"
            [(_, fetched)] = self._service.pages.fetch(
                [url], WatchOptions(browser=browser), for_lists=for_lists
            )
            page = ParsedPage(required(fetched))
            reading = Reading(page)
            warning = _doubt(page, url, browser) or (for_lists and list_warning(page)) or None
            about = {"url": page.page.address, "title": reading.title, "warning": warning}
            return _Fetched(getattr(reading, format), about)

        content, about = self._fetched((url, format, browser), offset, read)
        note = (
            None if content else f"No {'text' if format == 'markdown' else format} found: try another format."
        )
        if format == "markdown":
            return text_answer("markdown", content, offset, about, note=note)
        if format == "items":
            return list_answer("items", content[offset:], offset, len(content), about, note=note)
        return answer(labels(about) | {"product": fitted(content)}, note=note)

    def learn_wrapper(
        self,
        urls: Urls,
        example: Annotated[
            dict[str, Any] | list[dict[str, Any]] | None,
            Field(description='What one page shows, as {"price": "19.99"}, or a list of two such records.'),
        ] = None,
        records: Annotated[bool, Field(description="A row for each item of a page's list.")] = False,
        browser: Browser = False,
    ) -> str:
        """Learn how to pull the same fields out of similar pages of one site, and save that as a wrapper.

        With no example, the fields are what differs between the pages, or the columns of one page's list.
        Give the wrapper's name to extract_rows or add_watch.
        """
        fetched = self._service.pages.fetch(urls, WatchOptions(browser=browser))
        pages = [required(page) for _, page in fetched]
        extractor = extract.learn_from(
            list(map(ParsedPage, pages)), tidy_examples([example])[0], records=records
        )
        self._service.wrappers.put(name := _name_for(extractor, fetched[0].watch.url), extractor)
        sample = list(islice(_rows(extractor, pages), _ROWS_SAMPLED))
        return answer({"sample": fitted(sample)}, wrapper=name, of_records=extractor.of_records)

    def extract_rows(self, wrapper: str, urls: Urls, browser: Browser = False, offset: Offset = 0) -> str:
        """Run a saved wrapper on pages: a row for each page, or for each of its records.

        "page" counts the urls from 1. One that fails has an error in place of its rows.
        """

        def run() -> _Fetched:
            extractor = self._service.wrappers.get(wrapper)
            fetched = self._service.pages.fetch(
                urls, WatchOptions(browser=browser), for_lists=extractor.of_records
            )
            return _Fetched(list(_rows(extractor, (page for _, page in fetched))), {})

        rows, about = self._fetched((wrapper, tuple(urls), browser), offset, run)
        return list_answer("rows", rows[offset:], offset, len(rows), about)

    def _fetched(self, key: Hashable, offset: int, take: Callable[[], _Fetched]) -> _Fetched:
        return (self._fetches.get(key) if offset else None) or self._fetches.put(key, take())


def _rows(extractor: Extractor, pages: Iterable[Page | SitesiftError]) -> Iterator[dict[str, Any]]:
    for number, page in enumerate(pages, 1):
        try:
            for row in read_rows(extractor, parsed := ParsedPage(required(page))):
                yield {"page": number, "data": with_absolute_links(row).data}
            if extractor.of_records and (warning := list_warning(parsed)):
                yield {"page": number, "warning": warning}
        except SitesiftError as error:
            yield {"page": number, "error": str(error)}


def _name_for(extractor: Extractor, url: str) -> str:
    """Made from its content, so that an agent never replaces a wrapper of the owner's."""
    digest = sha256(extract.dump(extractor).encode()).hexdigest()[:8]
    return f"{host_of(url)}-{digest}"[-MAX_NAME_LENGTH:]


def _doubt(page: ParsedPage, url: str, browser: bool) -> str | None:
    """Why this may be a wall or an error page, which an agent would take for the real one."""
    reason = soft_error(read_parsed(page, Scope()), None, requested_url=url, browser=browser)
    return reason and reason.removesuffix(OVERRULE).strip()
