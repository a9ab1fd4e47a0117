"""A step of a time on a page that the time that passed explains."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

_FIGURE = re.compile(r"(?<![A-Za-z])[A-Za-z]*+\d(?:[A-Za-z\d]|[.,-](?=\w))*+")  # A number or an id.


class Certainty(Enum):
    """How sure it is that a clock made a step, and not a person."""

    SURE = auto()  # Nobody edits "3 hours ago" or 14:05:19.
    REVISION = auto()  # "Last updated": as LIKELY, but an edit elsewhere on the page accounts for it.
    LIKELY = auto()  # A date on its own. It is withheld, and reported if it then stands still.
    DOUBTFUL = auto()  # "Closes on 9 March". It is reported until it has kept time over several steps.


class Tick(NamedTuple):
    start: int  # In the old text.
    old: str
    new: str
    before: str  # The new text on each side, short of any other time and `without_figures`.
    after: str
    certainty: Certainty
    lasts: int  # For how many seconds a clock may go on showing `new`.


def without_figures(text: str) -> str:
    return _FIGURE.sub("#", text)


def apply_ticks(old: str, ticks: Iterable[Tick]) -> str:
    """The old text after these ticks, which are in order."""
    pieces: list[str] = []
    done = 0
    for tick in ticks:
        pieces += old[done : tick.start], tick.new
        done = tick.start + len(tick.old)
    return "".join(pieces) + old[done:]
