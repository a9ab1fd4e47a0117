"""Settle the usual check from an excerpt of the page. In any doubt, leave it to a full assessment.

A page that is not read in full has no hashes by kind yet. `Archive.hashed` adds them when they are asked for.
"""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.compare.failures import why_failed
from sitesift.compare.noise.hiding import Sample
from sitesift.compare.noise.sifting import sift
from sitesift.document import Document
from sitesift.document.excerpts import read_differences, read_title
from sitesift.document.formats.source import Source
from sitesift.document.html.abridging import STAND_IN
from sitesift.model.changes import Change, Op
from sitesift.model.pages import Reply
from sitesift.monitor.checking.cases import Case, Finding


def glance(case: Case, reply: Reply, source: Source, baseline: Source | None) -> Finding | None:
    """`source` is the reply's page, and `baseline` the case's."""
    if baseline is None:
        title = read_title(source)
        return _stored(case, reply, title) if title and _is_real(case, title, None) else None
    if not (excerpts := read_differences(baseline, source)):
        return None
    old, new = excerpts
    if new.same_as(old):
        return _unchanged(case, reply, new)
    if not _is_real(case, new, old):
        return None
    was, now = Sample(old, case.baseline_time()), Sample(new, reply.server_time)
    sifted = sift(was, [now], (), case.page.recent, int(reply.fetched_at.timestamp()))
    if not sifted.changes:
        # Where a clock runs in the text, the next check needs the hashes of this page and not the baseline's.
        return _unchanged(case, reply, new) if old.hashes["content"] == new.hashes["content"] else None
    if _may_be_moves(sifted.changes):
        return None
    return replace(
        _stored(case, reply, new),
        changes=tuple(sifted.changes),
        news=case.wanted(sifted.changes),
        marks=tuple(sifted.marks),
        refetches=sifted.refetches,
    )


def _is_real(case: Case, new: Document, old: Document | None) -> bool:
    baseline = (lambda: old) if old else None
    return not why_failed(new, baseline, requested_url=case.url, browser=case.options.browser, changed=True)


def _may_be_moves(changes: Sequence[Change]) -> bool:
    """What moved, and whether that matters, depends on all that lies between."""
    left, came = ({change.old for change in changes} - {None}), {change.new for change in changes}
    return (
        any(change.op is Op.MOVED for change in changes)
        or not left.isdisjoint(came)
        or any(STAND_IN in text for text in left | came if text)
    )


def _stored(case: Case, reply: Reply, excerpt: Document) -> Finding:
    hashes = {"bytes": reply.page.digest}
    page = case.after(reply, hashes | {"content": reply.page.digest}, stored=True)
    return Finding(page=page, hashes=hashes, title=excerpt.title, is_html=True)


def _unchanged(case: Case, reply: Reply, excerpt: Document) -> Finding:
    hashes = {"bytes": reply.page.digest, "content": case.page.hashes["content"]}
    return Finding(page=case.after(reply, hashes, stored=False), title=excerpt.title, is_html=True)
