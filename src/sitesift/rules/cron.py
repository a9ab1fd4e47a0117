"""Time zones and cron lines."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from functools import cache, lru_cache
from reprlib import repr as brief
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from sitesift.errors import InputError

_MAX_CRON_CHARACTERS = 500
_CRON = re.compile(r"@|(?:[\d*][\d*,/-]* ){2}\S")
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


@lru_cache(maxsize=256)
def zone_named(name: str | None) -> tzinfo:
    name = (name or "").strip().replace(" ", "_")
    if name.upper() in ("", "UTC"):
        return UTC
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        if known := _zones_by_lower_case().get(name.lower()):
            return ZoneInfo(known)
    raise InputError(f"{brief(name)} is not a time zone: write one such as Europe/Berlin or UTC")


@cache
def _zones_by_lower_case() -> dict[str, str]:
    """Reads the whole database, so it is only for a name that missed."""
    return {name.lower(): name for name in available_timezones()}


def looks_like_cron(text: str) -> bool:
    return bool(_CRON.match(" ".join(text.split())))


@dataclass(frozen=True, slots=True)
class Cron:
    line: str
    zone: tzinfo

    @classmethod
    def parse(cls, text: str, zone: tzinfo) -> Self:
        line = _NICKNAMES.get(text.strip().lower(), text)
        problem = "it needs five fields"
        if len(line) > _MAX_CRON_CHARACTERS:
            problem = f"over {_MAX_CRON_CHARACTERS} characters"
        elif len(line.split()) == 5:
            try:
                next(CronSim(line, datetime(2000, 1, 1, tzinfo=UTC)))
                return cls(line, zone)
            except CronSimError as error:
                problem = str(error).lower()
            except StopIteration:
                problem = "that day never comes"
        raise InputError(f"{brief(text)} is not a cron line ({problem}): write one such as '0 9 * * mon-fri'")

    def after(self, moment: datetime) -> datetime:
        # In the hour that the clocks repeat, cronsim can offer a time from its first pass, which is over.
        ticks = (tick.astimezone(UTC) for tick in CronSim(self.line, moment.astimezone(self.zone)))
        return next(tick for tick in ticks if tick > moment)
