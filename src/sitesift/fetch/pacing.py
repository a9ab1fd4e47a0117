"""Limit requests: a few at a time to each host with a pause between them, and only so many in all."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from sitesift.settings import Settings


class _Host:
    def __init__(self, concurrency: int) -> None:
        self.slots = asyncio.Semaphore(concurrency)
        self.queue = asyncio.Lock()
        self.free_at = 0.0
        self.users = 0


class Pacer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.concurrency)
        self.hosts: dict[str, _Host] = {}  # Only those in use, or still within their pause.

    @asynccontextmanager
    async def turn(self, name: str, delay: float = 0) -> AsyncIterator[None]:
        """Wait for the host first and for a global slot last, so that a busy host holds up no other."""
        host = self.hosts.get(name) or self.hosts.setdefault(name, _Host(self._settings.host_concurrency))
        host.users += 1
        try:
            async with host.slots:
                async with host.queue:
                    if (pause := host.free_at - monotonic()) > 0:
                        await asyncio.sleep(pause)
                    await self._slots.acquire()
                    host.free_at = monotonic() + max(delay, self._settings.host_delay)
                try:
                    yield
                finally:
                    self._slots.release()
        finally:
            self._leave(name, host)

    def _leave(self, name: str, host: _Host) -> None:
        if host.users == 1 and (pause := host.free_at - monotonic()) > 0:
            asyncio.get_running_loop().call_later(pause, self._leave, name, host)
            return
        host.users -= 1
        if not host.users:
            del self.hosts[name]
