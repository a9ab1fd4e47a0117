"""Tell a time that a machine wrote from one that a person may have edited.

A deadline that is put off by a day between two daily checks moves exactly as today's date does. Only the
words around it, and what it does next, tell the two apart.
"""

import re

from sitesift.document.text import count_words
from sitesift.noise.clocks.elapsed import MAX_LAG, TimeMention
from sitesift.noise.clocks.relative_times import DAY, MINUTE, RelativeTime, Tense
from sitesift.noise.clocks.ticks import Certainty
from sitesift.noise.clocks.timestamps import Timestamp

_CLAUSE_BREAK = re.compile(r"[.!?](?= |$)|[。！？·•|]")
_MAX_LABEL_WORDS = 2  # "Sale ends" is a label, and "The licence expires" a statement.
_ROUND = 5 * MINUTE  # People write times in such steps, and clocks show them one time in five.


def certainty_of(old: TimeMention, new: TimeMention) -> Certainty:
    """For two mentions that the time that passed explains."""
    match old.reading, new.reading:
        case RelativeTime() as was, RelativeTime() as now:
            # Else a rounded time just happened to cross from one value to the next.
            took_its_time = 2 * (new.seen - old.seen).total_seconds() >= abs(now.stated - was.stated)
            if now.tense is Tense.FUTURE or now.stated < was.stated:
                return _of_countdown(now, new, took_its_time)
            return _of_age(now, new, took_its_time)
        case Timestamp() as was, Timestamp() as now if now.times and not now.days_from_today:
            return _of_time_of_day(was, now, new)
        case Timestamp() as was, Timestamp() as now if _names_another_day(was, now):
            return _of_date(new)
    return Certainty.SURE  # The same moment in other words, or the year of a copyright.


def longest_stand(reading: RelativeTime | Timestamp) -> int:
    """For how many seconds a clock may go on showing this."""
    if isinstance(reading, RelativeTime):
        return int(reading.longest - reading.shortest) + MAX_LAG
    return 2 * MAX_LAG if reading.times else DAY


def _of_countdown(now: RelativeTime, new: TimeMention, took_its_time: bool) -> Certainty:
    if now.parts > 1 and now.longest - now.shortest < DAY:
        return Certainty.SURE
    is_label = sum(map(count_words, _clause(new))) <= _MAX_LABEL_WORDS
    return Certainty.LIKELY if is_label and took_its_time else Certainty.DOUBTFUL


def _of_age(now: RelativeTime, new: TimeMention, took_its_time: bool) -> Certainty:
    """Doubtful in a rule such as "Your last dose must be at least 6 months ago"."""
    if took_its_time or now.unit < DAY or new.beside("revised"):
        return Certainty.SURE
    before, after = _clause(new)
    ends_a_sentence = new.text[new.reading.end + len(after) :].startswith(tuple(".!?。！？"))
    return (
        Certainty.DOUBTFUL if ends_a_sentence and count_words(before) > _MAX_LABEL_WORDS else Certainty.SURE
    )


def _of_time_of_day(was: Timestamp, now: Timestamp, new: TimeMention) -> Certainty:
    is_the_same_time = was.times == now.times and not (was.dates and now.dates)  # "Today" became "Sunday".
    if now.has_seconds or is_the_same_time or new.near("present") or new.beside("revised"):
        return Certainty.SURE
    is_round = not any(time % _ROUND for time in (*was.times, *now.times))
    return Certainty.DOUBTFUL if is_round and not new.stands_apart else Certainty.LIKELY


def _names_another_day(was: Timestamp, now: Timestamp) -> bool:
    return bool(was.dates and now.dates) or None not in (was.weekday, now.weekday)


def _of_date(new: TimeMention) -> Certainty:
    if new.beside("revised"):
        return Certainty.REVISION
    return Certainty.LIKELY if new.stands_apart or new.beside("present") else Certainty.DOUBTFUL


def _clause(mention: TimeMention) -> tuple[str, str]:
    """The rest of its sentence, on each side."""
    after = mention.text[mention.reading.end :]
    return _CLAUSE_BREAK.split(mention.before)[-1], _CLAUSE_BREAK.split(after, maxsplit=1)[0]
