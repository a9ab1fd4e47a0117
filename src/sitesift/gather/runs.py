"""One run of gathering. Parsing and learning go to a thread, so that a server's loop stays free."""

from asyncio import to_thread
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, closing
from pathlib import Path

from sitesift.document.parsed import ParsedPage
from sitesift.document.urls import without_tracking
from sitesift.errors import InputError, MismatchError, SitesiftError
from sitesift.extract.extractor import Extractor
from sitesift.extract.learning import learn_from
from sitesift.extract.lists.load_more import load_more_link
from sitesift.extract.readings import Reading, shared_texts
from sitesift.extract.records.discovery import find_item_links
from sitesift.extract.rows import ExtractedRow, read_rows
from sitesift.fetch.fetcher import Fetcher
from sitesift.gather.batches import Batches
from sitesift.gather.empty_pages import DeadEnd, Ending, is_empty_index
from sitesift.gather.failures import PageFailure, is_transient
from sitesift.gather.journal import Journal, discard
from sitesift.gather.links import IndexPage
from sitesift.gather.loading import PageLoader
from sitesift.gather.pagination import Pagination
from sitesift.gather.plans import GatherPlan
from sitesift.model.addresses import AddressPolicy
from sitesift.model.changes import Record
from sitesift.model.expansion import EarlyStop
from sitesift.model.pages import FetchResult, Page
from sitesift.model.urls import without_credentials

PAGES_LEARNED = 5


class NoItemLinksError(InputError):
    """The index leads to no item's page."""


Results = AsyncGenerator[ExtractedRow | PageFailure, None]
Progress = Callable[[int, int | None], None]  # Told the pages done, and their total once that is known.


class Gathering:
    """Iterate over `run`, put the rows somewhere safe, and then call `finish`."""

    def __init__(
        self,
        plan: GatherPlan,
        *,
        journal: Path | None = None,
        extractor: Extractor | None = None,
        item_links: Extractor | None = None,
        skip: Iterable[str] = (),
        on_item: Callable[[str, ParsedPage], None] = lambda url, page: None,
    ) -> None:
        """`extractor` and `item_links` are those of an earlier run, and `skip` the links that it followed.

        `on_item` sees each item's page, and may refuse it.
        """
        self.plan = plan
        self.extractor = plan.extractor or extractor  # Or else the one learned, before the first row.
        self.cut_short = ""  # The limit that ended the run, if one did.
        self.resumed = 0  # Pages that an earlier run had fetched.
        self.worth_retrying = False
        self.item_links = item_links  # Reads an index page's links to its items.
        self.items: dict[str, None] = {}  # Those links, in their order.
        self.index_pages = 0  # That had items.
        self.reach: int | None = None  # How many items came before the first index page that brought none.
        self.batches = Batches()
        self._journal_path, self._on_item = journal, on_item
        self._pagination = Pagination()
        self._known_links = set(map(without_tracking, skip))
        self._records: dict[str, str] = {}  # The first spelling of each, by that without tracking parameters.
        self._like = ""  # The example link, as a whole URL.
        self._shared: set[str] | None = None  # What the first items have in common, for a plan of `text`.

    @property
    def lost_pages(self) -> list[PageFailure]:
        """The index pages whose items the table lacks. Each has been yielded as a failure too."""
        return self._pagination.lost

    @property
    def dead_end(self) -> DeadEnd | None:
        return self._pagination.dead_end

    def was_loaded(self, item: str | ExtractedRow) -> bool:
        """Whether only expanding an index page, or its "load more" link, brought this link or record."""
        return _key_of(item) in self.batches.loaded

    async def run(
        self,
        fetcher: Fetcher,
        policy: AddressPolicy,
        progress: Progress | None = None,
        index: FetchResult | None = None,
        *,
        flattens: bool = True,
    ) -> Results:
        """Raises if the index cannot be fetched or has no items. Another page's error is yielded.

        A caller that has just fetched the `index` passes it in. Unless it `flattens`, a browser's pages are
        read without their frames and shadow roots, as earlier releases read them.
        """
        self._progress: Progress = progress or (lambda done, total: None)
        with closing(Journal(self._journal_path, fetcher.clock)) as journal:
            loader = PageLoader(self.plan, fetcher, policy, journal, flattens=flattens)
            first = await loader.index(index)
            reads_index = await to_thread(self._prepare, first)
            for stage in (self._read_index_pages(loader, first, reads_index), self._read_items(loader)):
                async with aclosing(stage):
                    async for result in stage:
                        if isinstance(result, PageFailure):
                            journal.forget(result.url)  # It may have been a passing error page.
                            self.worth_retrying |= is_transient(result.error)
                        yield result
            self.resumed = loader.resumed

    def finish(self) -> None:
        """Drop the journal, unless another run might fetch what this one could not."""
        if not self.worth_retrying:
            discard(self._journal_path)

    def _prepare(self, first: ParsedPage) -> bool:
        """Decide whether the rows are on the index pages (True) or on the pages that they link to."""
        plan = self.plan
        if plan.like:
            self._like = IndexPage(first).absolute(plan.like) or ""
        elif not (plan.reads_index or self._has_known_links(first)):
            self.item_links = find_item_links(first)
        if not plan.reads_index and self._links_on(first):
            return False
        if plan.like:
            raise InputError(f"the index has no link like {without_credentials(plan.like)}: copy one from it")
        if not plan.reads_index and (plan.extractor or plan.example or plan.text):
            raise NoItemLinksError("found no list of links on the index: give one item's link with --like")
        self.extractor = self.extractor or learn_from([first], plan.example, records=True)
        return True

    def _has_known_links(self, page: ParsedPage) -> bool:
        try:
            return bool(self._links_on(page))
        except MismatchError:
            return False

    async def _read_index_pages(self, loader: PageLoader, first: ParsedPage, reads_index: bool) -> Results:
        """Go through the index pages, for their records or for their items' links."""
        url, batches = self.plan.index, self.batches
        page: ParsedPage | SitesiftError = first
        for number in range(1, self.plan.max_pages + 1):
            told = len(self.lost_pages)
            rows, links, index = await to_thread(self._read_index_page, url, page, first, reads_index)
            if rows or links:
                self.index_pages += 1
            elif self.reach is None:
                self.reach = len(self.items or self._records)
            for failure in self.lost_pages[told:]:
                yield failure
            unseen, following = await to_thread(self._go_on_from, page, rows, links, index, number)
            for row in filter(self._is_new_record, unseen):
                yield row
            self._progress(pages_read := number + batches.loads, None)
            goes_on = bool(following) or batches.stop is EarlyStop.LOADS
            if self._add_items(links, more=goes_on) or not goes_on:
                return
            if not following or pages_read >= self.plan.max_pages:
                break
            url, page = following, await loader.follow(following, self.plan.expansion(pages_read))
        self.cut_short = f"the limit of {self.plan.max_pages:,} index pages"

    def _go_on_from(
        self,
        page: ParsedPage | SitesiftError,
        rows: list[ExtractedRow],
        links: list[str],
        index: IndexPage | None,
        number: int,
    ) -> tuple[list[ExtractedRow], str | None]:
        """The rows that no expanded page has brought already, and the link to the next index page."""
        following, batches = self._pagination.next_page(index, number), self.batches
        if isinstance(page, SitesiftError) or not (rows or links):
            return rows, following
        items, first_batch = {*map(_key_of, rows), *map(_key_of, links)}, page.page.first_batch
        repeats = batches.add(page, items, self._keys_on(first_batch, bool(rows)) if first_batch else items)
        if first_batch and repeats == items:  # Each further page would load the same rows yet again.
            return [], None
        if not following and (link := load_more_link(page)) and self._pagination.is_unvisited(link):
            following, batches.is_behind_link = link, True
        if not following:
            batches.end_at(page)
        return [row for row in rows if _key_of(row) not in repeats], following

    def _keys_on(self, page: Page, reads_index: bool) -> set[str]:
        parsed = ParsedPage(page)
        try:
            return set(
                map(_key_of, self._rows_on(page.address, parsed) if reads_index else self._links_on(parsed))
            )
        except MismatchError:
            return set()

    def _read_index_page(
        self, url: str, page: ParsedPage | SitesiftError, first: ParsedPage, reads_index: bool
    ) -> tuple[list[ExtractedRow], list[str], IndexPage | None]:
        """Its records or its links, and the page itself unless its "next" link is of no use."""
        pagination = self._pagination
        pagination.visit(url)
        try:
            if isinstance(page, SitesiftError):
                raise page
            rows, links = self._items_on(url, page, first, reads_index)
            is_index = rows or links or page is first or is_empty_index(url, page, first)
        except SitesiftError as error:
            pagination.failed(url, error)
            return [], [], None
        pagination.visit(page.page.address, *links)
        if pagination.is_repeat(hash((*map(without_tracking, links), *map(_record_key, rows)))):
            pagination.found_nothing(url, Ending.REPEAT if is_index else Ending.OTHER)
            return [], [], None
        index = IndexPage(page)
        if rows or links:
            pagination.found_items(index)
        elif page is not first:
            pagination.found_nothing(url, Ending.EMPTY if is_index else Ending.OTHER)
        return rows, links, index

    def _items_on(
        self, url: str, page: ParsedPage, first: ParsedPage, reads_index: bool
    ) -> tuple[list[ExtractedRow], list[str]]:
        try:
            return (self._rows_on(url, page), []) if reads_index else ([], self._links_on(page))
        except MismatchError:
            if page is first or not is_empty_index(url, page, first):
                raise
            return [], []

    def _is_new_record(self, row: ExtractedRow) -> bool:
        """False if it differs from an earlier one just in tracking parameters. A table may repeat a row."""
        spelling = repr(row.data)
        return self._records.setdefault(_record_key(row), spelling) == spelling

    def _add_items(self, links: list[str], *, more: bool) -> bool:
        """Add the links, and return whether the limit on items has ended the walk."""
        wanted, limit = list(self.items), self.plan.max_items
        for link in links:
            if (key := without_tracking(link)) not in self._known_links:
                self._known_links.add(key)
                wanted.append(link)
        self.items = dict.fromkeys(wanted[:limit])
        if len(wanted) + more > limit or self.batches.stop is EarlyStop.ROWS:
            self.cut_short = f"the limit of {limit:,} items"
        return bool(self.cut_short)

    async def _read_items(self, loader: PageLoader) -> Results:
        waiting: list[tuple[str, ParsedPage]] = []  # Until there are enough to learn from.
        async with aclosing(loader.follow_all(self.items)) as loaded:
            for done, url in enumerate(self.items, 1):
                page = await anext(loaded)
                self._progress(done, len(self.items))
                try:
                    if isinstance(page, SitesiftError):
                        raise page
                    await to_thread(self._on_item, url, page)
                    waiting.append((url, page))
                except SitesiftError as error:
                    yield PageFailure(without_credentials(url), error)
                has_learned = self.extractor is not None or self._shared is not None
                if waiting and (has_learned or len(waiting) == PAGES_LEARNED or done == len(self.items)):
                    for result in await to_thread(self._read_all, waiting):
                        yield result
                    waiting = []

    def _read_all(self, pages: list[tuple[str, ParsedPage]]) -> list[ExtractedRow | PageFailure]:
        if self.plan.text:
            if self._shared is None:
                self._shared = shared_texts([page for _, page in pages])
        elif self.extractor is None:
            if len(pages) == 1 and not self.plan.example:
                raise InputError(
                    "only one item could be fetched, which is too few to compare: give --field values"
                )
            self.extractor = learn_from([page for _, page in pages], self.plan.example)
        results: list[ExtractedRow | PageFailure] = []
        for url, page in pages:
            try:
                results += self._rows_on(url, page)
            except SitesiftError as error:
                results.append(PageFailure(without_credentials(url), error))
        return results

    def _rows_on(self, url: str, page: ParsedPage) -> list[ExtractedRow]:
        if self._shared is not None:
            reading = Reading(page, self._shared)
            data: Record = {"title": reading.title, "text": reading.text or None}
            return [ExtractedRow(without_credentials(url), data, {}, {})]
        return read_rows(self.extractor, page, url) if self.extractor else []

    def _links_on(self, page: ParsedPage) -> list[str]:
        index = IndexPage(page)
        if self._like:
            return index.links_like(self._like)
        rows = self.item_links.read(page) if self.item_links else []
        return [url for row in rows if (url := index.absolute(str(row["link"].value or "")))]


def _key_of(item: str | ExtractedRow) -> str:
    return without_tracking(item) if isinstance(item, str) else _record_key(item)


def _record_key(row: ExtractedRow) -> str:
    values = (value if isinstance(value, list) else [value or ""] for value in row.data.values())
    return repr([list(map(without_tracking, texts)) for texts in values])
