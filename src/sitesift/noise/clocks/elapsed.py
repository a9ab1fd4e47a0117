"""Decide whether two spellings of a time differ only because time passed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta, timezone
from functools import lru_cache
from zoneinfo import ZoneInfo

from sitesift import lexicon
from sitesift.document.text import count_words
from sitesift.noise.clocks.relative_times import DAY, HOUR, MINUTE, SHORT_UNITS, RelativeTime, Tense
from sitesift.noise.clocks.timestamps import Timestamp

# A cache may serve a page that was made this long before its Date header: 1 to 10 minutes is common.
MAX_LAG = 10 * MINUTE
# The machine that makes a page and the one that dates the response may disagree by this much.
MAX_SKEW = 90
# "Last updated <today>" is taken for a clock only between versions this close: see `_may_show_today`.
MAX_RESTAMP_INTERVAL = timedelta(days=31)
_CUE_REACH = 40
_CLAUSE_REACH = 100
_CLAUSE_BREAK = re.compile(r"[.!?](?= |$)|[。！？·•|]")
MAX_LABEL_WORDS = 2  # "Sale ends" is a label, and "The licence expires" a statement.
_SEPARATORS = "·•|–—-(),/"

_FIXED_HOURS = (*range(-11, 14), 3.5, 4.5, 5.5, 5.75, 6.5, 9.5)
# One place for each pairing of an offset with a rule for summer time.
_WITH_SUMMER_TIME = (
    *("America/" + city for city in ("Anchorage", "Los_Angeles", "Denver", "Chicago", "New_York", "Halifax")),
    *("America/St_Johns", "America/Santiago", "Europe/London", "Europe/Berlin", "Europe/Helsinki"),
    *("Africa/Cairo", "Asia/Jerusalem", "Australia/Adelaide", "Australia/Sydney", "Pacific/Auckland"),
)


@dataclass(slots=True)
class TimeMention:
    """A time in one version of a page, with the text around it."""

    reading: RelativeTime | Timestamp
    text: str  # Folded.
    seen: datetime  # When the server sent that version.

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
        """Whether it is no part of a sentence."""
        return self.before.rstrip()[-1:] in _SEPARATORS and self.after.lstrip(" .")[:1] in _SEPARATORS

    def near(self, cue: str) -> bool:
        """Whether a word nearby tells what the time is for. The lexicon lists them under `time.cue`."""
        return bool(lexicon.pattern(f"<time.cue.{cue}>").search(self.before + self.spelling + self.after))

    @property
    def clause(self) -> tuple[str, str]:
        """The rest of its sentence, on each side."""
        after = self.text[self.reading.end : self.reading.end + _CLAUSE_REACH]
        return _CLAUSE_BREAK.split(self.before)[-1], _CLAUSE_BREAK.split(after, maxsplit=1)[0]

    @property
    def words_around(self) -> int:
        return sum(map(count_words, self.clause))

    def is_labelled(self, cue: str) -> bool:
        """As `near`, where the clause says little else: "Last updated on", and not "The rules changed on"."""
        before, after = self.clause
        has_cue = lexicon.pattern(f"<time.cue.{cue}>").search(before + self.spelling + after)
        return bool(has_cue) and self.words_around <= MAX_LABEL_WORDS + 1


def only_time_passed(old: TimeMention, new: TimeMention) -> bool:
    was, now, passed = old.reading, new.reading, (new.seen - old.seen).total_seconds()
    if isinstance(now, RelativeTime):
        if isinstance(was, RelativeTime):
            return _aged(was, now, passed, new)
    elif isinstance(was, Timestamp):
        if _is_clock(was, now, old.seen, new):
            return True
    elif (
        was.tense is Tense.PAST
        and was.unit < DAY
        and now.days_from_today == 0
        and not (now.times or now.dates)
    ):
        # On some sites "today" lasts for 24 hours, whatever the calendar says.
        return was.shortest + passed <= DAY + MAX_LAG
    return _may_turn_into(old, new) and any(
        start < other_end and other_start < end
        for then, later in _local_times(old.seen, new.seen)
        for start, end in _moments(was, then)
        for other_start, other_end in _moments(now, later)
    )


@lru_cache(maxsize=8)
def _local_times(old_time: datetime, new_time: datetime) -> list[tuple[datetime, datetime]]:
    """The two moments in each time zone that a page's clock may be in."""
    offsets = {(timedelta(hours=hours),) * 2 for hours in _FIXED_HOURS}
    for zone in map(_zone, _WITH_SUMMER_TIME):
        then, now = old_time.astimezone(zone).utcoffset(), new_time.astimezone(zone).utcoffset()
        offsets.add((then or timedelta(), now or timedelta()))
    return [(old_time.astimezone(timezone(was)), new_time.astimezone(timezone(now))) for was, now in offsets]


_zone = lru_cache(ZoneInfo)  # ZoneInfo itself keeps only eight, and would read the others' files again.


def _is_clock(was: Timestamp, now: Timestamp, old_time: datetime, new: TimeMention) -> bool:
    """Whether both show the time or the date at which their page was sent."""
    if (bool(was.times), bool(was.dates)) != (bool(now.times), bool(now.dates)):
        return False
    if not (_is_dated_near(was, old_time) and _is_dated_near(now, new.seen)):
        return False
    if now.times and _may_show_the_time(was, now, new) and _follow_the_clock(was, now, old_time, new.seen):
        return True
    if now.times and not (now.dates and new.near("present")):
        return False
    # A time that says it is the page's making may lag by any cache's lifetime, so only its date is tested.
    was, now = replace(was, times=[]), replace(now, times=[])
    return _may_show_today(now, new.seen - old_time, new) and _follow_the_clock(was, now, old_time, new.seen)


def _is_dated_near(stamp: Timestamp, seen: datetime) -> bool:
    """False if no time zone can have that date. Most dates are so, and this spares trying each zone."""
    days = (seen.date() + timedelta(shift) for shift in range(-2, 3))
    return not (stamp.dates or stamp.year) or any(stamp.has_date(day) for day in days)


def _may_show_the_time(was: Timestamp, now: Timestamp, new: TimeMention) -> bool:
    if now.ambiguous:
        return new.near("time_of_day") or new.near("present")
    # Opening hours and meetings are at round times, and so are many checks: agreeing then proves little.
    is_round = not now.has_seconds and was.times[0] % (15 * MINUTE) == now.times[0] % (15 * MINUTE) == 0
    return not is_round or new.near("present") or new.near("revised") or not (new.before or new.after)


def _may_show_today(stamp: Timestamp, passed: timedelta, new: TimeMention) -> bool:
    if not stamp.dates and stamp.weekday is None:
        return stamp.year is not None and new.near("copyright")
    if new.near("present"):
        return True
    if stamp.ambiguous:
        return stamp.weekday is not None and not (new.before or new.after)
    # A page that is checked often is seen on the very day of each revision, so a true date of revision is
    # today's in both versions too. Between close versions, a real edit shows elsewhere on the page.
    return not new.near("binding") and (passed <= MAX_RESTAMP_INTERVAL or not new.near("revised"))


def _follow_the_clock(was: Timestamp, now: Timestamp, old_time: datetime, new_time: datetime) -> bool:
    return any(_shows(was, then) and _shows(now, later) for then, later in _local_times(old_time, new_time))


def _shows(stamp: Timestamp, local: datetime) -> bool:
    if stamp.times:
        clock = local.hour * HOUR + local.minute * MINUTE + local.second
        lags = [(clock - shown + MAX_SKEW) % DAY - MAX_SKEW for shown in stamp.times]
    else:
        lags = [-MAX_SKEW, MAX_LAG]
    made = (local - timedelta(seconds=lag) for lag in lags if lag <= MAX_LAG + MINUTE)
    return any(stamp.fits(moment.date(), moment.date()) for moment in made)


def _aged(was: RelativeTime, now: RelativeTime, passed: float, new: TimeMention) -> bool:
    """Whether an age grew, or a countdown fell, by the time that passed."""
    if was.tense is Tense.PAST and now.tense is not Tense.FUTURE and was.stated == 0:
        was = was._replace(tense=now.tense)  # "now", then "3m".
    if was.tense is not now.tense:
        return False
    if now.is_window and not new.is_labelled("revised"):
        return False
    if now.tense is Tense.PAST:
        return _grew(was, now, passed, MAX_LAG)
    fell = _grew(now, was, passed, MAX_LAG) or (
        new.spelling.count(":") == 1 and _grew(_as_minutes(now), _as_minutes(was), passed, MAX_LAG)
    )
    if not fell and not _grew(was, now, passed, MAX_SKEW):
        return False
    if new.near("lead_time") and now.parts == 1 and not new.near("order_by"):
        return False
    if now.tense is Tense.FUTURE or new.near("countdown"):
        return fell
    # Nothing says that this is a time from now, and most durations are not: ask for more.
    if max(was.parts, now.parts) > 1 and (":" not in new.spelling or now.parts > 2):
        return _grew(was, now, passed, MAX_SKEW) or _grew(now, was, passed, MAX_SKEW)
    is_short = new.spelling.lstrip("0123456789 ") in SHORT_UNITS
    return is_short and (new.stands_apart or new.near("revised")) and _grew(was, now, passed, MAX_SKEW)


def _grew(shorter: RelativeTime, longer: RelativeTime, by: float, slack: float) -> bool:
    return (
        shorter.stated <= longer.stated + (longer.unit / 10 if longer.unit > shorter.unit else 0)
        and shorter.shortest + by - slack <= longer.longest
        and longer.shortest <= shorter.longest + by + slack
    )


def _as_minutes(hours: RelativeTime) -> RelativeTime:
    """A countdown such as 13:09, read as minutes and seconds."""
    return hours._replace(stated=hours.stated / 60, shortest=hours.shortest / 60, longest=hours.longest / 60)


def _may_turn_into(old: TimeMention, new: TimeMention) -> bool:
    """Whether sites change from the old form to the new as time passes: "6 days ago" to "3 March"."""
    match old.reading, new.reading:
        case RelativeTime() as age, Timestamp() as stamp:
            is_relative = age.tense is Tense.PAST or (age.tense is Tense.UNSTATED and old.stands_apart)
            is_relative |= age.tense is Tense.FUTURE and stamp.days_from_today is not None
            # Weeks do not age into "yesterday" or "Thursday", and "this month" may as well lie ahead.
            is_recent = stamp.days_from_today is not None or (stamp.weekday is not None and not stamp.dates)
            is_reset = age.tense is Tense.PAST and age.unit > DAY and (is_recent or age.stated < age.unit)
            return is_relative and not is_reset and (not stamp.ambiguous or stamp.weekday is not None)
        case Timestamp() as stamp, RelativeTime() as age:
            if age.tense is Tense.FUTURE:
                return stamp.names_a_day and not new.near("lead_time")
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
        yield now + reading.shortest - MAX_LAG, now + reading.longest
    else:
        yield now - reading.longest - MAX_LAG, now - reading.shortest
