"""When a notification may go out: quiet hours, and the times of digests."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo
from reprlib import repr as brief

from sitesift.errors import InputError
from sitesift.model.options import Delivery
from sitesift.rules.cron import Cron, looks_like_cron, zone_named
from sitesift.rules.durations import parse_duration

_TIME = re.compile(r"(\d\d?)(?:[:.](\d\d))? ?([ap]m)?")


def check_delivery_times(delivery: Delivery) -> None:
    held_until(delivery, datetime(2024, 1, 1, tzinfo=UTC))  # Any moment shows whether they can be read.


def held_until(delivery: Delivery, now: datetime, raised_at: datetime | None = None) -> datetime | None:
    """When a notification may be sent that was raised then, or else `now`. None means at once."""
    zone = zone_named(delivery.timezone)
    due = max(_next_digest(delivery.digest, zone, raised_at or now), now) if delivery.digest else now
    if delivery.quiet_hours:
        start, end = _quiet_hours(delivery.quiet_hours)
        clock = due.astimezone(zone).time()
        if (start <= clock < end) if start < end else not (end <= clock < start):
            due = _next_time(end, zone, due)
    return due if due > now else None


def _next_digest(digest: str, zone: tzinfo, now: datetime) -> datetime:
    if looks_like_cron(digest):
        return Cron.parse(digest, zone).after(now)
    if not digest.strip().isdigit() and (clock := _time_of_day(digest)):
        return _next_time(clock, zone, now)
    # Periods run by the wall clock from a Monday's midnight, so all the notices of one share its end.
    period, local = parse_duration(digest), now.astimezone(zone)
    left = period - (local - datetime(2024, 1, 1, tzinfo=zone)) % period
    end = (local + left).astimezone(UTC)
    return end if end > now else now + left  # In the hour that the clocks repeat.


def _next_time(clock: time, zone: tzinfo, moment: datetime) -> datetime:
    local = moment.astimezone(zone)
    candidates = (
        datetime.combine(local.date() + timedelta(days), clock.replace(fold=fold), zone).astimezone(UTC)
        for days in range(3)
        for fold in (0, 1)
    )
    return next(candidate for candidate in candidates if candidate > moment)


def _quiet_hours(text: str) -> tuple[time, time]:
    match [_time_of_day(part) for part in re.split("[-–—]|to", text.lower(), maxsplit=2)]:
        case [time() as start, time() as end] if start != end:
            return start, end
    raise InputError(f"{brief(text)} are not quiet hours: write two different times, such as 22:00-07:00")


def _time_of_day(text: str) -> time | None:
    if not (found := _TIME.fullmatch(text.strip().lower())):
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or (hour, minute) > (24, 0) or (half and not 1 <= hour <= 12):
        return None
    return time(hour % 12 + 12 * (half == "pm") if half else hour % 24, minute)
