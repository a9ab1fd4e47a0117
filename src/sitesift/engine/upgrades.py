"""Recognise a baseline that release 0.1 fetched in another way, so that the upgrade alone raises no alert."""

import asyncio
from dataclasses import replace

from sitesift.check.inputs import CheckInput
from sitesift.document.parsed import ParsedPage
from sitesift.document.refresh import quick_refresh
from sitesift.engine.detector_pool import DetectorPool
from sitesift.errors import PageError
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


def _is_json(page: Page) -> bool:
    return next(ParsedPage(page).likely_formats()) == "json"
