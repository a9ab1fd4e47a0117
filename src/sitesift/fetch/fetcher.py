"""Fetch pages politely, within limits, by whichever transport their options ask for."""

import asyncio
from time import monotonic
from typing import Self

from sitesift.fetch.failures import timed_out
from sitesift.fetch.hops import Transport
from sitesift.fetch.pacing import Pacer
from sitesift.fetch.plain import PlainTransport
from sitesift.fetch.routes import Router
from sitesift.fetch.visits import Visit
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import Reply
from sitesift.settings import Settings


class Fetcher:
    """Belongs to one event loop. Keeps connections between fetches, but never cookies."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._pacer = Pacer(settings)
        self._router = Router()
        self._plain = PlainTransport(self._router)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._plain.close()

    async def fetch(
        self,
        url: str,
        options: FetchOptions,
        policy: AddressPolicy,
        *,
        etag: str | None = None,
        last_modified: str | None = None,
        cookies: str | None = None,
        delay: float = 0,
    ) -> Reply:
        """A whole 2xx reply or a 304, or else FetchError.

        `cookies` is the jar of the last fetch, and wins over the options'. `delay` lengthens the pause
        before the host's next request. Waiting for a turn does not count against the time limit.
        """
        visit = Visit(url, options, policy, cookies)
        visit.unless_unchanged(etag, last_modified)
        try:
            return await self._follow(visit, self._plain, delay)
        except TimeoutError:
            raise timed_out(self.settings.timeout) from None

    async def _follow(self, visit: Visit, transport: Transport, delay: float) -> Reply:
        seconds_left = self.settings.timeout
        while True:
            async with self._pacer.turn(visit.url.raw_host or "", delay), asyncio.timeout(seconds_left):
                started = monotonic()
                answer = await transport.send(visit.hop())
            seconds_left -= monotonic() - started
            if not visit.follows(answer):
                return visit.reply(answer)
