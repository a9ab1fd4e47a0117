"""An xlsx workbook, in which text stays text and numbers and dates are real ones."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook  # type: ignore[import-untyped]

from sitesift.errors import InputError
from sitesift.tables.cells import Row, as_text

# The format's own limits.
MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_CHARACTERS = 32_767
_FIRST_DATE = date(1900, 3, 1)

_MAX_COLUMN_WIDTH = 60


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"a spreadsheet holds {MAX_COLUMNS:,} columns: use another format")
    options = {"constant_memory": True, "use_zip64": True, "default_date_format": "yyyy-mm-dd"}
    with TemporaryDirectory() as scratch, Workbook(stream, options | {"tmpdir": scratch}) as book:
        sheet = book.add_worksheet()
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        widths = [_put(sheet, 0, at, name) for at, name in enumerate(columns)]
        count = 0
        for count, row in enumerate(rows, 1):
            if count > MAX_ROWS:
                raise InputError(f"a spreadsheet holds {MAX_ROWS:,} rows: use csv or jsonl")
            for at, name in enumerate(columns):
                widths[at] = max(widths[at], _put(sheet, count, at, row.get(name)))
        for at, width in enumerate(widths):
            sheet.set_column(at, at, min(width + 3, _MAX_COLUMN_WIDTH))
        if columns:
            sheet.autofilter(0, 0, count, len(columns) - 1)


def _put(sheet: Any, row: int, column: int, value: object) -> int:
    """Write one cell, and return its width in characters."""
    text = as_text(value)
    if len(text) > MAX_CHARACTERS:
        text = text[: MAX_CHARACTERS - 1] + "…"
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool) and _fits(value):
        sheet.write_number(row, column, value)
    elif isinstance(value, date) and not isinstance(value, datetime) and value >= _FIRST_DATE:
        sheet.write_datetime(row, column, value)
    elif text.startswith("<r>"):  # XlsxWriter would take this for its own markup, and not escape it.
        sheet.write_rich_string(row, column, "<", "r", text[2:])
    elif text:
        sheet.write_string(row, column, text)
    return len(text)


def _fits(number: float | Decimal) -> bool:
    """A spreadsheet keeps 15 digits, and would round a longer identifier."""
    return -(10**15) < number < 10**15
