"""Go through a gathering's index pages, for their records or for their items' links."""

from asyncio import to_thread
from collections.abc import AsyncGenerator, Callable, Iterable

from sitesift.document.parsed import ParsedPage
from sitesift.document.urls import without_tracking
from sitesift.errors import MismatchError, SitesiftError
from sitesift.extract.lists.load_more import load_more_link
from sitesift.extract.rows import ExtractedRow
from sitesift.gather.batches import Batches
from sitesift.gather.empty_pages import DeadEnd, Ending, is_empty_index
from sitesift.gather.failures import PageFailure
from sitesift.gather.links import IndexPage
from sitesift.gather.loading import PageLoader
from sitesift.gather.pagination import Pagination
from sitesift.gather.plans import GatherPlan
from sitesift.gather.reading import GatherReader
from sitesift.model.expansion import EarlyStop
from sitesift.model.pages import Page

Results = AsyncGenerator[ExtractedRow | PageFailure, None]
Progress = Callable[[int, int | None], None]  # Told the pages done, and their total once that is known.


class IndexWalk:
    """One pass over the index pages, and what it came upon. It leaves out the links in `skip`."""

    def __init__(self, plan: GatherPlan, reader: GatherReader, skip: Iterable[str]) -> None:
        self._plan, self._reader = plan, reader
        self.cut_short = ""  # The limit that ended it, if one did.
        self.items: dict[str, None] = {}  # The items' links, in their order.
        self.index_pages = 0  # That had items.
        # How many items came before the first gap: an index page that brought none, or was loaded in part.
        self.reach: int | None = None
        self.batches = Batches()
        self._pagination = Pagination()
        self._known_links = set(map(without_tracking, skip))
        self._records: dict[str, str] = {}  # The first spelling of each, by that without tracking parameters.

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

    async def run(self, loader: PageLoader, first: ParsedPage, progress: Progress) -> Results:
        """Yields the records and the lost pages. The links are left in `items`."""
        url, batches = self._plan.index, self.batches
        page: ParsedPage | SitesiftError = first
        for number in range(1, self._plan.max_pages + 1):
            told = len(self.lost_pages)
            rows, links, index = await to_thread(self._read_index_page, url, page, first)
            self.index_pages += bool(rows or links)
            for failure in self.lost_pages[told:]:
                yield failure
            unseen, following = await to_thread(self._go_on_from, page, rows, links, index, number)
            for row in filter(self._is_new_record, unseen):
                yield row
            progress(pages_read := number + batches.loads, None)
            goes_on = bool(following) or batches.stop is EarlyStop.LOADS
            is_full = self._add_items(links, more=goes_on)
            if self.reach is None and (batches.stop or not (rows or links)):
                self.reach = len(self.items or self._records)
            if is_full or not goes_on:
                return
            if not following or pages_read >= self._plan.max_pages:
                break
            url, page = following, await loader.follow(following, self._plan.expansion(pages_read))
        self.cut_short = f"the limit of {self._plan.max_pages:,} index pages"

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
        repeats = batches.add(page, items, self._keys_on(first_batch) if first_batch else items)
        if first_batch and repeats == items:  # Each further page would load the same rows yet again.
            return [], None
        if not following and (link := load_more_link(page)) and self._pagination.is_unvisited(link):
            following, batches.is_behind_link = link, True
        if not following:
            batches.end_at(page)
        return [row for row in rows if _key_of(row) not in repeats], following

    def _keys_on(self, page: Page) -> set[str]:
        try:
            rows, links = self._reader.read_index(page.address, ParsedPage(page))
        except MismatchError:
            return set()
        return {*map(_key_of, rows), *map(_key_of, links)}

    def _read_index_page(
        self, url: str, page: ParsedPage | SitesiftError, first: ParsedPage
    ) -> tuple[list[ExtractedRow], list[str], IndexPage | None]:
        """Its records or its links, and the page itself unless its "next" link is of no use."""
        pagination = self._pagination
        pagination.visit(url)
        try:
            if isinstance(page, SitesiftError):
                raise page
            rows, links = self._items_on(url, page, first)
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
        self, url: str, page: ParsedPage, first: ParsedPage
    ) -> tuple[list[ExtractedRow], list[str]]:
        try:
            return self._reader.read_index(url, page)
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
        wanted, limit = list(self.items), self._plan.max_items
        for link in links:
            if (key := without_tracking(link)) not in self._known_links:
                self._known_links.add(key)
                wanted.append(link)
        self.items = dict.fromkeys(wanted[:limit])
        if len(wanted) + more > limit or self.batches.stop is EarlyStop.ROWS:
            self.cut_short = f"the limit of {limit:,} items"
        return bool(self.cut_short)


def _key_of(item: str | ExtractedRow) -> str:
    return without_tracking(item) if isinstance(item, str) else _record_key(item)


def _record_key(row: ExtractedRow) -> str:
    values = (value if isinstance(value, list) else [value or ""] for value in row.data.values())
    return repr([list(map(without_tracking, texts)) for texts in values])
