"""Render each fetch in a browser context of its own, with its own cookies and SOCKS proxy."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import Browser, BrowserContext, Error

from sitesift.errors import FetchError
from sitesift.fetch.browser.chromium import Chromium
from sitesift.fetch.browser.interceptor import Interceptor
from sitesift.fetch.browser.screenshots import HEIGHT, WIDTH
from sitesift.fetch.browser.socks import SocksProxy
from sitesift.fetch.browser.tabs import Tab
from sitesift.fetch.cookies import Cookie, Jar, cookies_not_in
from sitesift.fetch.failures import CertificateError
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.routes import Router
from sitesift.fetch.transport import Transport
from sitesift.model.pages import FetchResult
from sitesift.settings import Settings

MAX_TABS = 4
_CLOSE_SECONDS = 10
_COOKIE_KEYS = ("domain", "path", "name", "value", "secure", "expires", "httpOnly")  # In `Cookie`'s order.
_USER_AGENT = (
    "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Safari/537.36"
)


class Renderer:
    def __init__(self, settings: Settings, router: Router, relay: Transport) -> None:
        self.chromium = Chromium(settings.chromium)
        self.tabs = asyncio.Semaphore(MAX_TABS)
        self._seconds = settings.timeout
        self._router, self._relay = router, relay

    async def render(self, chain: RedirectChain) -> FetchResult:
        relayed = self._relayed_schemes(chain)
        try:
            return await self._render(chain, relayed)
        except CertificateError:
            if "https" in relayed:
                raise
        chain.restart()  # On Linux, Chromium knows nothing of the system's authorities. The relay does.
        return await self._render(chain, relayed | {"https"})

    async def _render(self, chain: RedirectChain, relayed: set[str]) -> FetchResult:
        browser = await self.chromium.running()  # Starting it does not count against the time limit.
        context = None
        try:
            async with SocksProxy(self._router, chain) as proxy, asyncio.timeout(self._seconds):
                context = await browser.new_context(
                    proxy={"server": proxy.address, "bypass": "<-loopback>"},
                    viewport={"width": WIDTH, "height": HEIGHT},
                    user_agent=chain.own_headers.get("User-Agent")
                    or _USER_AGENT.format(browser.version.split(".")[0]),
                    service_workers="block",
                    accept_downloads=False,
                    ignore_https_errors=chain.options.insecure,
                )
                return await self._read(context, chain, proxy, relayed)
        except (Error, FetchError) as error:
            if isinstance(error, FetchError) and browser.is_connected():
                raise
            raise FetchError(
                "the browser stopped while it read the page: the next check starts it anew"
            ) from None
        finally:
            await self._close(browser, context)

    async def _read(
        self, context: BrowserContext, chain: RedirectChain, proxy: SocksProxy, relayed: set[str]
    ) -> FetchResult:
        typed = _typed_cookies(chain)
        await _load_cookies(context, [*typed, *chain.jar.cookies])
        page = await context.new_page()
        interceptor = Interceptor(chain, page, self._relay, relayed)
        try:
            result = await Tab(page, chain, interceptor, proxy, self._seconds).read()
        except FetchError:
            chain.jar = await _read_cookies(context, typed)
            raise
        chain.jar = await _read_cookies(context, typed)
        return replace(result, cookies=chain.cookies)

    def _relayed_schemes(self, chain: RedirectChain) -> set[str]:
        """The URL schemes whose requests we make on Chromium's behalf."""
        if self.chromium.is_remote:  # It cannot reach the SOCKS proxy from another machine.
            return {"http", "https"}
        schemes = {"https"} if chain.options.ca else set()  # It takes no CA for one context alone.
        # Few proxies tunnel to port 80.
        if self._router.proxy_for(chain.home.with_scheme("http"), chain.options):
            schemes.add("http")
        return schemes

    async def _close(self, browser: Browser, context: BrowserContext | None) -> None:
        try:
            async with asyncio.timeout(_CLOSE_SECONDS):
                await (context or await browser.new_context()).close()
        except (Error, TimeoutError):
            await self.chromium.discard(browser)


def _typed_cookies(chain: RedirectChain) -> list[Cookie]:
    """The user's Cookie header, which Chromium would overwrite with its own, less what the jar replaces."""
    host, typed = chain.home.raw_host or "", Jar()
    from_jar = chain.jar.header(host, chain.home.raw_path, chain.home.scheme == "https")
    typed.receive(cookies_not_in(chain.typed_cookies, from_jar), host, "/")
    return typed.cookies


async def _load_cookies(context: BrowserContext, given: list[Cookie]) -> None:
    if not given:
        return
    cookies: list[Any] = [
        dict(zip(_COOKIE_KEYS, cookie, strict=True), expires=cookie.expires or -1) for cookie in given
    ]
    try:
        await context.add_cookies(cookies)
    except Error:  # One that Chromium dislikes fails them all.
        for cookie in cookies:
            with suppress(Error):
                await context.add_cookies([cookie])


async def _read_cookies(context: BrowserContext, typed: list[Cookie]) -> Jar:
    """The jar to keep. The `typed` cookies stay out, or they would win over an edit of their header."""
    cookies: list[Any] = await context.cookies()
    rows = (cookie | {"expires": max(int(cookie["expires"]), 0)} for cookie in cookies)
    found = (Cookie(*(row[key] for key in _COOKIE_KEYS)) for row in rows)
    return Jar(cookie for cookie in found if cookie not in typed)
