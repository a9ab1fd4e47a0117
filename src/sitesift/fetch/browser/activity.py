"""Tell when a page in the browser has finished loading."""

import asyncio
from contextlib import suppress
from time import monotonic
from typing import Any

from playwright.async_api import Error, Frame, Page, Request

from sitesift.fetch.browser.frames import answer_of, frames_within
from sitesift.fetch.browser.scripts import page_script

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
_FINGERPRINT = page_script("activity")


class PageActivity:
    """Tracks the requests, timers and DOM of a page and its frames, to tell when it has finished loading."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._pending: set[Request] = set()
        self._active_at = 0.0
        self._frames: list[Frame] | None = None  # Those that are content. None when they must be found again.
        self._woken: set[Frame] = set()
        page.on("frameattached", self._frames_changed)
        page.on("framenavigated", self._frames_changed)
        page.on("framedetached", self._frame_left)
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
                self._frames = None  # The page may show a frame only once that has loaded.
                # Once only, since timers that set timers never run out.
                if milliseconds := max(filter(None, await self._ask_all(_UNTIL_LAST_TIMER)), default=0):
                    await asyncio.sleep(milliseconds / 1000)
                    await self._quiet()
        while self.navigating:
            await self._page.wait_for_timeout(POLL_SECONDS * 1000)

    async def _quiet(self) -> None:
        last = self._frames = None  # A step may have shown a frame that was hidden.
        while True:
            try:
                state = await self._ask_all(_FINGERPRINT)
            except Error:
                if self._page.is_closed():
                    raise
                state = None  # It is between two documents.
            if self._pending or state is None or state != last:
                last, self._active_at = state, monotonic()
            elif monotonic() - self._active_at >= QUIET_SECONDS:
                return
            await asyncio.sleep(POLL_SECONDS)

    async def _ask_all(self, script: str) -> list[Any]:
        """The script's result in the page, and in each frame that is content. An advert may never rest."""
        in_page = await self._page.evaluate(script)
        frames = await self._content_frames()
        return [in_page, *await asyncio.gather(*(answer_of(frame.evaluate, script) for frame in frames))]

    async def _content_frames(self) -> list[Frame]:
        if self._frames is not None:
            return self._frames
        self._frames = frames = []  # If frames change meanwhile, this is None again.
        for view in await frames_within(self._page.main_frame):
            if view.frame not in self._woken:
                self._woken.add(view.frame)
                await view.load_now()
            if view.has_document:
                frames.append(view.frame)
        return frames

    def _frames_changed(self, _: Frame) -> None:
        self._frames = None

    def _frame_left(self, frame: Frame) -> None:
        """Its requests may never be said to have ended."""
        self._frames_changed(frame)
        self._pending = {request for request in self._pending if request.frame is not frame}

    def _began(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._pending.add(request)

    def _ended(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self._active_at = monotonic()
