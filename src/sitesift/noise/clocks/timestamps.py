"""Find dates and times of day in a text, and say which moments they can stand for."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any, TypeAlias

from sitesift.lexicon.months import MONTHS
from sitesift.noise.clocks.calendar_words import DAYS_FROM_TODAY, WEEKDAYS
from sitesift.noise.clocks.duration_words import DAY, HOUR, MINUTE
from sitesift.noise.clocks.tagging import WordTagger


@dataclass(slots=True)
class Timestamp:
    """A run of a date, a weekday and a time of day, any of which may be missing."""

    start: int
    end: int
    dates: list[tuple[int | None, int, int]] = field(default_factory=list)  # 03/04/05 has several readings.
    times: list[int] = field(default_factory=list)  # Seconds since midnight; 2:05 has two readings.
    has_seconds: bool = False
    year: int | None = None  # One that stands apart from the date.
    weekday: int | None = None
    days_from_today: int | None = None
    ambiguous: bool = False  # Alone, 14.05 is more likely a price, and 3/5 a rating.

    @property
    def names_a_day(self) -> bool:
        return bool(self.dates) or self.days_from_today is not None

    def fits(self, day: date, today: date) -> bool:
        dated = (year in (None, day.year) and (m, d) == (day.month, day.day) for year, m, d in self.dates)
        return (
            (not self.dates or any(dated))
            and self.year in (None, day.year)
            and self.weekday in (None, day.weekday())
            and self.days_from_today in (None, (day - today).days)
        )

    def days(self, today: date) -> list[date]:
        """The days that may be meant. With no date, as in a list of posts, it is one of the last few."""
        nearby = [today + timedelta(shift) for shift in range(-6, 3)] if not self.dates else []
        if not self.names_a_day and self.weekday is None:
            return [today]
        for year, month, day in self.dates:
            for guess in [year] if year else range(today.year - 1, today.year + 2):
                with suppress(ValueError):
                    nearby.append(date(guess, month, day))
        return [day for day in nearby if self.fits(day, today)]


_Fields: TypeAlias = dict[str, str]
_Attributes: TypeAlias = dict[str, Any]


def _year(digits: str | None) -> int | None:
    return int(digits) + 2000 * (len(digits) == 2) if digits else None


def _date(fields: _Fields) -> _Attributes:
    month = MONTHS.get(fields["month"]) or int(fields["month"])
    return {"dates": [(_year(fields.get("year")), month, int(fields["day"]))]}


def _date_in_any_order(fields: _Fields) -> _Attributes:
    first, second, last = int(fields["first"]), int(fields["second"]), fields.get("year", "")
    dates = [(_year(last), second, first), (_year(last), first, second)]
    return {"dates": [*dates, (2000 + first, second, int(last))] if len(last) == 2 else dates}


def _time(fields: _Fields) -> _Attributes:
    hour, half = int(fields["hour"]), fields.get("half") or fields.get("half_first")
    if half:
        hours = [hour % 12 + 12 * (half[0] == "p" or half in _AFTERNOON)]
    else:
        hours = [hour, (hour + 12) % 24] if hour <= 12 and fields["hour"][0] != "0" else [hour]
    rest = int(fields["minute"]) * MINUTE + int(fields.get("second", 0))
    return {"times": [(hour * HOUR + rest) % DAY for hour in hours], "has_seconds": "second" in fields}


def _unix_time(fields: _Fields) -> _Attributes:
    moment = datetime.fromtimestamp(int(fields["unix"]), UTC)
    dates = [(moment.year, moment.month, moment.day)]
    return {"dates": dates, "times": [int(fields["unix"]) % DAY], "has_seconds": True}


_AFTERNOON = ("下午", "晚上", "午後", "오후")
_DAY, _MONTH, _YEAR = r"(?P<day>[0-3]?\d)", r"(?P<month>[MB]{3,12})", r"(?P<year>(?:19|20)\d\d)"
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|\.)?"
_HOUR = rf"(?:(?P<half_first>上午|凌晨|早上|午前|오전|{'|'.join(_AFTERNOON)}) ?)?(?P<hour>[0-2]?\d)"
_MINUTE, _SECOND = r"(?P<minute>[0-5]\d)", r"(?P<second>[0-5]\d)"
_HALF = r"(?: ?(?P<half>[ap](?:m|\. ?m\.))(?![a-z]))?"
# Part of the stamp, since its name changes with summer time.
_ZONE = r"(?: ?(?:z|utc|gmt|[ecmpb][sd]t|a[ecwk][sd]t|nz[sd]t|[cew]es?t|mes?z)\b)?(?: ?[+-]\d\d:?[034][05])?"
_ALONE = r"(?![:.,]?\d)"

# Patterns over an outline, the surest first; each with its reader and whether it is ambiguous.
_PARTS: list[tuple[str, Callable[[_Fields], _Attributes], bool]] = [
    (r"(?P<unix>[12]\d{9})(?:\d{3}|\d{6}|\.\d+)?", _unix_time, False),
    (
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)[t_-]?(?P<hour>[0-2]\d){_MINUTE}{_SECOND}?",
        lambda fields: _date(fields) | _time(fields),
        False,
    ),
    (rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)", _date, False),
    (rf"(?<=\d{{4}} ){_HOUR}\.{_MINUTE}\.{_SECOND}", _time, False),
    (rf"{_YEAR}[-/.] ?(?P<month>[01]?\d)[-/.] ?{_DAY}", _date, False),
    (rf"(?:{_YEAR} ?[年년] ?)?(?P<month>[01]?\d) ?[月월] ?{_DAY} ?[日일号號]", _date, False),
    (r"(?P<first>\d\d?)([-/]|\. ?)(?P<second>\d\d?)\2(?P<year>20\d\d|\d\d(?!:))", _date_in_any_order, False),
    (rf"{_HOUR}[:：]{_MINUTE}(?:[:：]{_SECOND}(?:[.,]\d+)?)?{_HALF}{_ZONE}", _time, False),
    (
        rf"{_HOUR} ?[时時点點시] ?(?P<minute>[0-5]?\d) ?[分분](?: ?(?P<second>[0-5]?\d) ?[秒초])?",
        _time,
        False,
    ),
    (rf"{_HOUR}(?:h| h ){_MINUTE}(?! ?m)", _time, False),
    (rf"{_YEAR}(?:\. |-){_MONTH}\.?[ -]{_DAY}", _date, False),
    (rf"{_DAY}{_ORDINAL}[ /-]?(?:de |of )?{_MONTH}(?:\.?,?[ /-]?(?:del? )?{_YEAR}|[/-]\d\d)?", _date, False),
    (rf"{_MONTH}\.?[ /-]?{_DAY}(?:st|nd|rd|th)?(?:,?[ /-]?{_YEAR})?{_ALONE}", _date, False),
    (r"(?P<first>\d\d?)\.(?P<second>\d\d?)\.(?!\d)", _date_in_any_order, True),
    (rf"{_HOUR}\.{_MINUTE}(?:\.{_SECOND})?{_HALF}{_ZONE}", _time, True),
    (r"(?P<first>\d\d?)[/-](?P<second>\d\d?)", _date_in_any_order, True),
    (r"(?P<word>D+)", lambda fields: {"days_from_today": DAYS_FROM_TODAY[fields["word"]]}, False),
    (r"(?P<word>W+|B+)", lambda fields: {"weekday": WEEKDAYS[fields["word"]]}, True),
    (_YEAR, lambda fields: {"year": int(fields["year"])}, True),
]
_PATTERNS = [
    (re.compile(rf"(?<!\d){part}(?<!\d(?=\d))"), read, ambiguous) for part, read, ambiguous in _PARTS
]
# What may stand between the parts of one stamp: punctuation and a word or two, as in "2026 г. в 14:05".
_JOINT = re.compile(r"[^\w#]{0,3}(?:[^\W\d]{1,4}[^\w#]{0,3}){0,2}")
_outline = WordTagger(
    {"M": MONTHS, "W": WEEKDAYS, "B": MONTHS.keys() & WEEKDAYS.keys(), "D": DAYS_FROM_TODAY}
)


def find_timestamps(text: str) -> list[Timestamp]:
    """The stamps of a folded text, in order."""
    runs: list[tuple[int, int, _Attributes]] = []
    for start, end, facts in sorted(_parts(text), key=lambda part: part[0]):
        if runs and _continues(runs[-1][2], text[runs[-1][1] : start], facts):
            start, _, earlier = runs.pop()
            facts = earlier | facts | {"ambiguous": False}
        runs.append((start, end, facts))
    return [Timestamp(start, end, **facts) for start, end, facts in runs]


def _continues(earlier: _Attributes, gap: str, later: _Attributes) -> bool:
    if earlier.keys() & later.keys() != {"ambiguous"} or len(gap) > 12 or not _JOINT.fullmatch(gap):
        return False
    if "year" in earlier or "year" in later:  # Only as in "Mon Mar 9 14:05:00 UTC 2026".
        return "year" in later and {"dates", "times"} <= earlier.keys() and gap == " "
    # Short weekdays are common words too ("so", "do", "man"), and must not take the date's own place.
    return "weekday" not in later or not gap.strip(" ,.()")


def _parts(text: str) -> Iterator[tuple[int, int, _Attributes]]:
    outline = _outline(text)
    for pattern, read, ambiguous in _PATTERNS:
        if matches := list(pattern.finditer(outline)):
            outline = pattern.sub(lambda match: "#" * len(match[0]), outline)
        for match in matches:
            fields = {name: text[slice(*match.span(name))] for name, got in match.groupdict().items() if got}
            with suppress(KeyError, ValueError):  # Two known words in a row, with no space between.
                yield *match.span(), read(fields) | {"ambiguous": ambiguous}
