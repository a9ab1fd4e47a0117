"""Shorten a change's text for display."""

from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op, Span

# The brackets of wdiff and git, which still read where there is no colour.
WORD_MARKS = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}

_CONTEXT_CHARACTERS = 100
_MAX_CODE_CHARACTERS = 300
_MAX_CODE_SPANS = 24


def excerpt(change: Change) -> list[Span]:
    """Long unchanged stretches are cut short, and so is code. Changed content never is."""
    spans = spans_of(change)
    if change.kind is not Kind.CONTENT:
        if len(spans) > _MAX_CODE_SPANS:
            spans = [*spans[:_MAX_CODE_SPANS], ("kept", " …")]
        spans = [(op, text if op == "kept" else shorten(text, _MAX_CODE_CHARACTERS)) for op, text in spans]
    last = len(spans) - 1
    return [
        (op, _cut(text, head=index > 0 or not last, tail=index < last) if op == "kept" else text)
        for index, (op, text) in enumerate(spans)
    ]


def plain_excerpt(change: Change) -> str:
    """The excerpt as one text, with marks around the words of an edit."""
    return "".join(WORD_MARKS[op if change.words else "kept"].format(text) for op, text in excerpt(change))


def spans_of(change: Change) -> list[Span]:
    """The change's whole text, piece by piece, whatever its op."""
    if change.words:
        return list(change.words)
    if change.op is Op.MOVED:
        return [("kept", change.new or "")]
    sides: list[Span] = [("removed", change.old or ""), ("added", change.new or "")]
    return [span for span in sides if span[1]]


def _cut(text: str, *, head: bool, tail: bool) -> str:
    if len(text) <= _CONTEXT_CHARACTERS * (head + tail + 0.5):
        return text
    start, end = text[:_CONTEXT_CHARACTERS], text[-_CONTEXT_CHARACTERS:]
    start, end = start.rpartition(" ")[0] or start, end.partition(" ")[2] or end
    return f"{start + ' ' if head else ''}…{' ' + end if tail else ''}"
