"""The time zones that a page's clock may be in."""

from datetime import datetime, timedelta, timezone
from functools import lru_cache
from zoneinfo import ZoneInfo

_FIXED_HOURS = (*range(-11, 14), 3.5, 4.5, 5.5, 5.75, 6.5, 9.5)
# One place for each pairing of an offset with a rule for summer time.
_WITH_SUMMER_TIME = (
    *("America/" + city for city in ("Anchorage", "Los_Angeles", "Denver", "Chicago", "New_York", "Halifax")),
    *("America/St_Johns", "America/Santiago", "Europe/London", "Europe/Berlin", "Europe/Helsinki"),
    *("Africa/Cairo", "Asia/Jerusalem", "Australia/Adelaide", "Australia/Sydney", "Pacific/Auckland"),
)


@lru_cache(maxsize=8)
def local_times(old_time: datetime, new_time: datetime) -> list[tuple[datetime, datetime]]:
    """The two moments as each zone's clocks show them."""
    offsets = {(timedelta(hours=hours),) * 2 for hours in _FIXED_HOURS}
    for zone in map(ZoneInfo, _WITH_SUMMER_TIME):
        then, now = old_time.astimezone(zone).utcoffset(), new_time.astimezone(zone).utcoffset()
        offsets.add((then or timedelta(), now or timedelta()))
    return [
        (old_time.astimezone(timezone(then)), new_time.astimezone(timezone(now))) for then, now in offsets
    ]
