"""Sort a table by one column, as a reader would."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from operator import itemgetter
from typing import Any, TypeVar

from sitesift.extract.rows import Parsed
from sitesift.lexicon.values import parse_month
from sitesift.model.changes import Value
from sitesift.tables.cells import as_text

T = TypeVar("T")

_DIGITS = re.compile(r"\d+")
_YEAR = re.compile(r"[12]\d{3}")
_MAX_MONTH_LENGTH = 30  # Trying every title would be slow.


def sorted_by(cell_of: Callable[[T], tuple[Value, Parsed]], rows: Iterable[T], descending: bool) -> list[T]:
    """Numbers and dates go by value. In either direction text follows them, and empty cells are last."""
    ranks: tuple[list[tuple[Any, T]], ...] = ([], [], [], [])
    for row in rows:
        rank, key = _place(*cell_of(row))
        ranks[rank].append((key, row))
    numbers, dates, *_ = ranks
    if dates and all(_YEAR.fullmatch(str(number)) for number, _ in numbers):  # Among dates, these are years.
        dates += [(date(year, 1, 1), row) for year, row in numbers]
        numbers.clear()
    return [row for rank in ranks for _, row in sorted(rank, key=itemgetter(0), reverse=descending)]


def _place(value: Value, parsed: Parsed) -> tuple[int, Any]:
    text = as_text(value).casefold()
    if len(text) <= _MAX_MONTH_LENGTH and _YEAR.search(text) and (month := parse_month(text)):
        return 1, month
    for rank, part in enumerate(("number", "date")):
        if parsed.get(part) is not None and not isinstance(parsed[part], list):
            return rank, parsed[part]
    return 2 if text else 3, _DIGITS.sub(lambda digits: digits[0].zfill(20), text)  # "9" before "10".
