"""Detect and confirm a page, allowing for frames that fail and for a baseline that has none."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from sitesift.check.frames import may_have_failed_frames, with_failed_frames_restored
from sitesift.check.inputs import CheckInput, Detection
from sitesift.engine.confirm import Refetch, detect_and_confirm
from sitesift.engine.detector_pool import DetectorPool
from sitesift.engine.upgrades import detect_the_old_way, lacks_flattened_parts
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult
from sitesift.store.chains import DamagedVersionError


async def detect_page(
    check: CheckInput, fetched: FetchResult, refetch: Refetch, pool: DetectorPool
) -> tuple[Detection, NewVersion | None]:
    """As `detect_and_confirm`, which is all that a page from elsewhere goes through."""
    if fetched.unflattened is None:
        return await detect_and_confirm(check, fetched, refetch, pool)
    if lacks_flattened_parts(check, fetched):
        return await detect_the_old_way(check, fetched, refetch, pool)

    async def refetch_restored() -> FetchResult:
        return await _restored(check, await refetch())

    check = replace(check, page=check.page.as_flattened())
    return await detect_and_confirm(check, await _restored(check, fetched), refetch_restored, pool)


async def _restored(check: CheckInput, fetched: FetchResult) -> FetchResult:
    if may_have_failed_frames(check, fetched):
        with suppress(DamagedVersionError):  # Detection tells of it.
            return await asyncio.to_thread(with_failed_frames_restored, check, fetched)
    return fetched
