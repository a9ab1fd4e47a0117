"""Take one fetch from its first request to its result: over a transport, or in the browser."""

import asyncio
from contextlib import AbstractAsyncContextManager, AsyncExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Protocol

from sitesift.fetch.failures import needing_extra
from sitesift.fetch.plain import PlainTransport
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Transport
from sitesift.model.pages import FetchResult
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.fetch.browser.renderer import Renderer


class Pacing(Protocol):
    """When the next request of one fetch may go."""

    async def wait_out_hold(self) -> None:
        """Wait until its host's `Retry-After` is over, without taking a slot."""

    def slot(self) -> AbstractAsyncContextManager[None]:
        """Make the request within this."""


class Client(Protocol):
    async def fetch(self, chain: RedirectChain, pacing: Pacing) -> FetchResult:
        """FetchError or TimeoutError if there is no page. Waiting for a slot is outside the time limit."""


@dataclass(frozen=True, slots=True)
class HttpClient:
    """Sends each request of the chain over one transport."""

    transport: Transport
    seconds: float

    async def fetch(self, chain: RedirectChain, pacing: Pacing) -> FetchResult:
        seconds_left = self.seconds
        while True:
            async with pacing.slot():
                started = monotonic()
                async with asyncio.timeout(seconds_left):
                    response = await self.transport.send(chain.request())
                seconds_left -= monotonic() - started
                if not chain.follows(response):
                    return chain.result(response)


@dataclass(frozen=True, slots=True)
class BrowserClient:
    renderer: "Renderer"

    async def fetch(self, chain: RedirectChain, pacing: Pacing) -> FetchResult:
        await pacing.wait_out_hold()  # Before it takes up a tab.
        async with self.renderer.tabs, pacing.slot():
            return await self.renderer.render(chain)


class ClientPool:
    """The connections and the browser that fetches share. Each starts when it is first needed."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.router = Router()
        self.plain: PlainTransport = PlainTransport(self.router)
        self._cleanup = AsyncExitStack()
        self._cleanup.push_async_callback(self.plain.close)

    async def close(self) -> None:
        await self._cleanup.aclose()

    def client_of(self, transport: Transport) -> Client:
        return HttpClient(transport, self.settings.timeout)

    @cached_property
    def curl(self) -> Transport:
        with needing_extra("--impersonate", "curl"):
            from sitesift.fetch.curl import CurlTransport
        return self._cleanup.enter_context(closing(CurlTransport(self.router)))

    @cached_property
    def browser(self) -> BrowserClient:
        with needing_extra("--browser", "browser"):
            from sitesift.fetch.browser.renderer import Renderer
        renderer = Renderer(self.settings, self.router, self.plain)
        self._cleanup.push_async_callback(renderer.chromium.close)
        return BrowserClient(renderer)
