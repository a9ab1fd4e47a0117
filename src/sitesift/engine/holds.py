"""Share the hosts' `Retry-After` holds through the database, and schedule the watches that they delay."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from time import monotonic

from sitesift.errors import StoreError
from sitesift.fetch.holds import HostHolds
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.store.key_values import KeyValueStore

# Each hold has a key of its own, "END HOST", so that no worker shortens or deletes another's.
_SECTION = "engine.holds"
_SECONDS_BETWEEN_READS = 1.0
_HOUR = timedelta(hours=1)


class SharedHolds(HostHolds):
    """A database in trouble is no fault of a page, so it is left for the check's commit to report."""

    def __init__(self, key_values: KeyValueStore, clock: Clock) -> None:
        super().__init__(clock)
        self._key_values = key_values
        self._reading = asyncio.Lock()
        self._fresh_until = 0.0

    async def hold(self, host: str, seconds: float) -> None:
        await super().hold(host, seconds)
        with suppress(StoreError):
            await asyncio.to_thread(self._write, host, self._ends[host])

    async def refresh(self) -> None:
        async with self._reading:
            if monotonic() >= self._fresh_until:
                self._fresh_until = monotonic() + _SECONDS_BETWEEN_READS
                with suppress(StoreError):
                    for host, until in (await asyncio.to_thread(self._read)).values():
                        if until > self._clock():
                            self._extend(host, until)

    def expire(self) -> None:
        """Have the next request read the database first."""
        self._fresh_until = 0.0

    def _read(self) -> dict[str, tuple[str, datetime]]:
        parts = {key: key.split(" ", 1) for key in self._key_values.keys(_SECTION)}
        return {key: (host, datetime.fromisoformat(until)) for key, (until, host) in parts.items()}

    def _write(self, host: str, until: datetime) -> None:
        self._key_values.put(_SECTION, f"{until.isoformat()} {host}", "")
        for key, (_, end) in self._read().items():
            if end <= self._clock():
                self._key_values.remove(_SECTION, key)


def due_after_hold(watch: Watch, until: datetime) -> Watch:
    """The watch, due no sooner than the second after a hold ends.

    Within that second the longest unchecked comes first. Otherwise a page that always asks for a pause, or
    the few that fit a rate limit, would keep the host's other watches waiting for ever.
    """
    place = _HOUR / (_HOUR + abs(until - watch.checked_at)) if watch.checked_at else 0
    return replace(watch, next_check_at=max(watch.next_check_at, until + timedelta(seconds=place)))
