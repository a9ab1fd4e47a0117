"""Take a fetched page to a finding, fetching it again as often as that needs."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from hashlib import sha256

from sitesift.errors import FetchError, PageError
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import Reply
from sitesift.model.watches import PageState
from sitesift.monitor.checking.cases import Case, Finding
from sitesift.monitor.checking.readers import Readers

_MOST_MARKS = 24


async def examine(
    case: Case, reply: Reply, refetch: Callable[[], Awaitable[Reply]], readers: Readers
) -> tuple[Finding, NewVersion | None]:
    """Raise PageError if the reply is no real page."""
    if reply.not_modified or (case.same_bytes_suffice and _has_known_bytes(case, reply)):
        return Finding(page=_dated(_revalidated(case.page, reply), reply)), None

    replies = [reply]
    finding = await readers.assess(case, replies)
    marks, wanted = finding.marks, finding.refetches
    while wanted:
        try:
            again = await refetch()
            if again.page.body == replies[-1].page.body:
                replies, wanted = [*replies, replies[-1]], wanted - 1
            else:
                finding = await readers.assess(case, [*replies, again])
                replies, wanted, marks = [*replies, again], finding.refetches, finding.marks + marks
        except (FetchError, PageError):
            if case.page.pending:  # Seen at two checks running is confirmation enough.
                break
            return Finding(page=replace(case.page, pending=True), remark="a change awaits confirmation"), None

    recent = tuple(dict.fromkeys(marks + case.page.recent))[:_MOST_MARKS]
    version = NewVersion(replies[-1], finding.hashes) if finding.hashes else None
    return replace(finding, page=_dated(replace(finding.page, recent=recent), reply)), version


def _has_known_bytes(case: Case, reply: Reply) -> bool:
    return sha256(reply.page.body).hexdigest() == case.page.hashes.get("bytes")


def _dated(page: PageState, reply: Reply) -> PageState:
    as_stored = page.stored_content == page.hashes.get("content")
    return replace(page, stored_seen_at=int(reply.server_time.timestamp())) if as_stored else page


def _revalidated(page: PageState, reply: Reply) -> PageState:
    if reply.not_modified:
        return replace(page, pending=False)
    headers = reply.headers
    return replace(page, etag=headers.get("etag"), last_modified=headers.get("last-modified"), pending=False)
