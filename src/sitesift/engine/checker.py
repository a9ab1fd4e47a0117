"""One check of one watch. The command line, the scheduler and the workers all run this.

fetch → identical? → detect → confirm (`confirm.py`) → outcome → commit → review (`reviews.py`)
"""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from sitesift.check.inputs import CheckInput, StoredPage, StoredRows
from sitesift.check.options import EffectiveOptions
from sitesift.check.outcome import OutcomeBuilder
from sitesift.document.imported import is_imported
from sitesift.engine.assets import check_assets
from sitesift.engine.commits import LOST_RACE, Committer
from sitesift.engine.detector_pool import DetectorPool
from sitesift.engine.holds import due_after_hold
from sitesift.engine.rendered import detect_page
from sitesift.engine.reviews import Reviewer
from sitesift.engine.session import CheckSession
from sitesift.engine.sites import SiteCheck
from sitesift.engine.upgrades import has_outdated_baseline
from sitesift.errors import FetchError, PageError, SitesiftError
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.holds import HostHeldError
from sitesift.model.outcomes import CheckResult, Outcome
from sitesift.model.reviews import ReviewRequest
from sitesift.model.times import Clock
from sitesift.model.watches import PageState, Watch, WatchState
from sitesift.settings import Settings
from sitesift.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checker:
    store: Store
    settings: Settings
    clock: Clock
    fetcher: Fetcher
    detectors: DetectorPool
    committer: Committer
    reviewer: Reviewer
    details: bool  # As in `CheckInput`.

    async def check(
        self, watch: Watch, effective: EffectiveOptions, release_slot: Callable[[], None]
    ) -> tuple[CheckResult, ReviewRequest | None]:
        """Whatever a page does becomes a result. Only a database that cannot be written raises.

        A request that comes with the result is for `reviewer`, and its alert waits until then.
        """
        session = CheckSession(self.fetcher, watch, effective, self.settings.confirm_delay, release_slot)
        return await self.check_in(session, watch)

    async def check_in(self, session: CheckSession, watch: Watch) -> tuple[CheckResult, ReviewRequest | None]:
        """As `check`, with the pages that `session` brings."""
        effective = session.effective
        is_site = effective.options.site
        site = SiteCheck(watch, session, self.store, self.detectors, self.clock) if is_site else None
        try:
            outcome, result = (await (site.run() if site else self._check(watch, session))).succeeded()
        except HostHeldError as held:
            outcome, result = self._put_off(site.watch if site else watch, held)
        except Exception as error:  # noqa: BLE001 (a fault of ours on one page must not stop the other watches)
            outcome, result = self._failed(site.watch if site else watch, session, _explained(error))
        session.release_slot()
        if await self.committer.commit(outcome := self.reviewer.holding(outcome)):
            return result, outcome.review
        # Another check or an edit committed first. The next check finds any change that this one saw.
        _, lost = OutcomeBuilder(watch, effective, self.clock()).failed(PageError(LOST_RACE))
        return replace(lost, fields=watch.fields), None

    def _failed(
        self, watch: Watch, session: CheckSession, error: SitesiftError
    ) -> tuple[Outcome, CheckResult]:
        watch = replace(watch, state=replace(watch.state, cookies=session.cookies))
        outcome, result = OutcomeBuilder(watch, session.effective, self.clock()).failed(error)
        if isinstance(error, FetchError) and error.retry_after:
            until = result.checked_at + timedelta(seconds=error.retry_after)
            outcome = replace(outcome, watch=due_after_hold(outcome.watch, until))
        return outcome, result

    def _put_off(self, watch: Watch, held: HostHeldError) -> tuple[Outcome, CheckResult]:
        """The page was not asked for, so this is no failure of the watch. It shows why it waits."""
        result = CheckResult(
            id=watch.id,
            name=watch.name,
            url=watch.url,
            checked_at=self.clock(),
            status="error",
            error=str(held),
        )
        if not watch.state.failures:  # A failure's own reason says more.
            watch = replace(watch, error=result.error)
        return Outcome(watch=due_after_hold(watch, held.until)), result

    async def _check(self, watch: Watch, session: CheckSession) -> OutcomeBuilder:
        if not session.effective.options.gather:
            return await self._check_page(watch, session)
        from sitesift.engine.catalogues import CatalogueCheck  # Slow to import, and few watches need it.

        return await CatalogueCheck(watch, session, self.store, self.clock).run()

    async def _check_page(self, watch: Watch, session: CheckSession) -> OutcomeBuilder:
        check = await self._input(watch, session.effective)
        fetched = await session.fetch(check.page.validators if check.can_use_gate else None)
        if fetched.page.is_large:
            session.release_slot()
        if await has_outdated_baseline(check, fetched, self.detectors, wants_json=session.wants_json):
            watch = replace(watch, page=PageState(), state=WatchState(failures=watch.state.failures))
            check = await self._input(watch, session.effective)
        detection, version = await detect_page(check, fetched, session.fetch_again, self.detectors)
        builder = OutcomeBuilder(watch, session.effective, self.clock())
        if detection.assets is not None:
            known = await asyncio.to_thread(self.store.pages.states, watch.id)
            changes, builder.pages = await check_assets(session, detection.assets, known)
            detection = replace(
                detection, changes=(*detection.changes, *changes), news=(*detection.news, *changes)
            )
        builder.found(check, detection, version, replace(fetched, cookies=session.cookies))
        return builder

    async def _input(self, watch: Watch, effective: EffectiveOptions) -> CheckInput:
        options = effective.options
        pinned = None
        if options.against_pinned:
            pinned = await asyncio.to_thread(self.store.versions.pinned, watch.id)
        has_rows = watch.state.listing or options.follows_items or options.wrapper
        return CheckInput(
            url=watch.url,
            options=options,
            page=watch.page,
            state=watch.state,
            baseline=self._stored(watch.page.version_id),
            pinned=self._stored(pinned.id if pinned and not is_imported(pinned.content_type) else None),
            last_alerted=self._stored(watch.state.alerted_version_id if options.when else None),
            visual_baseline=self._visual_baseline(watch.page) if options.visual else None,
            rows=StoredRows(partial(self.store.rows.remembered, watch.id) if has_rows else dict),
            # The event will name the pinned version, not the baseline, so it cannot be completed later.
            details=self.details or pinned is not None,
        )

    def _stored(self, version_id: int | None) -> StoredPage | None:
        return StoredPage(version_id, self.store.versions.read) if version_id else None

    def _visual_baseline(self, page: PageState) -> StoredPage | None:
        if page.visual_source and (version_id := page.visual_version_id or page.version_id):
            return StoredPage(version_id, partial(self.store.versions.read, screenshot=True))
        return None


def _explained(error: Exception) -> SitesiftError:
    if isinstance(error, SitesiftError):
        return error
    log.debug("a check failed", exc_info=error)
    return PageError(f"sitesift failed on this page ({type(error).__name__}): please report it")
