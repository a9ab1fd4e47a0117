"""Take a fetched page through the gate and the detectors, and fetch it again to confirm the result."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from sitesift.check.gate import Fingerprint
from sitesift.check.inputs import CheckInput, Detection
from sitesift.engine.detector_pool import DetectorPool
from sitesift.errors import FetchError, PageError
from sitesift.model.changes import MAY_HAVE_CHANGED, Change, Kind, Op
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState
from sitesift.store.chains import DamagedVersionError

Refetch = Callable[[], Awaitable[FetchResult]]
_MAX_RECENT_SIGNATURES = 24


async def detect_and_confirm(
    check: CheckInput, fetched: FetchResult, refetch: Refetch, pool: DetectorPool
) -> tuple[Detection, NewVersion | None]:
    """What was found, and the version to store, if any. PageError if the fetch brought no real page."""
    first = Fingerprint(fetched, check.options)
    can_use_gate = check.can_use_gate and not check.page.has_clock_due(fetched.server_time)
    if first.matches(check.page.hashes if can_use_gate else {}):
        return Detection(page=_with_seen_time(_revalidated(check.page, fetched), fetched)), None
    try:
        detection, last = await _confirmed(check, first, refetch, pool)
    except DamagedVersionError as damage:
        detection, last = await _without_baseline(check, fetched, pool, damage), first
    page = detection.page if detection.page.pending else _with_seen_time(detection.page, fetched)
    if page.hashes.get("bytes") == last.fetched.page.digest:  # The state describes this very fetch.
        page = replace(page, hashes=page.hashes | last.hashes(is_html=detection.is_html))
    version = NewVersion(last.fetched, detection.hashes) if detection.hashes else None
    return replace(detection, page=page), version


async def _confirmed(
    check: CheckInput, first: Fingerprint, refetch: Refetch, pool: DetectorPool
) -> tuple[Detection, Fingerprint]:
    """The detection that held for as many fetches as it asked for, and the fetch that it is about."""
    last, fetches = first, [first.fetched]
    detection = await pool.detect(check, fetches)
    signatures, wanted = detection.signatures, detection.refetches
    while wanted:
        try:
            again = Fingerprint(await refetch(), check.options)
            if again.repeats(last, is_html=detection.is_html):
                fetches, wanted = [*fetches, last.fetched], wanted - 1
            else:
                detection = await pool.detect(check, [*fetches, again.fetched])
                last, fetches = again, [*fetches, again.fetched]
                signatures, wanted = detection.signatures + signatures, detection.refetches
        except (FetchError, PageError):
            if check.page.pending:  # Seen at two checks running is confirmation enough.
                break
            pending = replace(check.page, pending=True)
            return Detection(page=pending, remark="a change awaits confirmation"), first
    recent = tuple(dict.fromkeys(signatures + check.page.recent))[:_MAX_RECENT_SIGNATURES]
    return replace(detection, page=replace(detection.page, recent=recent)), last


async def _without_baseline(
    check: CheckInput, fetched: FetchResult, pool: DetectorPool, damage: Exception
) -> Detection:
    """Make the page the baseline, since the stored one is damaged, and say so if its content may differ."""
    detection = await pool.detect(check.as_first(), [fetched])
    if check.page.stored_content in (detection.page.stored_content, fetched.page.digest) or detection.fields:
        return detection
    changes = (Change(Op.ADDED, Kind.CONTENT, None, f"{MAY_HAVE_CHANGED}, but {damage}"),)
    return replace(detection, changes=changes, news=changes, rule_holds=True)


def _with_seen_time(page: PageState, fetched: FetchResult) -> PageState:
    """Note the time, if the server still shows the baseline's content."""
    return replace(page, stored_seen_at=int(fetched.server_time.timestamp())) if page.shows_baseline else page


def _revalidated(page: PageState, fetched: FetchResult) -> PageState:
    return replace(page if fetched.not_modified else page.with_validators(fetched.validators), pending=False)
