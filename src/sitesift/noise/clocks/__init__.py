"""Tell a clock, or a relative time or countdown that only aged, from a change."""

from collections.abc import Iterator
from datetime import datetime

from rapidfuzz.distance import Postfix, Prefix

from sitesift.lexicon.folding import fold
from sitesift.noise.clocks.ticks import Tick

# The longest timestamp, and the words around it that say what it is for, fit in this many characters.
_MARGIN = 120
_MAX_UNCUT = 8 * _MARGIN
_EIGHTHS_TO_CUT_AT = (4, 3, 5, 2, 6)


def find_ticks(old: str, new: str, old_time: datetime, new_time: datetime, marked: str = "") -> list[Tick]:
    """The spans of `old` that `new` spells otherwise as the time that passed would have it, in order.

    The texts are two versions of one block, and the times are those at which the server sent them.
    `marked` is the new block's `Block.marked`.
    """
    if old == new:
        return []
    # Loading the words of time takes longer than a whole check, and most checks find no change.
    from sitesift.noise.clocks.mentions import ticks_between

    ticks, offset = [], 0
    for was, now in _pieces(old, new):
        if was != now:
            found = ticks_between(was, now, old_time, new_time, marked)
            ticks += [tick._replace(start=offset + tick.start) for tick in found]
        offset += len(was)
    return ticks


def mentions_time(text: str) -> bool:
    """If not, no clock can have made the text or removed it."""
    from sitesift.noise.clocks.mentions import find_times

    return bool(find_times(fold(text)))


def _pieces(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Both texts, cut so that what they share is set apart. A script may be long, and its edits few."""
    start = max(Prefix.similarity(old, new) - _MARGIN, 0)
    tail = max(Postfix.similarity(old[start:], new[start:]) - _MARGIN, 0)
    was, now = old[start : len(old) - tail], new[start : len(new) - tail]
    yield old[:start], new[:start]
    if cut := _cut(was, now):
        yield from _pieces(was[: cut[0]], now[: cut[1]])
        yield from _pieces(was[cut[0] :], now[cut[1] :])
    else:
        yield was, now
    yield old[len(old) - tail :], new[len(new) - tail :]


def _cut(old: str, new: str) -> tuple[int, int] | None:
    """The middle of a stretch that each text has once, with a margin on both sides."""
    for eighths in _EIGHTHS_TO_CUT_AT if len(old) > _MAX_UNCUT else ():
        at = len(old) * eighths // 8
        stretch = old[at - _MARGIN : at + _MARGIN]
        if old.count(stretch) == 1 == new.count(stretch):
            return at, new.index(stretch) + _MARGIN
    return None
