"""Lengths of time as people type them: 90s, 1h30m, 2 days, hourly."""

import re
from datetime import timedelta
from reprlib import repr as brief

from sitesift.errors import InputError

MIN_DURATION = timedelta(seconds=1)
MAX_DURATION = timedelta(days=366)
_MAX_CHARACTERS = 100

_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours hourly",
        86_400: "d day days daily",
        7 * 86_400: "w wk wks week weeks weekly",
        30 * 86_400: "mo month months monthly",
        365 * 86_400: "y year years yearly",
    }.items()
    for name in names.split()
}
# A comma before three digits might be separating thousands, so it is not taken for a decimal mark.
_PART = re.compile(r"(\d++(?:\.\d++|,\d\d?+)?|\.\d++) ?([a-z]++),? ?(?:and )?")


def parse_duration(text: str) -> timedelta:
    seconds = _seconds(text) if len(text) <= _MAX_CHARACTERS else None
    if seconds is None:
        raise InputError(f"{brief(text)} is not a length of time: write one such as 90s, 1h30m or 2 days")
    if not MIN_DURATION.total_seconds() <= seconds <= MAX_DURATION.total_seconds():
        raise InputError(f"{brief(text)} is out of range: give from 1 second to {MAX_DURATION.days} days")
    return timedelta(seconds=seconds)


def _seconds(text: str) -> float | None:
    plain = " ".join(text.lower().split()).removeprefix("every ")
    if len(plain) > 2 and plain in _UNITS:
        return _UNITS[plain]
    parts = _PART.findall(plain)
    if not parts or _PART.sub("", plain) or any(unit not in _UNITS for _, unit in parts):
        return None
    return sum(float(count.replace(",", ".")) * _UNITS[unit] for count, unit in parts)
