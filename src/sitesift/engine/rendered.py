"""Detect and confirm a page, allowing for frames that fail and for a baseline that has none."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sitesift.check.frames import (
    has_failed_frames,
    may_have_failed_frames,
    with_failed_frames_restored,
    without_first_readings,
)
from sitesift.check.inputs import CheckInput, Detection
from sitesift.check.unflattened import selects_what_was_left_out
from sitesift.engine.confirm import Refetch, detect_and_confirm
from sitesift.engine.detector_pool import DetectorPool
from sitesift.engine.upgrades import detect_the_old_way, lacks_flattened_parts
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult
from sitesift.store.chains import DamagedVersionError

# A frame that fails at first and loads within this many checks had a mishap. Later, its coming is news.
FRAME_RETRIES = 2


async def detect_page(
    check: CheckInput, fetched: FetchResult, refetch: Refetch, pool: DetectorPool
) -> tuple[Detection, NewVersion | None]:
    """As `detect_and_confirm`, which is all that a page from elsewhere goes through."""
    if fetched.unflattened is None:
        return await detect_and_confirm(check, fetched, refetch, pool)
    if lacks_flattened_parts(check, fetched):
        detection, version = await detect_the_old_way(
            check, fetched, refetch, pool, FetchResult.as_unflattened
        )
    else:
        detection, version = await _detect_flattened(check, fetched, refetch, pool)
    retries = max(check.page.frame_retries - 1, 0)
    if version and not check.page.flattened_since and has_failed_frames(version.fetched.page):
        retries = FRAME_RETRIES
    return replace(detection, page=replace(detection.page, frame_retries=retries)), version


async def _detect_flattened(
    check: CheckInput, fetched: FetchResult, refetch: Refetch, pool: DetectorPool
) -> tuple[Detection, NewVersion | None]:
    check = replace(check, page=check.page.as_flattened())

    async def refetch_as_watched() -> FetchResult:
        return await asyncio.to_thread(_as_watched, check, await refetch())

    fetched = await asyncio.to_thread(_as_watched, check, fetched)
    if check.baseline and check.page.frame_retries:
        narrow = partial(without_first_readings, check)
        with suppress(DamagedVersionError):  # Detection tells of it.
            if await asyncio.to_thread(narrow, fetched) is not fetched:
                return await detect_the_old_way(check, fetched, refetch_as_watched, pool, narrow)
    return await detect_and_confirm(check, fetched, refetch_as_watched, pool)


def _as_watched(check: CheckInput, fetched: FetchResult) -> FetchResult:
    """The fetch with its failed frames restored, or with its consent dialog if the watch is of that."""
    if may_have_failed_frames(check, fetched):
        with suppress(DamagedVersionError):  # Detection tells of it.
            fetched = with_failed_frames_restored(check, fetched)
    return fetched.as_unflattened() if selects_what_was_left_out(check.options, fetched) else fetched
