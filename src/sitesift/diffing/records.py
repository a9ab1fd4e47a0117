"""Compare two tables of records, whatever the order of their rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sitesift.diffing.words import word_spans
from sitesift.model.changes import Change, Kind, Op, Place, Record, Value


def compare_records(old: list[Record], new: list[Record]) -> list[Change]:
    """Rows removed, added and changed. A place holds the row's index in each table."""
    gone, came = _lacking(old, new), _lacking(new, old)
    partners = dict(_partners(old, new, gone, came))
    removed = sorted(gone - set(partners.values()))
    changes = [_change(Op.REMOVED, row_text(old[i]), None, Place(i)) for i in removed]
    for j in sorted(came):
        i = partners.get(j)
        op, was = (Op.ADDED, None) if i is None else (Op.CHANGED, row_text(old[i]))
        changes.append(_change(op, was, row_text(new[j]), Place(i, j)))
    return changes


def record_change(old: Record | None, new: Record | None) -> Change:
    """A row that was added, removed or changed, as a change of text."""
    op = Op.ADDED if old is None else Op.REMOVED if new is None else Op.CHANGED
    was, now = (None if record is None else row_text(record) for record in (old, new))
    return _change(op, was, now, Place())


def row_text(record: Record) -> str:
    return " | ".join(value_text(value) for value in record.values())


def value_text(value: Value) -> str:
    return (", ".join(value) if isinstance(value, list) else value) or "(none)"


def _change(op: Op, old: str | None, new: str | None, place: Place) -> Change:
    words = word_spans(old, new) if old is not None and new is not None else None
    return Change(op, Kind.CONTENT, old, new, words, item=True, place=place)


def _lacking(rows: Sequence[Record], others: Sequence[Record]) -> set[int]:
    """The indexes of the rows that `others` does not have as often."""
    unmatched = Counter(repr(sorted(row.items())) for row in others)
    lacking = set()
    for index, row in enumerate(rows):
        unmatched[key := repr(sorted(row.items()))] -= 1
        if unmatched[key] < 0:
            lacking.add(index)
    return lacking


def _partners(
    old: list[Record], new: list[Record], gone: set[int], came: set[int]
) -> Iterator[tuple[int, int]]:
    """Rows are the same record if they agree in the field that names them, or else in most fields."""
    gone, came = set(gone), set(came)
    fields = sorted(old[0] if old else (), key=lambda field: -_naming_power(field, old, new))
    for field in fields:
        old_rows, new_rows = _by_unique_value(old, field), _by_unique_value(new, field)
        for value, j in new_rows.items():
            i = old_rows.get(value, -1)
            if i in gone and j in came:
                agreeing = sum(bool(kept) and kept == new[j].get(name) for name, kept in old[i].items())
                if field == fields[0] or agreeing > len(fields) / 2:
                    gone.remove(i)
                    came.remove(j)
                    yield j, i


def _by_unique_value(rows: list[Record], field: str) -> dict[str, int]:
    values = [value_text(row[field]) if row.get(field) else "" for row in rows]
    counts = Counter(values)
    return {value: index for index, value in enumerate(values) if value and counts[value] == 1}


def _naming_power(field: str, *tables: list[Record]) -> float:
    """A name differs from row to row. Ranks and prices do too, so a value with words counts for more."""
    values = [value for rows in tables for value in _by_unique_value(rows, field)]
    return sum(1 if sum(map(str.isalpha, value)) > 3 else 0.5 for value in values)  # More than "EUR".
