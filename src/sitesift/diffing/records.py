"""A record as text, and the change from one version of it to another."""

from sitesift.diffing.words import word_spans
from sitesift.model.changes import Change, Kind, Op, Record, Value


def record_change(old: Record | None, new: Record | None) -> Change:
    """A row that was added, removed or changed, as a change of text."""
    op = Op.ADDED if old is None else Op.REMOVED if new is None else Op.CHANGED
    was, now = (None if record is None else row_text(record) for record in (old, new))
    words = word_spans(was, now) if was is not None and now is not None else None
    return Change(op, Kind.CONTENT, was, now, words, item=True)


def row_text(record: Record) -> str:
    return " | ".join(value_text(value) for value in record.values())


def text_of(value: Value) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def value_text(value: Value) -> str:
    return text_of(value) or "(none)"
