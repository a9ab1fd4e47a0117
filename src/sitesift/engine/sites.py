"""One check of a whole site: a crawl in which each page is examined as a single watch's would be."""

import asyncio
from copy import deepcopy
from dataclasses import replace
from functools import partial
from time import monotonic

from sitesift.check.crawl_progress import CrawlProgress
from sitesift.check.inputs import CheckInput, StoredPage
from sitesift.check.outcome import OutcomeBuilder
from sitesift.engine.assets import check_assets
from sitesift.engine.commits import LOST_RACE
from sitesift.engine.detector_pool import DetectorPool
from sitesift.engine.rendered import detect_page
from sitesift.engine.session import CheckSession
from sitesift.engine.upgrades import has_outdated_baseline, lacks_flattened_parts
from sitesift.errors import FetchError, PageError, SitesiftError
from sitesift.fetch.crawl import Crawler, CrawlResult, CrawlStatus, linked_pages
from sitesift.fetch.frontier import Frontier
from sitesift.model.changes import Kind
from sitesift.model.outcomes import Outcome, PageUpdate
from sitesift.model.pages import FetchResult
from sitesift.model.times import Clock
from sitesift.model.watches import PageState, Watch
from sitesift.render.summary import counted
from sitesift.store import Store

_SECONDS_BETWEEN_SAVES = 5
_MAX_UNSAVED_PAGES = 200


class SiteCheck:
    """Pages are saved as the crawl goes, each time with the progress, so an interruption loses no news."""

    def __init__(
        self, watch: Watch, session: CheckSession, store: Store, detectors: DetectorPool, clock: Clock
    ) -> None:
        self.watch = watch  # As last saved.
        self._session, self._store, self._detectors = session, store, detectors
        self._clock = clock
        self._options = options = session.effective.options
        self._limits = {"max_depth": options.max_depth, "max_pages": options.max_pages}
        self._is_first = not watch.state.site
        # Pages that an edit of the limits brings into view are not new.
        self._same_limits = self._limits.items() <= watch.state.site.items()
        self._progress = CrawlProgress(**deepcopy(watch.state.crawl.get("tally", {})))
        self._newly_linked: set[str] = set()  # From the parts of pages that an upgrade has brought into view.
        self._unsaved: list[PageUpdate] = []
        self._saved_at = monotonic()
        self._saving = asyncio.Lock()

    async def run(self) -> OutcomeBuilder:
        self._states = await asyncio.to_thread(self._store.pages.states, self.watch.id)
        if self._is_first and not self.watch.state.crawl:  # Whatever is there is from before an edit.
            self._unsaved, self._states = [PageUpdate(url, None) for url in self._states], {}
        self._frontier = self._open_frontier()
        self._crawler = self._new_crawler()
        try:
            await self._crawler.run(self._frontier, self._on_page)
        except SitesiftError:
            self._session.cookies = self._crawler.cookies
            await self._save()
            raise
        return await self._outcome()

    def _open_frontier(self) -> Frontier:
        if saved := self.watch.state.crawl.get("frontier"):
            if self._limits.items() <= saved.items():
                return Frontier.from_json(saved)
            self._progress.pages = self._progress.failed = 0
        known = {url: state.depth for url, state in self._states.items() if not state.is_file}
        return Frontier.of(self.watch.url, known=known, **self._limits)

    def _new_crawler(self) -> Crawler:
        validators = {
            url: state.validators
            for url, state in self._states.items()
            if state.validators and self._same_limits and self._input(url).can_use_gate
        }
        session = self._session
        return Crawler(
            session.fetcher,
            session.url,
            self._options,
            session.effective.policy,
            validators=validators,
            cookies=session.cookies,
        )

    async def _on_page(self, crawled: CrawlResult) -> None:
        # Saving before this page is counted keeps the progress in step with the frontier.
        overdue = monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES
        if (overdue or len(self._unsaved) >= _MAX_UNSAVED_PAGES) and not self._saving.locked():
            # When another page ends the crawl, a commit under way must still be taken note of.
            await asyncio.shield(self._save())
        known = self._states.get(crawled.url)
        if crawled.fetched and crawled.status.is_page:
            await self._detect(crawled, crawled.fetched)
        elif crawled.status is CrawlStatus.FAILED or (
            known and crawled.status is CrawlStatus.GONE and await self._is_back(crawled.url)
        ):
            self._note_failure(crawled)
        elif known:
            self._unsaved.append(PageUpdate(crawled.url, None))
            if known.version_id and crawled.status is not CrawlStatus.DISALLOWED:
                self._progress.removed.append(crawled.url)

    async def _detect(self, crawled: CrawlResult, fetched: FetchResult) -> None:
        url, check, is_start = crawled.url, self._input(crawled.url), crawled.url == self._frontier.start
        if await has_outdated_baseline(check, fetched, self._detectors):
            check = replace(check, page=PageState(), baseline=None)
            self._same_limits &= not is_start  # Nor are the pages behind the start page's refresh new.
        self._note_newly_linked(check, url, fetched)
        # The host's own pace spaces the fetches. A pause on top would stretch a large site to hours.
        refetch = self._session.fetch if is_start else partial(self._crawler.fetch_again, url)
        try:
            detection, version = await detect_page(check, fetched, refetch, self._detectors)
        except PageError:
            if is_start:
                raise
            self._note_failure(crawled)
            return
        if is_start and detection.title:
            self.watch = replace(self.watch, title=detection.title)
        page = replace(detection.page, depth=crawled.depth)
        if version or replace(page, stored_seen_at=check.page.stored_seen_at) != check.page:
            self._unsaved.append(PageUpdate(url, page, version))
        if page.pending:  # If a hold kept it from being confirmed, the resumed crawl's one fetch does that.
            await self._crawler.wait_out_hold(url)
        if check.baseline is None and self._is_new(url):
            self._progress.added.append(url)
        self._progress.count_page(page.blind_spot)
        news = detection.news if detection.rule_holds else ()
        self._progress.note(url, detection.changes, news, detection.doubtful)
        self._progress.files |= detection.assets or {}

    def _note_newly_linked(self, check: CheckInput, url: str, fetched: FetchResult) -> None:
        """The pages that only a frame or a shadow root leads to were there before the upgrade too."""
        if fetched.unflattened and lacks_flattened_parts(check, fetched):
            self._newly_linked |= linked_pages(fetched.page) - linked_pages(fetched.unflattened)
        elif url in self._newly_linked and url not in self._states:
            self._newly_linked |= linked_pages(fetched.page)

    def _note_failure(self, crawled: CrawlResult) -> None:
        self._progress.failed += 1
        if crawled.url not in self._states:  # If it is new, that is reported once it can be read.
            state = PageState(depth=crawled.depth, pending=self._is_new(crawled.url))
            self._unsaved.append(PageUpdate(crawled.url, state))

    def _is_new(self, url: str) -> bool:
        if url in self._states:
            return self._states[url].pending
        return self._same_limits and url not in self._newly_linked

    async def _is_back(self, url: str) -> bool:
        """A page is removed only if it is gone twice running."""
        try:
            await self._crawler.fetch_again(url)
        except FetchError as error:
            return not error.gone
        return True

    def _input(self, url: str) -> CheckInput:
        page = self._states.get(url, PageState())
        baseline = StoredPage(page.version_id, self._store.versions.read) if page.version_id else None
        # One event stands for many pages, so it could not be completed later.
        return CheckInput(url=url, options=self._options, page=page, baseline=baseline, details=True)

    async def _save(self) -> None:
        async with self._saving:
            crawl = {"frontier": self._frontier.to_json(), "tally": deepcopy(vars(self._progress))}
            watch = replace(self.watch, state=replace(self.watch.state, crawl=crawl))
            pages, self._unsaved = tuple(self._unsaved), []
            [written] = await asyncio.to_thread(self._store.commit, [Outcome(watch=watch, pages=pages)])
            if not written:
                raise PageError(LOST_RACE)
            self.watch = replace(self.watch, state=watch.state, revision=watch.revision + 1)
            self._saved_at = monotonic()

    async def _outcome(self) -> OutcomeBuilder:
        progress = self._progress
        files = {url: Kind(progress.files[url]) for url in sorted(progress.files)}
        of_files, file_updates = await check_assets(self._session, files, self._states)
        site = self._limits | {"pages": progress.pages, "failed": progress.failed}
        state = replace(self.watch.state, site=site, crawl={}, cookies=self._crawler.cookies)
        builder = OutcomeBuilder(replace(self.watch, state=state), self._session.effective, self._clock())
        builder.watch = replace(builder.watch, page=PageState(blind_spot=progress.blind_spot))
        builder.pages = [*self._unsaved, *file_updates]

        extent = counted(progress.pages, "page") + (
            f", and {progress.failed:,} that failed" if progress.failed else ""
        )
        extent += "; the page limit left others out" if self._frontier.cut else ""
        news = progress.news(of_files)
        if self._is_first:
            builder.first(extent)
        elif news.summary or progress.kinds:
            summary = news.summary or f"{' and '.join(progress.kinds)} changes"
            alert = bool(news.summary)
            builder.changed(
                summary,
                news.changes,
                alert=alert,
                news=news.changes,
                kinds=progress.all_kinds,
                pages=news.pages,
            )
        else:
            builder.remark(extent)
        return builder
