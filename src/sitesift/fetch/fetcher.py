"""Fetch pages politely, within limits, by whichever fetcher their options ask for."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from time import monotonic
from typing import Self

from sitesift.blocking import wait_for
from sitesift.errors import FetchError, InputError
from sitesift.fetch.clients import ClientPool
from sitesift.fetch.failures import needing_extra, timed_out
from sitesift.fetch.holds import HostHolds
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.registry import FETCHERS
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions
from sitesift.model.pages import MAX_PAGE_BYTES, FetchResult, Validators
from sitesift.model.times import Clock, now
from sitesift.settings import Settings


class Fetcher:
    """Belongs to one event loop. Keeps connections between fetches, but never cookies."""

    def __init__(self, settings: Settings, clock: Clock = now, holds: HostHolds | None = None) -> None:
        self.settings = settings
        self.clock = clock
        self._pacer = Pacer(settings)
        self.holds = holds or HostHolds(clock)
        self.clients = ClientPool(settings)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.clients.close()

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
            expand=expand and replace(expand, delay=max(delay, self.settings.host_delay)),
        )
        max_wait = self.settings.timeout if max_wait is None else max_wait
        pacing = _ChainPacing(chain, self._pacer, self.holds, delay, max_wait)
        try:
            return await FETCHERS.get(options.fetcher_name)(self.clients).fetch(chain, pacing)
        except FetchError as error:
            failure = error
        except TimeoutError:
            failure = timed_out(self.settings.timeout, options.fetcher and FETCHERS.plugin(options.fetcher))
        except InputError as error:  # Its plug-in is gone or broken.
            failure = FetchError(str(error))
        failure.cookies = chain.cookies
        raise failure


@dataclass(frozen=True, slots=True)
class _ChainPacing:
    chain: RedirectChain
    pacer: "Pacer"
    holds: HostHolds
    delay: float
    max_wait: float

    @property
    def _host(self) -> str:
        return self.chain.url.raw_host or ""

    async def wait_out_hold(self) -> None:
        await self.holds.wait_out(self._host, self.max_wait)

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """A `Retry-After` in the reply puts its host on hold."""
        await self.holds.refresh()
        while True:
            await self.wait_out_hold()
            async with self.pacer.slot(self._host, self.delay):
                if self.holds.is_held(self._host):  # By a reply that came while this request queued.
                    continue
                try:
                    yield
                except FetchError as error:
                    if error.retry_after and not error.gone:  # A missing page says nothing of its host.
                        await self.holds.hold(self._host, error.retry_after)
                    raise
                return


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
