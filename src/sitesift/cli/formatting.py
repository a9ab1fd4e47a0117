"""Format times, tables and lists for a terminal."""

import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from sitesift.cli.output import echo


def local_time(moment: datetime | None) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M") if moment else "never"


def echo_table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    from sitesift.tables.terminal import table_lines

    for line in table_lines(
        columns, rows, shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    ):
        echo(line)


def echo_pairs(pairs: Mapping[str, object]) -> None:
    """A name and its value on each line, and a line for each item of a list or a mapping."""
    width = max(map(len, pairs), default=0)
    for name, value in pairs.items():
        if isinstance(value, Mapping):
            value = [f"{key}: {'not found' if item is None else item}" for key, item in value.items()]
        for number, item in enumerate(value if isinstance(value, list) else [value]):
            echo(f"{'' if number else name:{width}}  {'yes' if item is True else item}")
