"""One run of gathering. Parsing and learning go to a thread, so that a server's loop stays free."""

from asyncio import to_thread
from collections.abc import Callable, Iterable
from contextlib import aclosing, closing
from pathlib import Path

from sitesift.document.parsed import ParsedPage
from sitesift.errors import SitesiftError
from sitesift.extract.extractor import Extractor
from sitesift.fetch.fetcher import Fetcher
from sitesift.gather.failures import PageFailure, is_transient
from sitesift.gather.journal import Journal, discard
from sitesift.gather.loading import PageLoader
from sitesift.gather.plans import GatherPlan
from sitesift.gather.reading import GatherReader
from sitesift.gather.walk import IndexWalk, Progress, Results
from sitesift.model.addresses import AddressPolicy
from sitesift.model.pages import FetchResult
from sitesift.model.urls import without_credentials

PAGES_LEARNED = 5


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
        self.reader = GatherReader(plan, extractor, item_links)
        self.walk = IndexWalk(plan, self.reader, skip)
        self.resumed = 0  # Pages that an earlier run had fetched.
        self.worth_retrying = False
        self._journal_path, self._on_item = journal, on_item

    @property
    def extractor(self) -> Extractor | None:
        """The one that was given, or else the one learned, before the first row."""
        return self.reader.extractor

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
        progress = progress or (lambda done, total: None)
        with closing(Journal(self._journal_path, fetcher.clock)) as journal:
            loader = PageLoader(self.plan, fetcher, policy, journal, flattens=flattens)
            first = await loader.index(index)
            await to_thread(self.reader.prepare, first)
            for stage in (self.walk.run(loader, first, progress), self._read_items(loader, progress)):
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

    async def _read_items(self, loader: PageLoader, progress: Progress) -> Results:
        links = self.walk.items
        waiting: list[tuple[str, ParsedPage]] = []  # Until there are enough to learn from.
        async with aclosing(loader.follow_all(links)) as loaded:
            for done, url in enumerate(links, 1):
                page = await anext(loaded)
                progress(done, len(links))
                try:
                    if isinstance(page, SitesiftError):
                        raise page
                    await to_thread(self._on_item, url, page)
                    waiting.append((url, page))
                except SitesiftError as error:
                    yield PageFailure(without_credentials(url), error)
                is_enough = self.reader.has_learned or len(waiting) == PAGES_LEARNED
                if waiting and (is_enough or done == len(links)):
                    for result in await to_thread(self.reader.read_items, waiting):
                        yield result
                    waiting = []
