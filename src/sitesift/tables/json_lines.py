"""One JSON object a line."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from sitesift.tables.cells import Row, as_json

# Some readers, Python's `splitlines` among them, also end a line at these.
_LINE_ENDS = {end.encode(): f"\\u{ord(end):04x}".encode() for end in "\x85\u2028\u2029"}


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    for row in rows:
        line = as_json(columns, row)
        for end, escaped in _LINE_ENDS.items():
            line = line.replace(end, escaped)
        stream.write(line + b"\n")
