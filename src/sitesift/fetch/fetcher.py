"""Fetch pages politely, within limits, by whichever transport their options ask for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Self

from sitesift.blocking import wait_for
from sitesift.fetch.failures import needing_extra, timed_out
from sitesift.fetch.plain import PlainTransport
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Transport
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import FetchResult, Validators
from sitesift.model.times import Clock, now
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.fetch.browser.renderer import Renderer


class Fetcher:
    """Belongs to one event loop. Keeps connections between fetches, but never cookies."""

    def __init__(self, settings: Settings, clock: Clock = now) -> None:
        self.settings = settings
        self.clock = clock
        self._pacer = Pacer(settings)
        self._router = Router()
        self._plain = PlainTransport(self._router)
        self._cleanup = AsyncExitStack()
        self._cleanup.push_async_callback(self._plain.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._cleanup.aclose()

    async def fetch(
        self,
        url: str,
        options: FetchOptions,
        policy: AddressPolicy,
        *,
        validators: Validators | None = None,
        cookies: str | None = None,
        delay: float = 0,
    ) -> FetchResult:
        """A whole 2xx reply or a 304, or else FetchError.

        `cookies` is the jar of the last fetch, and wins over the options'. `delay` lengthens the pause
        before the host's next request. Waiting for a slot does not count against the time limit.
        """
        chain = RedirectChain(url, options, policy, cookies, self.clock)
        try:
            if options.browser:  # Never conditional: the same HTML can render other data.
                async with self._renderer.tabs, self._pacer.slot(chain.url.raw_host or "", delay):
                    return await self._renderer.render(chain)
            chain.validators = validators
            return await self._follow(chain, self._curl if options.impersonate else self._plain, delay)
        except TimeoutError:
            raise timed_out(self.settings.timeout) from None

    async def _follow(self, chain: RedirectChain, transport: Transport, delay: float) -> FetchResult:
        seconds_left = self.settings.timeout
        while True:
            async with self._pacer.slot(chain.url.raw_host or "", delay), asyncio.timeout(seconds_left):
                started = monotonic()
                response = await transport.send(chain.request())
            seconds_left -= monotonic() - started
            if not chain.follows(response):
                return chain.result(response)

    @cached_property
    def _curl(self) -> Transport:
        with needing_extra("--impersonate", "curl"):
            from sitesift.fetch.curl import CurlTransport
        return self._cleanup.enter_context(closing(CurlTransport(self._router)))

    @cached_property
    def _renderer(self) -> "Renderer":
        with needing_extra("--browser", "browser"):
            from sitesift.fetch.browser.renderer import Renderer
        renderer = Renderer(self.settings, self._router, self._plain)
        self._cleanup.push_async_callback(renderer.chromium.close)
        return renderer


class _Host:
    def __init__(self, concurrency: int) -> None:
        self.slots = asyncio.Semaphore(concurrency)
        self.queue = asyncio.Lock()
        self.free_at = 0.0
        self.users = 0


class Pacer:
    """Limits concurrent requests, to each host and in all, and pauses between those to one host."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots = asyncio.Semaphore(settings.concurrency)
        self.hosts: dict[str, _Host] = {}  # Only those in use, or still within their pause.

    @asynccontextmanager
    async def slot(self, name: str, delay: float = 0) -> AsyncIterator[None]:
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


def browser_version(settings: Settings) -> str:
    """Start the browser and stop it again. FetchError says what is missing."""
    with needing_extra("--browser", "browser"):
        from sitesift.fetch.browser.chromium import Chromium

    async def ask() -> str:
        chromium = Chromium(settings.chromium)
        try:
            return f"Chromium {(await chromium.running()).version}"
        finally:
            await chromium.close()

    return wait_for(ask())
