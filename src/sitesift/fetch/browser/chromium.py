"""Find, start and restart the one Chromium that serves every check."""

import asyncio
import os
import shutil
from contextlib import suppress

from playwright.async_api import Browser, BrowserType, Error, Playwright, async_playwright

from sitesift.errors import FetchError

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_START_MILLISECONDS = 60_000
_DISABLED_FEATURES = (
    "AutofillServerCommunication",  # It reports every form that it sees.
    # Our list replaces Playwright's, so these are the ones of that list that bear on fetching.
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
)
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-domain-reliability",
    "--no-pings",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    # UDP would go around the SOCKS proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    # Pages have their own proxy. Whatever Chromium asks for itself meets a proxy whose name does not resolve.
    "--proxy-server=http://nowhere.invalid",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-blink-features=AutomationControlled",
]


class Chromium:
    def __init__(self, location: str) -> None:
        self.is_remote = "://" in location
        self._location = location
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    async def running(self) -> Browser:
        async with self._starting:
            if not (self._browser and self._browser.is_connected()):
                await self.close()
                self._playwright = await async_playwright().start()
                start = self._connect if self.is_remote else self._launch
                self._browser = await start(self._playwright.chromium)
            return self._browser

    async def discard(self, browser: Browser) -> None:
        """Give up on a browser that no longer answers, unless it has been replaced already."""
        async with self._starting:
            if browser is self._browser:
                await self.close()

    async def close(self) -> None:
        playwright, self._playwright, self._browser = self._playwright, None, None
        if playwright:
            await playwright.stop()  # It takes along a browser that it started, and leaves a remote one.

    async def _connect(self, chromium: BrowserType) -> Browser:
        try:
            return await chromium.connect_over_cdp(self._location, timeout=_START_MILLISECONDS)
        except Error:
            raise FetchError("no browser answers at SITESIFT_CHROMIUM: give its DevTools address") from None

    async def _launch(self, chromium: BrowserType) -> Browser:
        program = self._program(chromium)
        # The sandbox cannot start for root, nor in most containers.
        for sandbox in [False] if os.name == "posix" and os.geteuid() == 0 else [True, False]:
            with suppress(Error):
                return await chromium.launch(
                    executable_path=program,
                    args=FLAGS,
                    chromium_sandbox=sandbox,
                    timeout=_START_MILLISECONDS,
                    handle_sigint=False,
                )
        raise FetchError(f"{program} did not start: run it by hand to see why, or set SITESIFT_CHROMIUM")

    def _program(self, chromium: BrowserType) -> str:
        candidates = [self._location] if self._location else [*PROGRAMS, chromium.executable_path]
        if found := next(filter(None, map(shutil.which, candidates)), None):
            return found
        if self._location:
            raise FetchError("SITESIFT_CHROMIUM names no program: give Chromium's path, or unset it")
        raise FetchError("Chromium was not found: install it, or run 'playwright install chromium'")
