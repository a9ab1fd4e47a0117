"""Tell when a page in the browser has finished loading."""

import asyncio
from contextlib import suppress
from time import monotonic

from playwright.async_api import Error, Page, Request

QUIET_SECONDS = 0.5  # What Playwright and Puppeteer count as an idle network.
POLL_SECONDS = 0.1
_AWAITED = ("document", "script", "stylesheet", "xhr", "fetch", "image", "font")

# Notes the page's timers of up to 3 s: a script that sleeps and then writes looks settled meanwhile.
TRACK_TIMERS = """{
  const due = new Map();
  Object.defineProperty(window, Symbol.for("timers"), {value: due});
  window.setTimeout = new Proxy(setTimeout, {apply(set, self, given) {
    const id = Reflect.apply(set, window, given);
    if (given[1] > 100 && given[1] <= 3000) due.set(id, performance.now() + Number(given[1]));
    return id;
  }});
  window.clearTimeout = new Proxy(clearTimeout, {apply(clear, self, given) {
    due.delete(given[0]);
    return Reflect.apply(clear, window, given);
  }});
}"""
_UNTIL_LAST_TIMER = """[...window[Symbol.for("timers")].values()]
  .reduce((most, due) => Math.max(most, due - performance.now()), 0)"""
# Text and the count of elements, not attributes: animations rewrite those for ever.
_FINGERPRINT = """() => {
  const text = document.documentElement.textContent;
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
  return [location.href, document.readyState, document.getElementsByTagName("*").length, hash];
}"""


class PageActivity:
    """Tracks a page's requests, timers and DOM, to tell when it has finished loading."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._pending: set[Request] = set()
        self._active_at = 0.0
        page.on("request", self._began)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)

    @property
    def navigating(self) -> bool:
        return any(each.is_navigation_request() and not each.frame.parent_frame for each in self._pending)

    async def wait(self, max_seconds: float) -> None:
        """Some pages never settle, so after `max_seconds` the page is taken as it is."""
        with suppress(TimeoutError, Error):
            async with asyncio.timeout(max_seconds):
                await self._quiet()
                # Once only, since timers that set timers never run out.
                if milliseconds := await self._page.evaluate(_UNTIL_LAST_TIMER):
                    await asyncio.sleep(milliseconds / 1000)
                    await self._quiet()
        while self.navigating:
            await self._page.wait_for_timeout(POLL_SECONDS * 1000)

    async def _quiet(self) -> None:
        last = None
        while True:
            try:
                state = await self._page.evaluate(_FINGERPRINT)
            except Error:
                if self._page.is_closed():
                    raise
                state = None  # It is between two documents.
            if self._pending or state is None or state != last:
                last, self._active_at = state, monotonic()
            elif monotonic() - self._active_at >= QUIET_SECONDS:
                return
            await asyncio.sleep(POLL_SECONDS)

    def _began(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._pending.add(request)

    def _ended(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self._active_at = monotonic()
