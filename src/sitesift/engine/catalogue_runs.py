"""Gather a watch's catalogue once, as `sitesift gather` does, and make a record of each item."""

from collections.abc import Iterable, Iterator
from contextlib import aclosing
from dataclasses import replace

from sitesift.check.catalogues import LINK, CatalogueState, Gathered
from sitesift.check.items.columns import ListColumns
from sitesift.document import Document
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.engine.session import CheckSession
from sitesift.errors import MismatchError, PageError
from sitesift.extract import load
from sitesift.extract.extractor import Extractor, unused_name
from sitesift.extract.products import find_offer, read_product
from sitesift.extract.rows import ExtractedRow, with_absolute_links
from sitesift.fetch.crawl import MAX_FAILURES_IN_A_ROW
from sitesift.gather.failures import PageFailure, is_transient
from sitesift.gather.plans import GatherPlan
from sitesift.gather.runs import Gathering
from sitesift.model.changes import Record
from sitesift.model.options import FetchOptions, Scope, WatchOptions
from sitesift.model.pages import FetchResult
from sitesift.model.times import Clock
from sitesift.noise.soft_errors import soft_error


class CatalogueRun:
    """One gathering for a watch, and all that it brought."""

    def __init__(
        self, session: CheckSession, catalogue: CatalogueState, clock: Clock, skip: Iterable[str] = ()
    ) -> None:
        self._session, self._catalogue, self._clock = session, catalogue, clock
        self._options = options = session.effective.options
        wrapper = options.wrapper or catalogue.wrapper
        plan = GatherPlan(
            session.url,
            options=FetchOptions.part_of(options),
            extractor=load(wrapper) if wrapper else None,
            example=None if wrapper else dict(options.fields) or None,
            like=options.like,
            max_pages=options.max_index_pages,
            max_items=options.max_pages,
        )
        item_links = load(catalogue.item_links) if catalogue.item_links else None
        self.gathering = Gathering(plan, item_links=item_links, skip=skip, on_item=self._read_item)
        self.rows: list[ExtractedRow] = []
        self._was_loaded: list[bool] = []  # For each of the rows.
        self.failures: list[PageFailure] = []
        self.offers: dict[str, Record] = {}  # By the item's link.

    async def collect(self, index: FetchResult, *, flattens: bool = True) -> None:
        session, in_a_row = self._session, 0
        results = self.gathering.run(
            session.fetcher, session.effective.policy, index=index, flattens=flattens
        )
        async with aclosing(results):
            async for result in results:
                if not isinstance(result, PageFailure):
                    row = with_absolute_links(result) if self._catalogue.has_absolute_links else result
                    self.rows.append(row)
                    self._was_loaded.append(self.gathering.walk.was_loaded(result))
                    in_a_row = 0
                    continue
                self.failures.append(result)
                in_a_row += is_transient(result.error) or not self.rows
                if in_a_row == MAX_FAILURES_IN_A_ROW:  # The site is down, or has been redesigned.
                    return

    @property
    def mismatches(self) -> int:
        """How many pages are of another template than the wrapper's."""
        return sum(isinstance(failure.error, MismatchError) for failure in self.failures)

    @property
    def pages_tried(self) -> int:
        return len({row.source for row in self.rows}) + len(self.failures)

    def count_values(self, fields: set[str]) -> int:
        return sum(bool(row.data.get(name)) for row in self.rows for name in fields)

    def records(self, offer: list[str]) -> list[Record]:
        """One for each row, and for each item that gave none."""
        if not self.gathering.walk.items:
            link = ListColumns([row.data for row in self.rows], is_found=False).link
            return [_with_whole_link(row, link) for row in _without_repeats(self.rows)]
        read = {row.source: row.data for row in self.rows}
        return [
            _as_item(read[url], url, {name: self.offers.get(url, {}).get(name) for name in offer})
            if url in read
            else {LINK: url}
            for url in self.gathering.walk.items
        ]

    def gathered(self, catalogue: CatalogueState, *, is_complete: bool = True) -> Gathered:
        walk = self.gathering.walk
        return Gathered(
            records=list(map(catalogue.fitted, self.records(catalogue.offer))),
            failed=frozenset(walk.items.keys() - {row.source for row in self.rows}),
            is_complete=is_complete,
            reach=walk.reach,
            is_cut_short=bool(walk.cut_short),
            is_expanded=walk.batches.is_expanded,
            is_partly_loaded=walk.batches.stop is not None,
            loaded=frozenset(position for position, is_so in enumerate(self._loaded()) if is_so),
        )

    def _loaded(self) -> Iterable[bool]:
        """For each of the `records`, whether only "load more" brought it."""
        if self.gathering.walk.items:
            return map(self.gathering.walk.was_loaded, self.gathering.walk.items)
        by_row = dict(zip(map(id, self.rows), self._was_loaded, strict=True))
        return (by_row[id(row)] for row in _without_repeats(self.rows))

    def rename(self, extractor: Extractor, names: dict[str, str]) -> None:
        """Keep only these of the fields that `extractor` was learned with, each under its new name."""
        self.gathering.reader.extractor = extractor.with_fields(names)
        self.rows = [_renamed(row, names) for row in self.rows]

    def _read_item(self, url: str, page: ParsedPage) -> None:
        options, catalogue = self._options, self._catalogue
        if page.page.address != url and page.page.address in self.gathering.walk.items:
            raise PageError("it redirects to another item's page")
        # A wrapper tells whether a shell has the data.
        real_document(url, page, options, shell_suffices=True)
        is_learning = not (catalogue.columns or options.follows_fields)
        if options.price or catalogue.offer:
            self.offers[url] = find_offer(page, self._clock)
        elif is_learning and (product := read_product(page, self._clock)):
            self.offers[url] = dict(product)


def real_document(url: str, page: ParsedPage, options: WatchOptions, *, shell_suffices: bool) -> Document:
    """PageError for an error page or a wall, whose heading a wrapper might take for a value."""
    document = read_parsed(page, Scope())
    reason = soft_error(
        document, None, requested_url=url, browser=options.browser, shell_suffices=shell_suffices
    )
    if reason and not options.any_page:
        raise PageError(reason)
    return document


def _without_repeats(rows: list[ExtractedRow]) -> Iterator[ExtractedRow]:
    """A list that grows while it is read shows the end of one page again on the next."""
    first_pages: dict[str, str] = {}
    return (row for row in rows if first_pages.setdefault(repr(row.data), row.source) == row.source)


def _as_item(data: Record, url: str, offer: Record) -> Record:
    own = {unused_name(name, {*data, LINK}) if name == LINK else name: value for name, value in data.items()}
    return own | offer | {LINK: url}


def _with_whole_link(row: ExtractedRow, link: str | None) -> Record:
    url = row.parsed.get(link or "", {}).get("url")
    return row.data | {link: url} if link and url else row.data


def _renamed(row: ExtractedRow, names: dict[str, str]) -> ExtractedRow:
    data = {names[name]: row.data[name] for name in names}
    return replace(row, data=data, parsed={names[name]: row.parsed.get(name, {}) for name in names})
