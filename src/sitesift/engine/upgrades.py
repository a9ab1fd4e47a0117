"""Recognise a baseline that an earlier release fetched in another way, so that no upgrade raises an alert."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from sitesift.check.inputs import CheckInput, Detection, ListNews
from sitesift.document.parsed import ParsedPage
from sitesift.document.refresh import quick_refresh
from sitesift.engine.confirm import Refetch, detect_and_confirm
from sitesift.engine.detector_pool import DetectorPool
from sitesift.errors import PageError
from sitesift.model.items import ListState
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult, Page
from sitesift.store.chains import DamagedVersionError


async def has_outdated_baseline(
    check: CheckInput, fetched: FetchResult, detectors: DetectorPool, *, wants_json: bool = False
) -> bool:
    """Whether the baseline is a stub whose refresh is now followed, or a page that now comes as JSON."""
    if check.page.final_url or not check.baseline or not (fetched.refresh_stub or wants_json):
        return False
    try:
        baseline = await asyncio.to_thread(check.baseline.fetched)
    except DamagedVersionError:
        return False
    if wants_json and _is_json(fetched.page) and not _is_json(baseline.page):
        return True
    if not (fetched.refresh_stub and quick_refresh(baseline.page, baseline.headers.get("refresh"))):
        return False
    try:  # Compare the old way one last time: if the stub itself has changed, that is news.
        return not (await detectors.detect(check, [replace(fetched, page=fetched.refresh_stub)])).news
    except PageError:
        return True


def lacks_flattened_parts(check: CheckInput, fetched: FetchResult) -> bool:
    """Whether the baseline is from before frames were read and dialogs dismissed, and this page has some."""
    is_old = bool(check.baseline) and not check.page.flattened_since
    return is_old and fetched.unflattened not in (None, fetched.page.first_batch or fetched.page)


async def detect_the_old_way(
    check: CheckInput,
    fetched: FetchResult,
    refetch: Refetch,
    pool: DetectorPool,
    narrow: Callable[[FetchResult], FetchResult],
) -> tuple[Detection, NewVersion | None]:
    """Compare the page as its baseline was read, one last time, and make the fuller page the baseline.

    `narrow` takes out of a fetch what the baseline was read without. A watch that would lose sight of its
    part in the fuller page keeps to the old way.
    """
    fuller: dict[Page, FetchResult] = {}

    async def narrowed(whole: FetchResult) -> FetchResult:
        part = await asyncio.to_thread(narrow, whole)
        fuller.setdefault(part.page, whole)
        return part

    async def refetch_narrowed() -> FetchResult:
        return await narrowed(await refetch())

    # The event's two versions will differ in more than the change, so it could not be completed later.
    check = replace(check, details=True)
    old, version = await detect_and_confirm(check, await narrowed(fetched), refetch_narrowed, pool)
    if old.page.pending:
        return old, version
    if version:  # The fetch that was confirmed.
        fetched = fuller[version.fetched.page]
    as_first = replace(check.as_first(), page=replace(old.page, hashes={}))
    with suppress(PageError):  # Such as a wall for those who refuse consent.
        new, flattened = await detect_and_confirm(as_first, fetched, refetch, pool)
        if not _sees_less(new, old, check):
            # The next check is to pass the gate by, and read the new baseline's fields and items.
            page = replace(new.page, looked_for=())
            listing = _to_read_again(old, new, check)
            return replace(old, page=page, hashes=new.hashes, listing=listing), flattened
    return old, version


def _sees_less(new: Detection, old: Detection, check: CheckInput) -> bool:
    known = check.state.shown_fields if old.fields is None else old.fields
    has_lost_a_field = any(known.get(name) and not value for name, value in (new.fields or {}).items())
    return has_lost_a_field or bool(new.page.blind_spot and not old.page.blind_spot)


def _to_read_again(detection: Detection, flattened: Detection, check: CheckInput) -> ListNews | None:
    """The list's news, with a state from which the next check reads the new baseline's items."""
    if not (state := detection.listing.state if detection.listing else check.state.listing):
        return None
    extent = flattened.listing.state if flattened.listing else state
    unread = ListState(
        count=state.count, marks=state.marks, is_expanded=extent.is_expanded, reach=extent.reach
    )
    return replace(detection.listing or ListNews(state=state), state=unread)


def _is_json(page: Page) -> bool:
    return next(ParsedPage(page).likely_formats()) == "json"
