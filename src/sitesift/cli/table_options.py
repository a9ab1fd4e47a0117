"""The flags that say how and where a table of rows is written, and the writing of that table."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import wraps
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar

import click

from sitesift.cli.format_choice import FormatChoice
from sitesift.cli.output import echo, echo_note, echo_table
from sitesift.errors import InputError
from sitesift.extract.extractor import FIRST_FIELDS, Extractor
from sitesift.extract.rows import ExtractedRow, flatten
from sitesift.model.changes import Record
from sitesift.tables import format_of, write_table
from sitesift.tables.files import check_writable, replacing

T = TypeVar("T")

_MAX_PREVIEW_ROWS = 8


@dataclass(frozen=True)
class TableOutput:
    format: str
    path: Path | None
    parsed: bool = False
    confidence: bool = False
    all_columns: bool = False

    @property
    def nested(self) -> bool:
        """Whether the format is JSON, which always has confidences and parsed values under their own keys."""
        return self.format in ("json", "jsonl")

    @classmethod
    def of(cls, format_name: str | None, output: Path | None, **flags: bool) -> Self:
        path = None if output == Path("-") else output
        return cls(format_name or (format_of(path) if path else "table"), path, **flags)

    @property
    def is_folded(self) -> bool:
        """Whether only so many columns are shown as fit a screen."""
        return self.format == "table" and self._on_terminal and not self.all_columns

    @property
    def _on_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def write(self, rows: Iterable[ExtractedRow], fields: Callable[[], Sequence[str] | None]) -> None:
        """Write the rows. If there are none, `fields` gives the header, or None to write nothing.

        So a run in which every page failed leaves an existing file as it was.
        """
        rows = iter(rows)
        first = self.first_of(rows)
        if names := list(first[0].data) if first else fields():
            shown = names[:FIRST_FIELDS] if self.is_folded else names
            with self.opened() as stream:
                self._write(stream, shown, chain(first, rows))
            note_folded(shown, names)

    def first_of(self, rows: Iterator[T]) -> list[T]:
        """The rows to make before writing begins. Rows and a progress bar cannot share a terminal."""
        self.check()
        return list(islice(rows, None if self._on_terminal else 1))

    def check(self) -> None:
        """Refuse a place that cannot take the table, before the work of making it."""
        if self.format == "xlsx" and self._on_terminal:
            raise InputError("a workbook cannot be shown in a terminal: add -o table.xlsx")
        if self.path:
            check_writable(self.path)

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        with replacing(self.path) if self.path else nullcontext(sys.stdout.buffer) as stream:
            yield stream
            stream.flush()

    def _write(self, stream: BinaryIO, fields: Sequence[str], rows: Iterable[ExtractedRow]) -> None:
        if self.nested:
            write_table(stream, self.format, ExtractedRow.__slots__, map(ExtractedRow.to_json, rows))
        else:
            table = flatten(fields, rows, parsed=self.parsed, confidence=self.confidence, source=True)
            write_table(stream, self.format, *table)


def note_folded(shown: Sequence[str], fields: Sequence[str]) -> None:
    if len(shown) < len(fields):
        echo_note(f"These are {len(shown)} of {len(fields)} fields. For all, add --all-columns or -o FILE.")


format_option = click.option(
    "--format",
    "format_name",
    type=FormatChoice(),
    help="By default, what the ending of -o says; else table.",
)
output_option = click.option(
    "-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write to a file."
)


def table_options(command: Callable[..., int]) -> Callable[..., int]:
    """Add the flags, and pass their values to the command as `table`."""

    @format_option
    @output_option
    @click.option("--parsed", is_flag=True, help="Add columns of numbers, currencies, dates and whole URLs.")
    @click.option("--confidence", is_flag=True, help="Add a column of each field's confidence.")
    @click.option("--all-columns", is_flag=True, help=f"In a terminal, show more than {FIRST_FIELDS} fields.")
    @wraps(command)
    def with_table(
        format_name: str | None,
        output: Path | None,
        parsed: bool,
        confidence: bool,
        all_columns: bool,
        **rest: Any,
    ) -> int:
        table = TableOutput.of(
            format_name, output, parsed=parsed, confidence=confidence, all_columns=all_columns
        )
        return command(table=table, **rest)

    return with_table


def preview(extractor: Extractor, fields: Sequence[str], rows: Sequence[Record], unread: int) -> None:
    """The first rows, or for a few pages of many fields, a line a field. `unread` counts further records."""
    shown = rows[:_MAX_PREVIEW_ROWS]
    columns, cells = fields, list(shown)
    if len(fields) > 4 and rows and not extractor.of_records:
        shown = shown[:3]
        pages = {f"page {number}": row for number, row in enumerate(shown, 1)}
        columns = ["field", *pages]
        cells = [{"field": name} | {page: row[name] for page, row in pages.items()} for name in fields]
    echo_table(columns, cells, fitted=True)
    if more := len(rows) + unread - len(shown):
        noun = "" if columns is fields else " pages" if more > 1 else " page"
        echo(f"… and {'about ' if unread else ''}{more:,} more{noun}")
