"""Aligned columns for a reader. Nothing is cut unless the stream is a terminal that is too narrow."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from rich.cells import cell_len, set_cell_size

from sitesift.tables.cells import Row, as_text

_ROWS_MEASURED = 200
# Below this a cut value says too little, and each row is listed down the page instead.
_MIN_COLUMN_WIDTH = 12
_GAP = "  "


def write(stream: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    width = shutil.get_terminal_size().columns if stream.isatty() else None
    for line in table_lines(columns, rows, width):
        stream.write(f"{line}\n".encode())


def table_lines(columns: Sequence[str], rows: Iterable[Row], width: int | None = None) -> Iterator[str]:
    header = list(map(_one_line, columns))
    cells = ([_one_line(row.get(name)) for name in columns] for row in rows)
    first = list(islice(cells, _ROWS_MEASURED))
    natural = [max(map(cell_len, column)) for column in zip(header, *first, strict=True)]
    widths = _shrunk(natural, width or sys.maxsize)
    if widths is None:
        yield from _listed(header, chain(first, cells), width or sys.maxsize)
        return
    spare = width - sum(widths) - len(_GAP) * (len(widths) - 1) if width else sys.maxsize
    for row in chain([header, ["─" * size for size in widths]], first, cells):
        # A later row may be wider than those measured: better out of line than cut, while there is room.
        excess = (max(cell_len(text) - size, 0) for text, size in zip(row, widths, strict=True))
        fit = _cut if width and sum(excess) > spare else _padded
        yield _GAP.join(map(fit, row, widths)).rstrip()


def _shrunk(widths: list[int], room: int) -> list[int] | None:
    """The widths, with the widest narrowed until all fit."""
    room -= len(_GAP) * (len(widths) - 1)
    if sum(widths) <= room:
        return widths
    for cap in range(room, _MIN_COLUMN_WIDTH - 1, -1):
        if sum(capped := [min(width, cap) for width in widths]) <= room:
            return capped
    return None


def _listed(header: list[str], rows: Iterable[list[str]], width: int) -> Iterator[str]:
    indent = min(max(map(cell_len, header)), width // 3)
    for number, row in enumerate(rows):
        if number:
            yield ""
        for name, text in zip(header, row, strict=True):
            yield _cut(_cut(name, indent) + _GAP + text, width).rstrip()


def _padded(text: str, width: int) -> str:
    return text.ljust(width) if text.isascii() else text + " " * (width - cell_len(text))


def _cut(text: str, width: int) -> str:
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else _padded(text, width)


def _one_line(value: object) -> str:
    """Without control characters, by which a page could drive the terminal."""
    if isinstance(value, str) and value.isprintable() and "  " not in value:
        return value.strip()
    text = " ".join(as_text(value).split())
    return text if text.isprintable() else "".join(c for c in text if c.isprintable() or c in "\u200c\u200d")
