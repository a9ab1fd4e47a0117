"""Settle the usual check from an excerpt of the page. In any doubt, leave it to a full assessment.

A page that is not read in full has no hashes by kind yet. `Archive.hashed` adds them when they are asked for.
"""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.check.inputs import CheckInput, Detection
from sitesift.diffing.abridging import LEFT_OUT
from sitesift.diffing.excerpts import read_differences, read_title
from sitesift.document import Document
from sitesift.document.parsed import ParsedPage
from sitesift.document.text import squeeze
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState
from sitesift.noise.filtering import filter_noise
from sitesift.noise.masking import Sample
from sitesift.noise.soft_errors import soft_error


def glance(
    check: CheckInput, fetched: FetchResult, source: ParsedPage, baseline: ParsedPage | None
) -> Detection | None:
    """The caller holds the sources of both pages, so that a full assessment need not parse them again."""
    if baseline is None:
        title = read_title(source)
        return _stored(check, fetched, title) if title and _is_real(check, title, None) else None
    if not (excerpts := read_differences(baseline, source)):
        return None
    old, new = excerpts
    if new.same_as(old):
        return _unchanged(check, fetched, new)
    if not _is_real(check, new, old):
        return None
    was, now = Sample(old, check.baseline_time()), Sample(new, fetched.server_time)
    sifted = filter_noise(was, [now], (), check.page.recent, int(fetched.fetched_at.timestamp()))
    if not sifted.changes:
        # Where a clock runs in the text, the next check needs the hashes of this page and not the baseline's.
        return _unchanged(check, fetched, new) if old.hashes["content"] == new.hashes["content"] else None
    if _may_be_rearranged(sifted.changes):
        return None
    return replace(
        _stored(check, fetched, new),
        changes=tuple(sifted.changes),
        news=check.wanted(sifted.changes),
        signatures=tuple(sifted.signatures),
        refetches=sifted.refetches,
    )


def with_content_hash(page: PageState, baseline: Document) -> PageState:
    """A glance names the baseline's content by the hash of its bytes. Once it has been read, mend that."""
    if page.stored_content != baseline.page.digest:
        return page
    content = baseline.hashes["content"]
    hashes = page.hashes | {"content": content} if page.shows_baseline else page.hashes
    return replace(page, hashes=hashes, stored_content=content)


def _is_real(check: CheckInput, new: Document, old: Document | None) -> bool:
    baseline = (lambda: old) if old else None
    return not soft_error(
        new, baseline, requested_url=check.url, browser=check.options.browser, changed=bool(baseline)
    )


def _may_be_rearranged(changes: Sequence[Change]) -> bool:
    """Whether something moved, or a text was split or joined, depends on all that lies between."""
    left, came = ({change.old for change in changes} - {None}), {change.new for change in changes}
    texts = [(change.old or "", change.new or "") for change in changes if change.kind is Kind.CONTENT]
    return (
        any(change.op is Op.MOVED for change in changes)
        or any(LEFT_OUT in text for text in left | came if text)
        or not left.isdisjoint(came)
        or len({squeeze("".join(side)) for side in zip(*texts, strict=True)}) == 1
    )


def _stored(check: CheckInput, fetched: FetchResult, excerpt: Document) -> Detection:
    hashes = {"bytes": fetched.page.digest}
    page = check.after(fetched, hashes | {"content": fetched.page.digest}, stored=True)
    return Detection(page=page, hashes=hashes, title=excerpt.title, is_html=True)


def _unchanged(check: CheckInput, fetched: FetchResult, excerpt: Document) -> Detection:
    hashes = {"bytes": fetched.page.digest, "content": check.page.hashes["content"]}
    return Detection(page=check.after(fetched, hashes, stored=False), title=excerpt.title, is_html=True)
