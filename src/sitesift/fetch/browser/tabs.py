"""Open one page in a tab, do its steps, wait until it settles, and read what it then shows."""

import asyncio
import re
from dataclasses import replace
from time import monotonic
from typing import Any

from playwright.async_api import Error, Page, Request

from sitesift.errors import FetchError
from sitesift.fetch import failures
from sitesift.fetch.bodies import CUT_OFF
from sitesift.fetch.browser.activity import POLL_SECONDS, QUIET_SECONDS, TRACK_TIMERS, PageActivity
from sitesift.fetch.browser.consent import ConsentRefuser
from sitesift.fetch.browser.expansion import expanded
from sitesift.fetch.browser.interceptor import Interceptor
from sitesift.fetch.browser.markup import read_markup, read_unflattened
from sitesift.fetch.browser.screenshots import take_screenshot
from sitesift.fetch.browser.socks import SocksProxy
from sitesift.fetch.browser.steps import StepRunner
from sitesift.fetch.options import BrowserStep, parse_steps
from sitesift.fetch.redirects import TOO_MANY_REDIRECTS, RedirectChain
from sitesift.fetch.transport import Response
from sitesift.model import pages
from sitesift.model.pages import FetchResult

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
_REFRESH_TAGS = """[...document.querySelectorAll("base[href], meta[http-equiv=refresh i]")]
  .map(tag => tag.outerHTML).join("")"""


class Tab:
    def __init__(
        self, page: Page, chain: RedirectChain, interceptor: Interceptor, proxy: SocksProxy, seconds: float
    ) -> None:
        self._page, self._chain, self._interceptor, self._proxy = page, chain, interceptor, proxy
        self._step_seconds = seconds / 3  # The most for one step, or for settling.
        self._began, self._seconds = monotonic(), seconds
        self._activity = PageActivity(page)
        self._consent = ConsentRefuser(page, self._activity, self._step_seconds / 2)
        self._steps = StepRunner(page, self._activity, self._consent, self._step_seconds)
        page.on("requestfailed", self._request_failed)
        page.on("crash", lambda _: interceptor.end(FetchError("the page crashed the browser's tab")))

    async def read(self) -> FetchResult:
        """The rendered page, or the raw response if that is not HTML."""
        await self._page.add_init_script(TRACK_TIMERS)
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
            await self._consent.forget()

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
        with_dialog = await self._refuse_consent()
        result = chain.result(self._interceptor.document or Response(502))
        markup = await read_markup(self._page, self._step_seconds / 3)
        page = pages.Page(markup.flattened, result.page.address, "text/html; charset=utf-8", "utf-8")
        if chain.expand:
            page = await expanded(self._page, page, chain.expand, self._began, self._seconds)
        return replace(
            result,
            page=page,
            screenshot=await take_screenshot(self._page, chain.options, self._step_seconds / 2),
            unflattened=replace(
                page,
                body=with_dialog or markup.unflattened,
                expansion=page.expansion and page.expansion.before(),
            ),
        )

    async def _refuse_consent(self) -> bytes | None:
        """If there is a dialog to refuse, the top document's markup from before that."""
        if not (refusal := await self._consent.find()):
            return None
        markup = await read_unflattened(self._page)
        await self._consent.refuse(refusal)
        if second := await self._consent.find():  # A plug-in's banner, say, behind the theme's.
            await self._consent.refuse(second)
        return markup

    async def _refreshes(self) -> bool:
        """Wait for a refresh that counts as a redirect, and return whether Chromium followed one."""
        chain, document = self._chain, self._interceptor.document
        try:
            tags = pages.Page.of_markup(await self._page.evaluate(_REFRESH_TAGS), str(chain.url))
            if not (document and (refresh := chain.refresh_of(document, tags))):
                return False
            markup = (await read_unflattened(self._page)).decode()
        except Error:
            return not self._page.is_closed()  # It is between two documents.
        chain.refresh_stub = chain.refresh_stub or pages.Page.of_markup(markup, tags.address)
        ends = monotonic() + refresh.seconds + QUIET_SECONDS
        while self._interceptor.document is document and (monotonic() < ends or self._activity.navigating):
            await self._page.wait_for_timeout(POLL_SECONDS * 1000)
        return self._interceptor.document is not document

    async def _do(self, step: BrowserStep, number: int) -> None:
        self._refuse_error_page()
        await self._steps.perform(step, number)
        if step.action == "goto":
            try:
                self._refuse_error_page()
            except FetchError as error:  # Or the user would look for the fault in the watch's own address.
                message = f"step {number} ({step}) failed: {error}"
                raise FetchError(message, status=error.status, retry_after=error.retry_after) from None

    def _refuse_error_page(self) -> None:
        document = self._interceptor.document
        if document and document.status not in (401, 403):  # Those two may well hold the login form.
            self._chain.result(document)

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
