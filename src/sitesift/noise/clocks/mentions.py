"""Pair the times that two versions of a text mention, and find those that only followed the clock."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from itertools import product
from operator import attrgetter
from typing import TypeAlias

from sitesift import lexicon
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE
from sitesift.lexicon.folding import fold, lacks_word_edges, original_offsets
from sitesift.noise.clocks.elapsed import TimeMention, only_time_passed
from sitesift.noise.clocks.relative_times import RelativeTime, Tense, find_relative_times
from sitesift.noise.clocks.statements import certainty_of, longest_stand
from sitesift.noise.clocks.tagging import TokenizedText
from sitesift.noise.clocks.ticks import Tick, without_figures
from sitesift.noise.clocks.timestamps import Timestamp, find_timestamps

# The readings of one span: 02:13:09 is a time of day, and also a countdown.
_Readings: TypeAlias = list[RelativeTime | Timestamp]
# When the two texts mention unlike numbers of times, each is known by this many characters before it.
_CONTEXT = 4
_MAX_READINGS = 4
_PLACE_LENGTH = 40
_WORD = re.compile(r"\w+")


def ticks_between(old: str, new: str, old_time: datetime, new_time: datetime, marked: str) -> Iterator[Tick]:
    """As `find_ticks`, for two texts that are read whole."""
    old_text, new_text = fold(old), fold(new)
    if _is_plain_edit(old_text, new_text):
        return
    if not (clocks := list(_clocks(old_text, new_text, old_time, new_time))):
        return
    old_at, new_at = original_offsets(old), original_offsets(new)
    for was, now in clocks:
        start, end = new_at[now.reading.start], new_at[_end(now)]
        first, last = _between_neighbours(now)
        yield Tick(
            start=old_at[was.reading.start],
            old=old[old_at[was.reading.start] : old_at[_end(was)]],
            new=new[start:end],
            before=without_figures(new[new_at[first] : start])[-_PLACE_LENGTH:],
            after=without_figures(new[end : new_at[last]])[:_PLACE_LENGTH],
            certainty=certainty_of(was, now, is_set_off=_is_set_off(new[start:end], marked)),
            lasts=longest_stand(now.reading),
        )


def _is_set_off(spelling: str, marked: str) -> bool:
    """Whether a link, a span or a cell begins or ends just before it."""
    edges = LINK_EDGE, FORMAT_EDGE, CELL_EDGE
    return any(f"{edge}{gap}{spelling}" in marked for edge in edges for gap in ("", " "))


def _between_neighbours(mention: TimeMention) -> tuple[int, int]:
    """The span from the time before this one to the time after it."""
    times = find_times(mention.text)
    at = bisect_right(times, mention.reading.start, key=lambda readings: readings[0].start)
    first = max(reading.end for reading in times[at - 2]) if at > 1 else 0
    last = times[at][0].start if at < len(times) else len(mention.text)
    return first, last


def _clocks(
    old: str, new: str, old_time: datetime, new_time: datetime
) -> Iterator[tuple[TimeMention, TimeMention]]:
    """The times that are spelled differently only because time passed, in order."""
    for olds, news in _pairs(old, new):
        for first, second in product(olds, news):
            if old[first.start : first.end] != new[second.start : second.end]:
                was, now = TimeMention(first, old, old_time), TimeMention(second, new, new_time)
                if only_time_passed(was, now):
                    yield was, now
                    break


def _is_plain_edit(old: str, new: str) -> bool:
    """Whether the edit touches no digit and no word of time. Then no clock made it."""
    edited = Counter(_WORD.findall(old)).items() ^ Counter(_WORD.findall(new)).items()
    return bool(edited) and all(
        word.isalpha() and not lacks_word_edges(word) and word not in _time_words() for word, _ in edited
    )


@cache
def _time_words() -> set[str]:
    groups = ("month", "weekday", "day", "unit", "short_unit", "one", "two", "amount", "phrase", "particle")
    phrases = (phrase for group in groups for phrase in lexicon.meanings(f"time.{group}"))
    return set(_WORD.findall(" ".join(phrases)))


def _end(mention: TimeMention) -> int:
    """Where a time ends, with the dot of an abbreviation: "5 hr." turns into "1 day"."""
    return mention.reading.end + mention.after.startswith(".")


def _pairs(old: str, new: str) -> Iterator[tuple[_Readings, _Readings]]:
    """Each time of the old text, with the one that took its place."""
    shorter, longer = sorted((old, new), key=len)
    if not (found := find_times(shorter)):
        return
    olds, news = (found, find_times(longer)) if shorter is old else (find_times(longer), found)
    if len(olds) == len(news):
        yield from zip(olds, news, strict=True)
        return
    waiting: dict[tuple[str, str], deque[_Readings]] = defaultdict(deque)
    for readings in news:
        waiting[_context(new, readings)].append(readings)
    for readings in olds:
        if alike := waiting.get(_context(old, readings)):
            yield readings, alike.popleft()


def _context(text: str, readings: _Readings) -> tuple[str, str]:
    start, end = readings[0].start, readings[-1].end
    return text[max(start - _CONTEXT, 0) : start], text[end : end + 1]


@lru_cache(maxsize=4)
def find_times(text: str) -> list[_Readings]:
    """The times that a folded text mentions, in order. Readings that overlap are of one time."""
    source = TokenizedText(text)
    found: _Readings = [*find_relative_times(source), *find_timestamps(source)]
    times: list[_Readings] = []
    end = 0
    for reading in sorted(found, key=attrgetter("start")):
        if reading.start >= end:
            times.append([])
        elif len(times[-1]) == _MAX_READINGS or (reading.end > end and _says_ago(times[-1][-1])):
            continue
        times[-1].append(reading)
        end = max(end, reading.end)
    return times


def _says_ago(reading: RelativeTime | Timestamp) -> bool:
    """If so, "2 days ago 3 replies" holds no 3rd of August, which is "ago" in Spanish."""
    return isinstance(reading, RelativeTime) and reading.tense is Tense.PAST
