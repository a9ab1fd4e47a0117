"""Take a fetched page to a finding, fetching it again as often as that needs."""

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

_MAX_MARKS = 24


async def detect_and_confirm(
    case: CheckInput, reply: FetchResult, refetch: Callable[[], Awaitable[FetchResult]], readers: DetectorPool
) -> tuple[Detection, NewVersion | None]:
    """Raise PageError if the reply is no real page."""
    known = case.page.hashes if case.same_bytes_suffice else {}
    is_known = reply.not_modified or reply.page.digest == known.get("bytes")
    tokenless = _tokenless(reply.page) if case.tokens_are_idle and not is_known else None
    if is_known or (tokenless and tokenless == known.get("tokenless")):
        return Detection(page=_dated(_revalidated(case.page, reply), reply)), None

    try:
        finding, last = await _confirmed(case, reply, refetch, readers)
    except DamagedVersionError as damage:
        finding, last = await _begun_again(case, reply, readers, damage), reply
    page = finding.page if finding.page.pending else _dated(finding.page, reply)
    if tokenless and finding.is_html and last is reply and page.hashes not in ({}, case.page.hashes):
        page = replace(page, hashes=page.hashes | {"tokenless": tokenless})
    return replace(finding, page=page), NewVersion(last, finding.hashes) if finding.hashes else None


async def _confirmed(
    case: CheckInput, reply: FetchResult, refetch: Callable[[], Awaitable[FetchResult]], readers: DetectorPool
) -> tuple[Detection, FetchResult]:
    """The finding, and the reply that it is about."""
    replies = [reply]
    finding = await readers.detect(case, replies)
    marks, wanted = finding.marks, finding.refetches
    while wanted:
        try:
            again = await refetch()
            if _is_the_same(case, finding, again, replies[-1]):
                replies, wanted = [*replies, replies[-1]], wanted - 1
            else:
                finding = await readers.detect(case, [*replies, again])
                replies, wanted, marks = [*replies, again], finding.refetches, finding.marks + marks
        except (FetchError, PageError):
            if case.page.pending:  # Seen at two checks running is confirmation enough.
                break
            return Detection(
                page=replace(case.page, pending=True), remark="a change awaits confirmation"
            ), reply
    recent = tuple(dict.fromkeys(marks + case.page.recent))[:_MAX_MARKS]
    return replace(finding, page=replace(finding.page, recent=recent)), replies[-1]


async def _begun_again(
    case: CheckInput, reply: FetchResult, readers: DetectorPool, damage: Exception
) -> Detection:
    """The page becomes the baseline. What changed cannot be shown, so that it may have is told."""
    finding = await readers.detect(replace(case, baseline=None, pinned=None, last_alerted=None), [reply])
    if case.page.stored_content in (finding.page.stored_content, reply.page.digest) or finding.fields:
        return finding
    changes = (Change(Op.ADDED, Kind.CONTENT, None, f"The page may have changed, but {damage}"),)
    return replace(finding, changes=changes, news=changes, rule_holds=True)


def _is_the_same(case: CheckInput, finding: Detection, one: FetchResult, other: FetchResult) -> bool:
    if one.page.body == other.page.body:
        return True
    return (
        case.tokens_are_idle
        and finding.is_html
        and without_tokens(one.page.body) == without_tokens(other.page.body)
    )


def _tokenless(page: Page) -> str:
    return sha256(without_tokens(page.body)).hexdigest()


def _dated(page: PageState, reply: FetchResult) -> PageState:
    return replace(page, stored_seen_at=int(reply.server_time.timestamp())) if page.shows_baseline else page


def _revalidated(page: PageState, reply: FetchResult) -> PageState:
    if reply.not_modified:
        return replace(page, pending=False)
    headers = reply.headers
    return replace(page, etag=headers.get("etag"), last_modified=headers.get("last-modified"), pending=False)
