"""When a watch is next checked: at an interval, by a cron line, or by how often its page changes."""

import math
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from reprlib import repr as brief

from sitesift.errors import InputError
from sitesift.model.options import WatchOptions
from sitesift.model.watches import FAILURES_TO_BREAK, NEVER
from sitesift.rules.cron import Cron, looks_like_cron, zone_named
from sitesift.rules.durations import parse_duration

AUTO_BOUNDS = "5m-1d"
MAX_JITTER_SHARE = 0.1  # Of the interval, either way.
MAX_JITTER_SECONDS = 300
FIRST_RETRY = timedelta(minutes=15)
MAX_DOUBLINGS = 3
MAX_BACK_OFF = timedelta(hours=6)
MAX_SPREAD = timedelta(minutes=15)

# A new page is taken to change daily. These counts fade as real ones come in.
_ASSUMED = {"checks": 12.0, "changes": 0.5, "seconds": 12 * 3600.0}
# The counts reach back about 100 checks or 5 changes, whichever comes first, to follow a rate that moves.
_KEPT_AFTER_NO_CHANGE = 0.99
_KEPT_AFTER_CHANGE = 0.8
# Sets the scale: a page that changes daily is checked hourly, as it would be by default.
_SCALE_SECONDS = 3600**2 / 86_400


@dataclass(frozen=True, slots=True)
class _Interval:
    """Seconds between checks. A fixed interval is one whose bounds meet."""

    shortest: float
    longest: float

    def wait(self, rate: Mapping[str, float], jitter: float) -> timedelta:
        seconds = self.shortest if self.shortest == self.longest else self._bounded(best_interval(rate))
        seconds += jitter * min(seconds * MAX_JITTER_SHARE, MAX_JITTER_SECONDS)
        return timedelta(seconds=seconds if self.shortest == self.longest else self._bounded(seconds))

    def _bounded(self, seconds: float) -> float:
        return min(max(seconds, self.shortest), self.longest)


def check_schedule(every: str, timezone: str | None) -> None:
    _parse(every, timezone)


def first_check(options: WatchOptions, now: datetime) -> datetime:
    return now if options.is_scheduled else NEVER


def next_check(
    every: str,
    timezone: str | None,
    now: datetime,
    *,
    watch_id: int,
    rate: Mapping[str, float],
    failures: int = 0,
    retry_after: float | None = None,
) -> datetime:
    """When to check next.

    `failures` counts those in a row, this check included. `retry_after` is the server's, in seconds.
    """
    schedule = _parse(every, timezone)
    if schedule is None:
        return NEVER

    def after(moment: datetime) -> datetime:
        if isinstance(schedule, Cron):
            return schedule.after(moment)
        return moment + schedule.wait(rate, _jitter(watch_id, now))

    due = after(now)
    if failures >= FAILURES_TO_BREAK:
        due = after(now + _back_off(due - now, failures))
    elif failures:  # Find out soon whether it is an outage: a weekly watch must not take three weeks.
        due = min(due, now + FIRST_RETRY * failures)
    if retry_after:
        due = max(due, now + timedelta(seconds=retry_after))
    return due


def spread(overdue: Sequence[tuple[int, str]], now: datetime) -> dict[int, datetime]:
    """New times for a backlog of (id, every): about one a second, and each within its own interval."""
    window = min(timedelta(seconds=len(overdue)), MAX_SPREAD)
    times = {}
    for position, (watch_id, every) in enumerate(overdue):
        schedule = _parse(every, None)
        own = timedelta(seconds=schedule.shortest) if isinstance(schedule, _Interval) else window
        times[watch_id] = now + min(window, own) * position / len(overdue)
    return times


def _back_off(usual: timedelta, failures: int) -> timedelta:
    """What a broken watch waits on top of its usual wait."""
    doublings = min(failures - FAILURES_TO_BREAK + 1, MAX_DOUBLINGS)
    return max(min(usual * (1 << doublings), MAX_BACK_OFF) - usual, timedelta())


def _jitter(watch_id: int, now: datetime) -> float:
    """A pseudo-random number from -1 to 1, which is always the same for the same check."""
    return zlib.crc32(b"%d %f" % (watch_id, now.timestamp())) / 2**31 - 1


@lru_cache(maxsize=1024)
def _parse(every: str, timezone: str | None) -> _Interval | Cron | None:
    zone = zone_named(timezone)
    text = " ".join(every.lower().split())
    if text == "never":
        return None
    if looks_like_cron(text):
        return Cron.parse(text, zone)
    if not text.startswith("auto"):
        seconds = parse_duration(every).total_seconds()
        return _Interval(seconds, seconds)
    bounds = re.split(r"[-–]|\.\.| to ", text.removeprefix("auto").strip(" :") or AUTO_BOUNDS)
    if len(bounds) != 2:
        raise InputError(f"{brief(every)} is not a schedule: write auto, or auto with bounds, as auto 10m-1d")
    shortest, longest = sorted(parse_duration(bound).total_seconds() for bound in bounds)
    return _Interval(shortest, longest)


def observed(rate: Mapping[str, float], elapsed: timedelta, changed: bool) -> dict[str, float]:
    """The counts after one more good check, made `elapsed` after the one before."""
    kept = _KEPT_AFTER_CHANGE if changed else _KEPT_AFTER_NO_CHANGE
    latest = {"checks": 1, "changes": changed, "seconds": max(elapsed.total_seconds(), 1)}
    return {name: round((rate or _ASSUMED)[name] * kept + latest[name], 4) for name in latest}


def changes_per_second(rate: Mapping[str, float]) -> float:
    """Cho and Garcia-Molina's estimator, which allows for several changes between two checks."""
    counts = rate or _ASSUMED
    unchanged = (counts["checks"] - counts["changes"] + 0.5) / (counts["checks"] + 0.5)
    return -math.log(unchanged) * counts["checks"] / counts["seconds"]


def best_interval(rate: Mapping[str, float]) -> float:
    """Seconds to wait, with no bounds.

    A change waits half an interval on average, so all pages together lose the sum of rate × interval / 2.
    For a given number of fetches, that is least when each interval goes as 1 / √rate.
    """
    frequency = changes_per_second(rate)
    return math.sqrt(_SCALE_SECONDS / frequency) if frequency > 0 else math.inf
