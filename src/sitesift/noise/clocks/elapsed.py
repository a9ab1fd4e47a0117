"""Decide whether two spellings of a time differ only because time passed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Generic, TypeVar

from sitesift.noise.clocks import cues
from sitesift.noise.clocks.duration_words import DAY, HOUR, MINUTE, SHORT_UNITS
from sitesift.noise.clocks.relative_times import RelativeTime, Tense
from sitesift.noise.clocks.timestamps import Timestamp
from sitesift.noise.clocks.zones import local_times

# A cache may serve a page that was made this long before its Date header: 1 to 10 minutes is common.
LAG = 10 * MINUTE
# The machine that makes a page and the one that dates the reply may disagree by this much.
SKEW = 90
# A stamp "last updated <today>" is taken for a clock only between versions this close: see `_may_show_today`.
MAX_RESTAMP_INTERVAL = timedelta(days=31)
_CUE_REACH = 40
_SEPARATORS = "·•|–—-(),/"

_Reading = TypeVar("_Reading", bound=RelativeTime | Timestamp, covariant=True)


@dataclass(frozen=True, slots=True)
class TimeMention(Generic[_Reading]):
    """A time as one version spells it."""

    reading: _Reading
    text: str  # All of the folded text around it.
    seen: datetime

    @property
    def spelling(self) -> str:
        return self.text[self.reading.start : self.reading.end]

    @property
    def before(self) -> str:
        return self.text[max(self.reading.start - _CUE_REACH, 0) : self.reading.start]

    @property
    def after(self) -> str:
        return self.text[self.reading.end : self.reading.end + _CUE_REACH]

    @property
    def stands_apart(self) -> bool:
        return self.before.rstrip()[-1:] in _SEPARATORS and self.after.lstrip(" .")[:1] in _SEPARATORS

    def near(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.before + self.spelling + self.after))


def only_time_passed(
    old: TimeMention[RelativeTime | Timestamp], new: TimeMention[RelativeTime | Timestamp]
) -> bool:
    match old.reading, new.reading:
        case RelativeTime() as was, RelativeTime() as now:
            return _aged(was, now, (new.seen - old.seen).total_seconds(), new)
        case RelativeTime(tense=Tense.PAST) as was, Timestamp(days_from_today=0, times=[], dates=[]) if (
            was.unit < DAY
        ):
            # On some sites "today" lasts for 24 hours, whatever the calendar says.
            return was.least + (new.seen - old.seen).total_seconds() <= DAY + LAG
        case Timestamp() as was, Timestamp() as now if _is_clock(was, now, old.seen, new):
            return True
    return _may_turn_into(old, new) and any(
        start < other_end and other_start < end
        for then, now in local_times(old.seen, new.seen)
        for start, end in _moments(old.reading, then)
        for other_start, other_end in _moments(new.reading, now)
    )


def _is_clock(
    was: Timestamp, now: Timestamp, old_time: datetime, new: TimeMention[RelativeTime | Timestamp]
) -> bool:
    if (bool(was.times), bool(was.dates)) != (bool(now.times), bool(now.dates)):
        return False
    if now.times and _may_show_the_time(was, now, new) and _follow(was, now, old_time, new.seen):
        return True
    if now.times and not (now.dates and new.near(cues.PRESENT)):
        return False
    # A time that says it is the page's making may lag by any cache's lifetime, so only its date is tested.
    was, now = replace(was, times=[]), replace(now, times=[])
    return _may_show_today(now, new.seen - old_time, new) and _follow(was, now, old_time, new.seen)


def _may_show_the_time(was: Timestamp, now: Timestamp, new: TimeMention[RelativeTime | Timestamp]) -> bool:
    if now.ambiguous:
        return new.near(cues.TIME_OF_DAY) or new.near(cues.PRESENT)
    # Opening hours and meetings are at round times, and so are many checks: agreeing then proves little.
    is_round = not now.has_seconds and was.times[0] % (15 * MINUTE) == now.times[0] % (15 * MINUTE) == 0
    return not is_round or new.near(cues.PRESENT) or new.near(cues.REVISED) or not (new.before or new.after)


def _may_show_today(stamp: Timestamp, passed: timedelta, new: TimeMention[RelativeTime | Timestamp]) -> bool:
    if not stamp.dates and stamp.weekday is None:
        return stamp.year is not None and new.near(cues.COPYRIGHT)
    if new.near(cues.PRESENT):
        return True
    if stamp.ambiguous:
        return stamp.weekday is not None and not (new.before or new.after)
    # A page that is checked often is seen on the very day of each revision, so a true date of revision is
    # today's in both versions too. Between close versions, a real edit shows elsewhere on the page.
    return not new.near(cues.BINDING) and (passed <= MAX_RESTAMP_INTERVAL or not new.near(cues.REVISED))


def _follow(was: Timestamp, now: Timestamp, old_time: datetime, new_time: datetime) -> bool:
    return any(_shows(was, then) and _shows(now, later) for then, later in local_times(old_time, new_time))


def _shows(stamp: Timestamp, local: datetime) -> bool:
    if stamp.times:
        clock = local.hour * HOUR + local.minute * MINUTE + local.second
        lags = [(clock - shown + SKEW) % DAY - SKEW for shown in stamp.times]
    else:
        lags = [-SKEW, LAG]
    made = (local - timedelta(seconds=lag) for lag in lags if lag <= LAG + MINUTE)
    return any(stamp.fits(moment.date(), moment.date()) for moment in made)


def _aged(
    was: RelativeTime, now: RelativeTime, passed: float, new: TimeMention[RelativeTime | Timestamp]
) -> bool:
    if was.tense is Tense.PAST and now.tense is not Tense.FUTURE and was.stated == 0:
        was = replace(was, tense=now.tense)  # "now", then "3m".
    if was.tense is not now.tense:
        return False
    if now.tense is Tense.PAST:
        return _grew(was, now, passed, LAG)
    if new.near(cues.LEAD_TIME) and now.parts == 1 and not new.near(cues.ORDER_BY):
        return False
    if now.tense is Tense.FUTURE or new.near(cues.COUNTDOWN):
        return any(_grew(*pair, passed, LAG) for pair in ((now, was), _as_minutes(now, was, new.spelling)))
    # Nothing says that this is a time from now, and most durations are not: ask for more.
    if max(was.parts, now.parts) > 1 and (":" not in new.spelling or now.parts > 2):
        return _grew(was, now, passed, SKEW) or _grew(now, was, passed, SKEW)
    is_short = new.spelling.lstrip("0123456789 ") in SHORT_UNITS
    return is_short and (new.stands_apart or new.near(cues.REVISED)) and _grew(was, now, passed, SKEW)


def _grew(shorter: RelativeTime, longer: RelativeTime, by: float, slack: float) -> bool:
    return (
        shorter.stated <= longer.stated + (longer.unit / 10 if longer.unit > shorter.unit else 0)
        and shorter.least + by - slack <= longer.most
        and longer.least <= shorter.most + by + slack
    )


def _as_minutes(
    first: RelativeTime, second: RelativeTime, spelling: str
) -> tuple[RelativeTime, RelativeTime]:
    """The other reading of a countdown such as 13:09."""
    scale = 60 if spelling.count(":") == 1 else 1
    first, second = (
        replace(age, stated=age.stated / scale, least=age.least / scale, most=age.most / scale)
        for age in (first, second)
    )
    return first, second


def _may_turn_into(
    old: TimeMention[RelativeTime | Timestamp], new: TimeMention[RelativeTime | Timestamp]
) -> bool:
    """Whether sites respell a fixed moment this way as it recedes or nears. The other way is a reset."""
    match old.reading, new.reading:
        case RelativeTime() as age, Timestamp() as stamp:
            is_relative = age.tense is Tense.PAST or (age.tense is Tense.UNSTATED and old.stands_apart)
            is_relative |= age.tense is Tense.FUTURE and stamp.days_from_today is not None
            is_reset = stamp.days_from_today is not None and age.tense is Tense.PAST and age.unit > DAY
            return is_relative and not is_reset and (not stamp.ambiguous or stamp.weekday is not None)
        case Timestamp() as stamp, RelativeTime() as age:
            if age.tense is Tense.FUTURE:
                return stamp.names_a_day and not new.near(cues.LEAD_TIME)
            return age.tense is Tense.PAST and age.unit >= DAY and not stamp.dates and stamp.year is None
        case Timestamp() as was, Timestamp() as now:
            if was.year or now.year or (was.dates and (now.dates or (now.days_from_today or 0) < 0)):
                return False
            return now.names_a_day or (was.days_from_today is not None and now.weekday is not None)
    return False


def _moments(reading: RelativeTime | Timestamp, local: datetime) -> Iterator[tuple[float, float]]:
    """The spans of Unix time in which the moment that is spoken of may lie."""
    now = local.timestamp()
    if isinstance(reading, Timestamp):
        for day in reading.days(local.date()):
            midnight = datetime.combine(day, time(), local.tzinfo).timestamp()
            yield from ((midnight + start, midnight + start + MINUTE) for start in reading.times)
            if not reading.times:
                yield midnight, midnight + DAY
    elif reading.tense is Tense.FUTURE:
        yield now + reading.least - LAG, now + reading.most
    else:
        yield now - reading.most - LAG, now - reading.least
