"""Write rows as they come, in any of several formats. A format is one module with a `write` function."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sitesift.errors import InputError
from sitesift.tables.cells import Row


class Format(NamedTuple):
    module: str
    media_type: str
    suffixes: tuple[str, ...]


FORMATS = {
    "table": Format("terminal", "text/plain; charset=utf-8", (".txt",)),
    "jsonl": Format("json_lines", "application/x-ndjson", (".jsonl", ".ndjson")),
    "json": Format("json_array", "application/json", (".json",)),
    "csv": Format("comma_separated", "text/csv; charset=utf-8", (".csv",)),
    "xlsx": Format(
        "workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", (".xlsx",)
    ),
    "html": Format("web_page", "text/html; charset=utf-8", (".html", ".htm")),
}


def write_table(stream: BinaryIO, format_name: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write the named `columns` of each row. The stream is left open."""
    if format_name not in FORMATS:
        raise InputError(f"unknown format {format_name!r}: choose from {', '.join(FORMATS)}")
    import_module(f"{__name__}.{FORMATS[format_name].module}").write(stream, columns, rows)


def format_of(path: Path) -> str:
    """The format that a file's name asks for."""
    for name, known in FORMATS.items():
        if path.suffix.lower() in known.suffixes:
            return name
    suffixes = ", ".join(known.suffixes[0] for known in FORMATS.values())
    raise InputError(
        f"the name {path.name!r} does not tell a format: end it in one of {suffixes}, or give --format"
    )
