"""CSV with any of the usual separators, by row."""

import csv
import io
from collections.abc import Iterator

from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read(source: ParsedPage, scope: Scope) -> Segments:
    if scope.selects:
        return Segments([], matched=False)
    lines = (normalise(" | ".join(cells)).rstrip(" |") for cells in rows_of(source))
    return Segments([Block(line, item=True) for line in lines if line])


def rows_of(source: ParsedPage) -> Iterator[list[str]]:
    first_line = source.text.lstrip("\r\n").partition("\n")[0]
    return (cells for _, cells in numbered_rows(source.text, max(",;\t|", key=first_line.count)))


def numbered_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's last line number and its cells."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if cells != ["sep=", ""]:  # A hint for Excel, and no row.
                yield reader.line_num, cells
    except csv.Error as error:
        raise MalformedError from error
