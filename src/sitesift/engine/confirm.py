"""Take a fetched page to a detection, fetching it again as often as that needs."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from hashlib import sha256

from sitesift.check.inputs import CheckInput, Detection
from sitesift.document.html.blanking import without_tokens
from sitesift.engine.detector_pool import DetectorPool
from sitesift.errors import FetchError, PageError
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult, Page
from sitesift.model.watches import PageState
from sitesift.store.chains import DamagedVersionError

_MAX_SIGNATURES = 24


async def detect_and_confirm(
    check: CheckInput,
    fetched: FetchResult,
    refetch: Callable[[], Awaitable[FetchResult]],
    detectors: DetectorPool,
) -> tuple[Detection, NewVersion | None]:
    """Raise PageError if the fetch brought no real page."""
    known = check.page.hashes if check.same_bytes_suffice else {}
    is_known = fetched.not_modified or fetched.page.digest == known.get("bytes")
    tokenless = _tokenless(fetched.page) if check.tokens_are_idle and not is_known else None
    if is_known or (tokenless and tokenless == known.get("tokenless")):
        return Detection(page=_dated(_revalidated(check.page, fetched), fetched)), None

    try:
        detection, last = await _confirmed(check, fetched, refetch, detectors)
    except DamagedVersionError as damage:
        detection, last = await _begun_again(check, fetched, detectors, damage), fetched
    page = detection.page if detection.page.pending else _dated(detection.page, fetched)
    if tokenless and detection.is_html and last is fetched and page.hashes not in ({}, check.page.hashes):
        page = replace(page, hashes=page.hashes | {"tokenless": tokenless})
    return replace(detection, page=page), NewVersion(last, detection.hashes) if detection.hashes else None


async def _confirmed(
    check: CheckInput,
    fetched: FetchResult,
    refetch: Callable[[], Awaitable[FetchResult]],
    detectors: DetectorPool,
) -> tuple[Detection, FetchResult]:
    """The detection, and the fetch that it is about."""
    fetches = [fetched]
    detection = await detectors.detect(check, fetches)
    signatures, wanted = detection.signatures, detection.refetches
    while wanted:
        try:
            again = await refetch()
            if _is_the_same(check, detection, again, fetches[-1]):
                fetches, wanted = [*fetches, fetches[-1]], wanted - 1
            else:
                detection = await detectors.detect(check, [*fetches, again])
                fetches, wanted, signatures = (
                    [*fetches, again],
                    detection.refetches,
                    detection.signatures + signatures,
                )
        except (FetchError, PageError):
            if check.page.pending:  # Seen at two checks running is confirmation enough.
                break
            return Detection(
                page=replace(check.page, pending=True), remark="a change awaits confirmation"
            ), fetched
    recent = tuple(dict.fromkeys(signatures + check.page.recent))[:_MAX_SIGNATURES]
    return replace(detection, page=replace(detection.page, recent=recent)), fetches[-1]


async def _begun_again(
    check: CheckInput, fetched: FetchResult, detectors: DetectorPool, damage: Exception
) -> Detection:
    """The page becomes the baseline. What changed cannot be shown, so that it may have is told."""
    detection = await detectors.detect(
        replace(check, baseline=None, pinned=None, last_alerted=None), [fetched]
    )
    if check.page.stored_content in (detection.page.stored_content, fetched.page.digest) or detection.fields:
        return detection
    changes = (Change(Op.ADDED, Kind.CONTENT, None, f"The page may have changed, but {damage}"),)
    return replace(detection, changes=changes, news=changes, rule_holds=True)


def _is_the_same(check: CheckInput, detection: Detection, one: FetchResult, other: FetchResult) -> bool:
    if one.page.body == other.page.body:
        return True
    return (
        check.tokens_are_idle
        and detection.is_html
        and without_tokens(one.page.body) == without_tokens(other.page.body)
    )


def _tokenless(page: Page) -> str:
    return sha256(without_tokens(page.body)).hexdigest()


def _dated(page: PageState, fetched: FetchResult) -> PageState:
    return replace(page, stored_seen_at=int(fetched.server_time.timestamp())) if page.shows_baseline else page


def _revalidated(page: PageState, fetched: FetchResult) -> PageState:
    if fetched.not_modified:
        return replace(page, pending=False)
    headers = fetched.headers
    return replace(page, etag=headers.get("etag"), last_modified=headers.get("last-modified"), pending=False)
