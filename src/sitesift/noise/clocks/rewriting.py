"""Pair the times that two versions of a text mention, and rewrite those that only followed the clock."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from datetime import datetime
from itertools import product
from typing import TypeAlias

from sitesift.lexicon.months import MONTHS
from sitesift.noise.clocks.calendar_words import DAYS_FROM_TODAY, WEEKDAYS
from sitesift.noise.clocks.duration_words import AMOUNTS, PARTICLES, PHRASES, UNITS
from sitesift.noise.clocks.elapsed import TimeMention, only_time_passed
from sitesift.noise.clocks.relative_times import RelativeTime, Tense, find_relative_times
from sitesift.noise.clocks.tagging import fold
from sitesift.noise.clocks.timestamps import Timestamp, find_timestamps

# The readings of one span: 02:13:09 is a time of day, and also a countdown.
_Readings: TypeAlias = list[TimeMention[RelativeTime | Timestamp]]
# When the two texts mention unlike numbers of times, each is known by this many characters before it.
_CONTEXT = 4
_MAX_READINGS = 4
_WORD = re.compile(r"\w+")
_WORDS = frozenset(
    _WORD.findall(" ".join([*MONTHS, *WEEKDAYS, *DAYS_FROM_TODAY, *UNITS, *AMOUNTS, *PHRASES, *PARTICLES]))
)


def rewrite_clocks(old: str, new: str, old_time: datetime, new_time: datetime) -> str:
    old_text, new_text = fold(old), fold(new)
    if _is_plain_edit(old_text, new_text):
        return old
    olds = _mentions(old_text, old_time)
    pieces: list[str] = []
    done = 0
    for was, now in _pairs(olds, _mentions(new_text, new_time) if olds else []):
        for first, second in product(was, now):
            if first.spelling != second.spelling and only_time_passed(first, second):
                pieces += old[done : first.reading.start], new[second.reading.start : _end(second)]
                done = _end(first)
                break
    return "".join(pieces) + old[done:]


def _is_plain_edit(old: str, new: str) -> bool:
    """Most edits touch no digit and no word of time, and need no closer look."""
    edited = Counter(_WORD.findall(old)).items() ^ Counter(_WORD.findall(new)).items()
    return bool(edited) and all(
        word.isalpha() and max(word) < "\u3040" and word not in _WORDS for word, _ in edited
    )


def _end(sighting: TimeMention[RelativeTime | Timestamp]) -> int:
    """Where a time ends, with the dot of an abbreviation: "5 hr." turns into "1 day"."""
    return sighting.reading.end + sighting.after.startswith(".")


def _mentions(text: str, seen: datetime) -> list[_Readings]:
    readings: list[RelativeTime | Timestamp] = [*find_relative_times(text), *find_timestamps(text)]
    readings.sort(key=lambda reading: reading.start)
    mentions: list[_Readings] = []
    end = 0
    for reading in readings:
        if reading.start >= end:
            mentions.append([])
        elif len(mentions[-1]) == _MAX_READINGS or (reading.end > end and _says_ago(mentions[-1])):
            continue
        mentions[-1].append(TimeMention(reading, text, seen))
        end = max(end, reading.end)
    return mentions


def _says_ago(mention: _Readings) -> bool:
    """Then "2 days ago 3 replies" holds no 3rd of August, which is "ago" in Spanish."""
    last = mention[-1].reading
    return isinstance(last, RelativeTime) and last.tense is Tense.PAST


def _pairs(olds: list[_Readings], news: list[_Readings]) -> Iterator[tuple[_Readings, _Readings]]:
    if len(olds) == len(news):
        yield from zip(olds, news, strict=True)
        return
    waiting: dict[tuple[str, str], deque[_Readings]] = defaultdict(deque)
    for mention in news:
        waiting[_context(mention)].append(mention)
    for mention in olds:
        if alike := waiting[_context(mention)]:
            yield mention, alike.popleft()


def _context(mention: _Readings) -> tuple[str, str]:
    return mention[0].before[-_CONTEXT:], mention[-1].after[:1]
