"""Tell a time that a machine wrote from one that a person may have edited.

A deadline that is put off by a day between two daily checks moves exactly as today's date does. Only the
words around it, and what it does next, tell the two apart.
"""

from sitesift.document.text import count_words
from sitesift.noise.clocks.elapsed import MAX_LABEL_WORDS, MAX_LAG, TimeMention
from sitesift.noise.clocks.relative_times import DAY, MINUTE, RelativeTime, Tense
from sitesift.noise.clocks.ticks import Certainty
from sitesift.noise.clocks.timestamps import Timestamp

_SENTENCE_ENDS = tuple(".!?。！？")
_ROUND = 5 * MINUTE  # People write times in such steps, and clocks show them one time in five.


def certainty_of(old: TimeMention, new: TimeMention, *, is_set_off: bool) -> Certainty:
    """For two mentions that the time that passed explains. `is_set_off` is by the markup around it."""
    match old.reading, new.reading:
        case RelativeTime() as was, RelativeTime() as now:
            # Else a rounded time just happened to cross from one value to the next.
            is_fully_elapsed = 2 * (new.seen - old.seen).total_seconds() >= abs(now.stated - was.stated)
            if now.tense is Tense.FUTURE or now.stated < was.stated:
                return _of_countdown(now, new, is_fully_elapsed)
            return Certainty.SURE if is_set_off else _of_age(now, new, is_fully_elapsed)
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


def _of_countdown(now: RelativeTime, new: TimeMention, is_fully_elapsed: bool) -> Certainty:
    if now.parts > 1 and now.longest - now.shortest < DAY:
        return Certainty.SURE
    is_label = new.words_around <= MAX_LABEL_WORDS
    return Certainty.LIKELY if is_label and is_fully_elapsed else Certainty.DOUBTFUL


def _of_age(now: RelativeTime, new: TimeMention, is_fully_elapsed: bool) -> Certainty:
    """Doubtful in a rule such as "Your last dose must be at least 6 months ago"."""
    before, after = new.clause
    if new.words_around <= MAX_LABEL_WORDS or (new.near("revised") and not after.strip()):
        return Certainty.SURE
    if new.text.startswith(_SENTENCE_ENDS, new.reading.end + len(after)):
        return Certainty.DOUBTFUL
    is_long = count_words(before) > 2 * MAX_LABEL_WORDS
    return Certainty.DOUBTFUL if is_long and now.unit >= DAY and not is_fully_elapsed else Certainty.LIKELY


def _of_time_of_day(was: Timestamp, now: Timestamp, new: TimeMention) -> Certainty:
    is_the_same_time = was.times == now.times and not (was.dates and now.dates)  # "Today" became "Sunday".
    if now.has_seconds or is_the_same_time or new.is_labelled("present") or new.is_labelled("revised"):
        return Certainty.SURE
    if not (new.stands_apart or any(time % _ROUND for time in (*was.times, *now.times))):
        return Certainty.DOUBTFUL
    return Certainty.SURE if new.near("present") else Certainty.LIKELY


def _names_another_day(was: Timestamp, now: Timestamp) -> bool:
    return bool(was.dates and now.dates) or None not in (was.weekday, now.weekday)


def _of_date(new: TimeMention) -> Certainty:
    if new.is_labelled("revised"):
        return Certainty.REVISION
    return Certainty.LIKELY if new.stands_apart or new.is_labelled("present") else Certainty.DOUBTFUL
