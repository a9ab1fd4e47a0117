"""Fetch pages politely, within limits, by whichever transport their options ask for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Self

from sitesift.blocking import wait_for
from sitesift.errors import FetchError
from sitesift.fetch.failures import needing_extra, timed_out
from sitesift.fetch.holds import HostHolds
from sitesift.fetch.plain import PlainTransport
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Transport
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions
from sitesift.model.pages import MAX_PAGE_BYTES, FetchResult, Validators
from sitesift.model.times import Clock, now
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.fetch.browser.renderer import Renderer


class Fetcher:
    """Belongs to one event loop. Keeps connections between fetches, but never cookies."""

    def __init__(self, settings: Settings, clock: Clock = now, holds: HostHolds | None = None) -> None:
        self.settings = settings
        self.clock = clock
        self._pacer = Pacer(settings)
        self.holds = holds or HostHolds(clock)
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
        wants_json: bool = False,
        max_bytes: int = MAX_PAGE_BYTES,
        delay: float = 0,
        max_wait: float | None = None,
        expand: ExpansionLimits | None = None,
    ) -> FetchResult:
        """A whole 2xx reply or a 304, or else FetchError.

        `cookies` is the jar of the last fetch, and wins over the options'. `delay` lengthens the pause
        before the host's next request. A host's `Retry-After` is waited out if it ends within `max_wait`
        seconds, or by default within the time limit. No waiting counts against that limit.
        With `expand`, a browser loads the rest of the page's list.
        """
        chain = RedirectChain(
            url,
            options,
            policy,
            self.clock,
            cookies=cookies,
            validators=None if options.browser else validators,  # The same HTML can render other data.
            wants_json=wants_json,
            max_bytes=max_bytes,
            expand=expand,
        )
        max_wait = self.settings.timeout if max_wait is None else max_wait
        try:
            return await (self._render if options.browser else self._follow)(chain, delay, max_wait)
        except (FetchError, TimeoutError) as error:
            failure = error if isinstance(error, FetchError) else timed_out(self.settings.timeout)
            failure.cookies = chain.cookies
            raise failure from None

    async def _follow(self, chain: RedirectChain, delay: float, max_wait: float) -> FetchResult:
        transport = self._curl if chain.options.impersonate else self._plain
        seconds_left = self.settings.timeout
        while True:
            async with self._turn(chain, delay, max_wait):
                started = monotonic()
                async with asyncio.timeout(seconds_left):
                    response = await transport.send(chain.request())
                seconds_left -= monotonic() - started
                if not chain.follows(response):
                    return chain.result(response)

    async def _render(self, chain: RedirectChain, delay: float, max_wait: float) -> FetchResult:
        await self.holds.wait_out(chain.url.raw_host or "", max_wait)  # Before it takes up a tab.
        async with self._renderer.tabs, self._turn(chain, delay, max_wait):
            return await self._renderer.render(chain)

    @asynccontextmanager
    async def _turn(self, chain: RedirectChain, delay: float, max_wait: float) -> AsyncIterator[None]:
        """A slot for the chain's next request. A `Retry-After` in the reply puts its host on hold."""
        host = chain.url.raw_host or ""
        await self.holds.refresh()
        while True:
            await self.holds.wait_out(host, max_wait)
            async with self._pacer.slot(host, delay):
                if self.holds.is_held(host):  # By a reply that came while this request queued.
                    continue
                try:
                    yield
                except FetchError as error:
                    if error.retry_after and not error.gone:  # A missing page says nothing of its host.
                        await self.holds.hold(chain.url.raw_host or "", error.retry_after)
                    raise
                return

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
