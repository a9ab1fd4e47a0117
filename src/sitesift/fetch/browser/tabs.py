"""Open one page in a tab, do its steps, wait until it settles, and read what it then shows."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from playwright.async_api import Error, Page, Request
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from sitesift.errors import FetchError
from sitesift.fetch import failures
from sitesift.fetch.bodies import CUT_OFF, TOO_LARGE
from sitesift.fetch.browser.interceptor import Interceptor
from sitesift.fetch.browser.socks import SocksProxy
from sitesift.fetch.browser.styles import MARK_STYLES
from sitesift.fetch.options import BrowserStep, parse_steps
from sitesift.fetch.redirects import TOO_MANY_REDIRECTS, RedirectChain
from sitesift.fetch.transport import Response
from sitesift.model import pages
from sitesift.model.pages import MAX_PAGE_BYTES, FetchResult

WIDTH, HEIGHT = 1280, 800
MAX_SCREENSHOT_HEIGHT = 8000
# A tab takes in no bytes while it lays out text, so a page past the size limit would run out of time before
# it was found too large. Until a long page has arrived, its body sits out each frame. It is back before the
# page's next script runs, and an animation leaves no trace in the markup.
_DEFER_LAYOUT = """if (window === top) {
  const {requestAnimationFrame, scheduler} = window;  // Pages take these names for their own.
  requestAnimationFrame(function beforeFrame() {
    if (document.readyState !== "loading") return;
    requestAnimationFrame(beforeFrame);
    if (document.all.length > 20_000 || document.body?.textContent.length > 500_000) {
      const pause = document.body?.animate({contentVisibility: ["hidden", "hidden"]}, {fill: "forwards"});
      scheduler.postTask(() => pause?.cancel(), {priority: "user-blocking"});
    }
  });
}"""
# Frameworks copy what is typed into the value attribute, and the page is about to be stored.
_SERIALISE = """most => {
  MARK_STYLES
  for (const input of document.querySelectorAll("input[type=password]")) input.removeAttribute("value");
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  return (doctype + document.documentElement.outerHTML).slice(0, most + 1);
}""".replace("MARK_STYLES", MARK_STYLES)
_REFRESH_TAGS = """[...document.querySelectorAll("base[href], meta[http-equiv=refresh i]")]
  .map(tag => tag.outerHTML).join("")"""
_QUIET_SECONDS = 0.5  # What Playwright and Puppeteer count as an idle network.
_POLL_SECONDS = 0.1
_AWAITED = ("document", "script", "stylesheet", "xhr", "fetch", "image", "font")

# Notes the page's timers of up to 3 s: a script that sleeps and then writes looks settled meanwhile.
_TRACK_TIMERS = """{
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


class Tab:
    def __init__(
        self, page: Page, chain: RedirectChain, interceptor: Interceptor, proxy: SocksProxy, seconds: float
    ) -> None:
        self._page, self._chain, self._interceptor, self._proxy = page, chain, interceptor, proxy
        self._step_seconds = seconds / 3  # The most for one step, or for settling.
        self._activity = PageActivity(page)
        page.on("requestfailed", self._request_failed)
        page.on("crash", lambda _: interceptor.end(FetchError("the page crashed the browser's tab")))

    async def read(self) -> FetchResult:
        """The rendered page, or the raw response if that is not HTML."""
        await self._page.add_init_script(_TRACK_TIMERS)
        await self._page.add_init_script(_DEFER_LAYOUT)
        await self._interceptor.start()
        rendering, early_result = asyncio.create_task(self._render()), self._interceptor.early_result
        try:
            either: list[asyncio.Future[Any]] = [rendering, early_result]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not early_result.done():
                return rendering.result()
            if isinstance(outcome := early_result.result(), FetchError):
                raise outcome
            return self._chain.result(outcome)
        finally:
            self._interceptor.stop()
            rendering.cancel()
            await asyncio.gather(rendering, return_exceptions=True)

    async def _render(self) -> FetchResult:
        chain = self._chain
        try:
            url = f"{chain.url}#{chain.fragment}".removesuffix("#")
            await self._page.goto(url, wait_until="domcontentloaded", timeout=0)
        except Error as error:
            raise self._failure(error.message) from None
        for number, step in enumerate(parse_steps(chain.options.steps), 1):
            if number == 1:  # Scripts have to attach their handlers first.
                await self._activity.wait(self._step_seconds / 2)
            await self._do(step, number)
        await self._activity.wait(self._step_seconds)
        while await self._refreshes():
            await self._activity.wait(self._step_seconds)
        result = chain.result(self._interceptor.document or Response(502))
        markup = (await self._page.evaluate(_SERIALISE, MAX_PAGE_BYTES)).encode(errors="replace")
        if len(markup) > MAX_PAGE_BYTES:
            raise FetchError(TOO_LARGE)
        page = pages.Page(markup, result.page.address, "text/html; charset=utf-8", "utf-8")
        return replace(result, page=page, screenshot=await self._screenshot())

    async def _refreshes(self) -> bool:
        """Wait for a refresh that counts as a redirect, and return whether Chromium followed one."""
        chain, document = self._chain, self._interceptor.document
        try:
            tags = pages.Page.of_markup(await self._page.evaluate(_REFRESH_TAGS), str(chain.url))
            if not (document and (refresh := chain.refresh_of(document, tags))):
                return False
            markup = await self._page.evaluate(_SERIALISE, MAX_PAGE_BYTES)
        except Error:
            return not self._page.is_closed()  # It is between two documents.
        chain.refresh_stub = chain.refresh_stub or pages.Page.of_markup(markup, tags.address)
        ends = monotonic() + refresh.seconds + _QUIET_SECONDS
        while self._interceptor.document is document and (monotonic() < ends or self._activity.navigating):
            await self._page.wait_for_timeout(_POLL_SECONDS * 1000)
        return self._interceptor.document is not document

    async def _do(self, step: BrowserStep, number: int) -> None:
        document = self._interceptor.document
        if document and document.status not in (401, 403):  # Those two may well hold the login form.
            self._chain.result(document)
        try:
            await self._act(step)
        except Error as error:  # Playwright's own message can repeat the typed text.
            if self._page.is_closed():
                raise
            timed_out = isinstance(error, PlaywrightTimeoutError)
            reason = "nothing usable matched in time" if timed_out else "it cannot be done with that selector"
            raise FetchError(f"step {number} ({step}) failed: {reason}") from None

    async def _act(self, step: BrowserStep) -> None:
        page, timeout = self._page, self._step_seconds * 1000
        selector = f"xpath={step.selector}" if step.selector.startswith("/") else step.selector or "html"
        target = page.locator(selector).filter(visible=True).first
        match step.action, bool(step.selector):
            case "click", _:
                await target.click(timeout=timeout)
            case "type", _:
                await target.fill(step.text, timeout=timeout)
            case "select", _:
                await target.select_option(step.text, timeout=timeout)
            case "wait", True:
                await target.wait_for(timeout=timeout)
            case "wait", False:
                await asyncio.sleep(step.seconds)
            case "scroll", True:
                await target.scroll_into_view_if_needed(timeout=timeout)
            case "scroll", False:
                await page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
        if step.action == "scroll":  # What it brings in must be there before the next scroll.
            await self._activity.wait(self._step_seconds / 2)

    async def _screenshot(self) -> bytes | None:
        with suppress(Error):  # The page matters more than its picture.
            return await self._page.screenshot(
                type="jpeg",
                quality=70,
                full_page=True,
                clip={"x": 0, "y": 0, "width": WIDTH, "height": MAX_SCREENSHOT_HEIGHT},
                timeout=self._step_seconds * 500,
            )
        return None

    def _request_failed(self, request: Request) -> None:
        is_main = request.is_navigation_request() and request.frame is self._page.main_frame
        if is_main and request.failure != "net::ERR_ABORTED":  # Aborted means replaced by another.
            self._interceptor.end(self._failure(request.failure or ""))

    def _failure(self, message: str) -> FetchError:
        url = self._interceptor.url
        host = str(url.host)
        code = match[1] if (match := re.search(r"net::(ERR_\w+)", message)) else "the browser gave up"
        if known := self._proxy.failures.get((url.raw_host, url.port)):
            return known
        if code.startswith("ERR_CERT"):
            return failures.bad_certificate(host, code)
        if code.startswith("ERR_SSL"):
            return failures.no_tls(host)
        if code in ("ERR_CONTENT_LENGTH_MISMATCH", "ERR_INCOMPLETE_CHUNKED_ENCODING"):
            return FetchError(CUT_OFF)
        if code == "ERR_TOO_MANY_REDIRECTS":
            return FetchError(TOO_MANY_REDIRECTS)
        if code == "ERR_RESPONSE_HEADERS_TOO_BIG":
            return failures.oversized_headers(host, in_browser=True)
        if code == "ERR_INVALID_AUTH_CREDENTIALS":
            return self._chain.failure(Response(401))
        return failures.no_connection(host, code)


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
            await self._page.wait_for_timeout(_POLL_SECONDS * 1000)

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
            elif monotonic() - self._active_at >= _QUIET_SECONDS:
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _began(self, request: Request) -> None:
        if request.resource_type in _AWAITED:
            self._pending.add(request)

    def _ended(self, request: Request) -> None:
        if request in self._pending:
            self._pending.remove(request)
            self._active_at = monotonic()
