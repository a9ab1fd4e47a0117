"""Find dates and times of day in a text, and say which moments they can stand for."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from sitesift import lexicon
from sitesift.noise.clocks.relative_times import DAY, HOUR, MINUTE
from sitesift.noise.clocks.tagging import TokenizedText, WordTagger

_MONTHS, _SOLAR_MONTHS = lexicon.meanings("time.month"), lexicon.meanings("time.solar_month")
_WEEKDAYS, _NEARBY_DAYS = lexicon.meanings("time.weekday"), lexicon.meanings("time.day")
_AM, _PM = lexicon.words("time.period.am"), lexicon.words("time.period.pm")
_tag = WordTagger(
    {
        "H": lexicon.meanings("time.period"),
        "M": _MONTHS | _SOLAR_MONTHS,
        "W": _WEEKDAYS,
        "B": _MONTHS.keys() & _WEEKDAYS,  # "Mar" is both.
        "D": _NEARBY_DAYS,
    }
)
_BUDDHIST_ERA = 543  # Thai years are this far ahead.
_SOLAR_YEARS = range(1390, 1450)  # Of Iran's calendar.
_SOLAR_EPOCH = date(622, 3, 20)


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

    def has_date(self, day: date) -> bool:
        """Whether its dates and its year, if any, allow `day`."""
        is_listed = (day.year, day.month, day.day) in self.dates or (None, day.month, day.day) in self.dates
        return (is_listed or not self.dates) and self.year in (None, day.year)

    def fits(self, day: date, today: date) -> bool:
        return (
            self.has_date(day)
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
    if not digits:
        return None
    return int(digits) + 2000 if len(digits) == 2 else int(digits) - _BUDDHIST_ERA * digits.startswith("25")


def _date(fields: _Fields) -> _Attributes:
    year, month, day = _year(fields.get("year")), fields["month"], int(fields["day"])
    if year and year in _SOLAR_YEARS:
        return {"dates": [_from_solar(year, int(_SOLAR_MONTHS.get(month, month)), day)]}
    return {"dates": [(year, int(_MONTHS.get(month, month)), day)]}


def _from_solar(year: int, month: int, day: int) -> tuple[int, int, int]:
    """A Solar Hijri date as a Gregorian one. Six months have 31 days, and 8 years in 33 are leap years."""
    days = 365 * (year - 1) + (8 * year + 21) // 33 + 30 * (month - 1) + min(month - 1, 6) + day
    return (_SOLAR_EPOCH + timedelta(days)).timetuple()[:3]


def _date_in_any_order(fields: _Fields) -> _Attributes:
    first, second, last = int(fields["first"]), int(fields["second"]), fields.get("year", "")
    dates = [(_year(last), second, first), (_year(last), first, second)]
    return {"dates": [*dates, (2000 + first, second, int(last))] if len(last) == 2 else dates}


def _time(fields: _Fields) -> _Attributes:
    hour, period = int(fields["hour"]), fields.get("period") or fields.get("period_first")
    if letter := fields.get("am_or_pm"):
        hours = [hour % 12 + 12 * (letter == "p")]
    elif period in _AM or period in _PM:
        hours = [hour % 12 + 12 * (period not in _AM)]
    else:
        hours = [hour, (hour + 12) % 24] if hour <= 12 and fields["hour"][0] != "0" else [hour]
    rest = int(fields["minute"]) * MINUTE + int(fields.get("second", 0))
    return {"times": [(hour * HOUR + rest) % DAY for hour in hours], "has_seconds": "second" in fields}


def _weekday(fields: _Fields) -> _Attributes:
    return {"weekday": int(_WEEKDAYS[fields["word"]]) - 1}


def _unix_time(fields: _Fields) -> _Attributes:
    moment = datetime.fromtimestamp(int(fields["unix"]), UTC)
    dates = [(moment.year, moment.month, moment.day)]
    return {"dates": dates, "times": [int(fields["unix"]) % DAY], "has_seconds": True}


_DAY, _MONTH = r"(?P<day>[0-3]?\d)", r"(?P<month>[MB]{2,12})"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = r"(?P<year>(?:19|20)\d\d|25[5-9]\d|139\d|14[0-4]\d)"  # Also in the Thai or the Iranian calendar.
_HOUR = r"(?:(?<!H)(?P<period_first>H+) ?)?(?P<hour>[0-2]?\d)"
_DIGITS_ONLY = rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)"
_FIRST, _NEXT, _SIXTY = r"(?P<first>\d\d?)", r"(?P<second>\d\d?)", r"[0-5]?\d"
_MINUTE, _SECOND = r"(?P<minute>[0-5]\d)", r"(?P<second>[0-5]\d)"
_PERIOD = r"(?: ?(?:(?P<am_or_pm>[ap])(?:m|\. ?m\.)(?![a-z])|(?P<period>H+)\.?))?"
# Part of the timestamp, since its name changes with summer time.
_ZONE = r"(?: ?(?:z|utc|gmt|[ecmpb][sd]t|a[ecwk][sd]t|nz[sd]t|[cew]es?t|mes?z)\b)?(?: ?[+-]\d\d:?[034][05])?"
_ALONE = r"(?![:.,]?\d)"


# Every part of a timestamp holds an anchor. These are far quicker to search for than the parts themselves.
_ANCHOR = lexicon.pattern(
    r"[\dMBWD](?:(?<=[MB])(?P<month>[MB]*)|(?<=[WD])(?P<name>[WD]*)|(?<=[12])(?=(?P<year>\d{3}))"
    r"|(?=(?P<sign>[-/]\d|\. ?\d[\d.])|(?P<colon>(?:[:：h]| h )[0-5]\d)"
    r"|(?P<unit> ?(?:<time.suffix.month>|<time.suffix.hour>))))"
)
_REACH = 32  # A part reaches at most this far from its anchors.


class _Part(NamedTuple):
    """One way to write a date, a time of day or the name of a day."""

    anchor: str  # A group of `_ANCHOR` that every match holds.
    pattern: str  # Over tagged text.
    read: Callable[[_Fields], _Attributes]
    ambiguous: bool = False


# The surest come first.
_PARTS = [
    _Part("year", r"(?P<unix>[12]\d{9})(?:\d{3}|\d{6}|\.\d+)?", _unix_time),
    _Part(
        "year", rf"{_DIGITS_ONLY}[t_-]?(?P<hour>[0-2]\d){_MINUTE}{_SECOND}?", lambda f: _date(f) | _time(f)
    ),
    _Part("year", _DIGITS_ONLY, _date),
    _Part("sign", rf"(?<=\d{{4}} ){_HOUR}\.{_MINUTE}\.{_SECOND}", _time),
    _Part("year", rf"{_ANY_YEAR}[-/.] ?(?P<month>[01]?\d)[-/.] ?{_DAY}", _date),
    _Part(
        "unit",
        rf"(?:{_YEAR} ?<time.suffix.year> ?)?(?P<month>[01]?\d) ?<time.suffix.month> ?"
        rf"{_DAY} ?<time.suffix.day>",
        _date,
    ),
    _Part("sign", rf"{_FIRST}([-/]|\. ?){_NEXT}\2(?P<year>20\d\d|25[5-9]\d|\d\d(?!:))", _date_in_any_order),
    _Part("colon", rf"{_HOUR}[:：]{_MINUTE}(?:[:：]{_SECOND}(?:[.,]\d+)?)?{_PERIOD}{_ZONE}", _time),
    _Part(
        "unit",
        rf"{_HOUR} ?<time.suffix.hour> ?(?P<minute>{_SIXTY}) ?<time.suffix.minute>"
        rf"(?: ?(?P<second>{_SIXTY}) ?<time.suffix.second>)?",
        _time,
    ),
    _Part("colon", rf"{_HOUR}(?:h| h ){_MINUTE}(?! ?m)", _time),
    _Part("month", rf"{_YEAR}(?:\. |-){_MONTH}\.?[ -]{_DAY}", _date),
    _Part(
        "month",
        rf"{_DAY}(?:<time.ordinal>|\.)?[ /-]?(?:<time.before_month> )?{_MONTH}"
        rf"(?:\.?,?[ /-]?(?:<time.before_year>\.? )?{_ANY_YEAR}|[/-]\d\d)?",
        _date,
    ),
    _Part("month", rf"{_MONTH}\.?[ /-]?{_DAY}<time.ordinal>?(?:,?[ /-]?{_YEAR})?{_ALONE}", _date),
    _Part("sign", rf"{_FIRST}\.{_NEXT}\.(?!\d)", _date_in_any_order, ambiguous=True),
    _Part("sign", rf"{_HOUR}\.{_MINUTE}(?:\.{_SECOND})?{_PERIOD}{_ZONE}", _time, ambiguous=True),
    _Part("sign", rf"{_FIRST}[/-]{_NEXT}", _date_in_any_order, ambiguous=True),
    _Part("name", r"(?P<word>D+)", lambda fields: {"days_from_today": int(_NEARBY_DAYS[fields["word"]])}),
    _Part("name", r"(?P<word>W+)", _weekday, ambiguous=True),
    _Part("month", r"(?P<word>B+)", _weekday, ambiguous=True),
    _Part("year", _YEAR, lambda fields: {"year": int(fields["year"])}, ambiguous=True),
]
# What may stand between the parts of one timestamp: punctuation and a word or two, as in "2026 г. в 14:05".
_JOINT = re.compile(r"[^\w#]{0,3}(?:[^\W\d]{1,4}[^\w#]{0,3}){0,2}")


def find_timestamps(source: TokenizedText) -> list[Timestamp]:
    """The timestamps of a text, in order."""
    text = source.text
    runs: list[tuple[int, int, _Attributes]] = []
    for start, end, attributes in sorted(_parts(text, _tag(source)), key=lambda part: part[0]):
        if runs and _continues(runs[-1][2], text[runs[-1][1] : start], attributes):
            start, _, earlier = runs.pop()
            attributes = earlier | attributes | {"ambiguous": False}
        runs.append((start, end, attributes))
    return [Timestamp(start, end, **attributes) for start, end, attributes in runs]


def _continues(earlier: _Attributes, gap: str, later: _Attributes) -> bool:
    if earlier.keys() & later.keys() != {"ambiguous"} or len(gap) > 12 or not _JOINT.fullmatch(gap):
        return False
    if "year" in earlier or "year" in later:  # Only as in "Mon Mar 9 14:05:00 UTC 2026".
        return "year" in later and {"dates", "times"} <= earlier.keys() and gap == " "
    # Short weekdays are common words too ("so", "do", "man"), and must not take the date's own place.
    return "weekday" not in later or not gap.strip(" ,.()")


def _parts(text: str, tagged: str) -> Iterator[tuple[int, int, _Attributes]]:
    """Each date, time of day and name of a day, with its span."""
    for start, end, anchors in _windows(tagged):
        window = tagged[start:end]
        for pattern, part in _patterns(frozenset(anchors)):
            if not pattern.search(window):
                continue
            for match in pattern.finditer(window):
                spans = ((name, *match.span(name)) for name, got in match.groupdict().items() if got)
                fields = {name: text[start + first : start + last] for name, first, last in spans}
                with suppress(KeyError, ValueError):  # Two known words in a row, with no space between.
                    attributes = part.read(fields) | {"ambiguous": part.ambiguous}
                    yield start + match.start(), start + match.end(), attributes
            window = pattern.sub(lambda match: "#" * len(match[0]), window)


def _windows(tagged: str) -> Iterator[tuple[int, int, set[str | None]]]:
    """The spans that can hold a timestamp, each with the kinds of anchor in it."""
    start = end = 0
    anchors: set[str | None] = set()
    for anchor in _ANCHOR.finditer(tagged):
        if anchor.start() - _REACH > end:
            yield start, end, anchors
            start, anchors = anchor.start() - _REACH, set()
        anchors.add(anchor.lastgroup)
        end = anchor.end() + _REACH
    yield start, end, anchors


@cache
def _patterns(anchors: frozenset[str | None]) -> list[tuple[re.Pattern[str], _Part]]:
    """The parts that these anchors allow. No match starts or ends within a number."""
    allowed = (part for part in _PARTS if part.anchor in anchors)
    return [(lexicon.pattern(rf"(?=[\dA-Z])(?<!\d){part.pattern}(?<!\d(?=\d))"), part) for part in allowed]
