"""Write to the terminal. Results go to standard output, and all else to standard error."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

import click

# Text from a page must not move the cursor, retitle the window or reverse the reading direction.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)


def echo(text: str = "") -> None:
    click.echo(printable(text))


def echo_styled(text: str) -> None:
    """Print text with its escape codes. Pass any text from a page through `printable` first."""
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


def echo_note(text: str) -> None:
    click.echo(printable(text), err=True)


def echo_error(message: str) -> None:
    echo_note(f"sitesift: {' '.join(message.split())}")


def echo_json(value: object) -> None:
    """One line of UTF-8, whatever the terminal's encoding."""
    click.echo(json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace"))


@contextmanager
def progress_bar(label: str, *, hidden: bool = False) -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function to call with the number done and the total, if that is known."""
    if hidden or not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def local_time(moment: datetime | None) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M") if moment else "never"


def echo_table(columns: Sequence[str], rows: Iterable[Mapping[str, object]], *, fitted: bool = False) -> None:
    """Cells are cut to fit a terminal. With `fitted` they are cut even in a pipe."""
    from sitesift.tables.terminal import table_lines

    width = shutil.get_terminal_size((120, 24)).columns if fitted or sys.stdout.isatty() else None
    for line in table_lines(columns, rows, width):
        echo(line)


def echo_pairs(pairs: Mapping[str, object]) -> None:
    """A name and its value on each line, and a line for each item of a list or a mapping."""
    width = max(map(len, pairs), default=0)
    for name, value in pairs.items():
        if isinstance(value, Mapping):
            value = [f"{key}: {'not found' if item is None else item}" for key, item in value.items()]
        for number, item in enumerate(value if isinstance(value, list) else [value]):
            echo(f"{'' if number else name:{width}}  {'yes' if item is True else item}")
