"""The hosts that have asked, with `Retry-After`, to be left alone for a time."""

import asyncio
from datetime import datetime, timedelta

from sitesift.errors import FetchError
from sitesift.model.times import Clock, timestamp


class HostHeldError(FetchError):
    """A request was not made, since its host is on hold. That says nothing of the page."""

    def __init__(self, host: str, until: datetime, seconds: float) -> None:
        message = f"{host} asked for a pause (Retry-After), so nothing is fetched from it"
        super().__init__(f"{message} until {timestamp(until)}", retry_after=seconds)
        self.until = until


class HostHolds:
    """The holds that one fetcher knows of."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._ends: dict[str, datetime] = {}

    async def hold(self, host: str, seconds: float) -> None:
        self._extend(host, self._clock() + timedelta(seconds=seconds))

    def is_held(self, host: str) -> bool:
        return host in self._ends and self._ends[host] > self._clock()

    async def wait_out(self, host: str, max_seconds: float) -> None:
        """Return once the host's hold has ended, or raise at once if that is over `max_seconds` away."""
        while until := self._ends.get(host):
            seconds = (until - self._clock()).total_seconds()
            if seconds > max_seconds:
                raise HostHeldError(host, until, seconds)
            await asyncio.sleep(seconds)
            if self._ends.get(host) == until:
                del self._ends[host]

    async def refresh(self) -> None:
        """Learn of other fetchers' holds, where they are shared."""

    def _extend(self, host: str, until: datetime) -> None:
        self._ends[host] = max(until, self._ends.get(host, until))
