"""Put rows in the order that a person expects: numbers and dates by value, and empty cells last."""

import re
from collections.abc import Sequence
from typing import Any

from sitesift.extract.rows import ExtractedRow
from sitesift.tables.cells import as_text

_DIGITS = re.compile(r"\d+")


def sorted_by(column: str, rows: Sequence[ExtractedRow], descending: bool) -> list[ExtractedRow]:
    """A column that is no field is that of the sources."""
    filled = [row for row in rows if row.data.get(column, row.source)]
    empty = [row for row in rows if not row.data.get(column, row.source)]
    return sorted(filled, key=lambda row: _key(column, row), reverse=descending) + empty


def _key(column: str, row: ExtractedRow) -> tuple[int, Any]:
    parsed = row.parsed.get(column, {})
    for rank, part in enumerate(("number", "date")):
        if parsed.get(part) is not None and not isinstance(parsed[part], list):
            return rank, parsed[part]
    text = as_text(row.data.get(column, row.source)).casefold()
    return 2, _DIGITS.sub(lambda digits: digits[0].zfill(20), text)  # So "page 9" comes before "page 10".
