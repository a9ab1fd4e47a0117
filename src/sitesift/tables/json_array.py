"""One JSON array, with an object a line."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from sitesift.tables.cells import Row, as_json


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    stream.write(b"[")
    for number, row in enumerate(rows):
        stream.write((b",\n" if number else b"\n") + as_json(columns, row))
    stream.write(b"\n]\n")
