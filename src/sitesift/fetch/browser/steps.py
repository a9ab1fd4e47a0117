"""Do a watch's steps on a page in the browser."""

import asyncio
from contextlib import suppress
from urllib.parse import urljoin

from playwright.async_api import Error, Frame, Locator, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from sitesift.errors import FetchError
from sitesift.fetch.browser.activity import POLL_SECONDS, PageActivity
from sitesift.fetch.browser.consent import ConsentRefuser
from sitesift.fetch.browser.frames import answer_of, frames_within
from sitesift.fetch.options import BrowserStep


class StepRunner:
    """Does one step at a time in a tab. A step that fails raises a FetchError that is safe to show."""

    def __init__(self, page: Page, activity: PageActivity, consent: ConsentRefuser, seconds: float) -> None:
        """`seconds` is the most for one step."""
        self._page, self._activity, self._consent, self._seconds = page, activity, consent, seconds
        self._timeout = seconds * 1000

    async def perform(self, step: BrowserStep, number: int) -> None:
        try:
            await (self._act_on_element(step) if step.selector else self._act_on_page(step))
        except (Error, TimeoutError) as error:  # Playwright's own message can repeat the typed text.
            if self._page.is_closed():
                raise
            if step.action == "goto":
                reason = "the page did not load"
            elif isinstance(error, PlaywrightTimeoutError | TimeoutError):
                reason = "nothing usable matched in time"
            else:
                reason = "it cannot be done with that selector"
            raise FetchError(f"step {number} ({step}) failed: {reason}") from None

    async def _act_on_page(self, step: BrowserStep) -> None:
        page = self._page
        match step.action:
            case "wait":
                await asyncio.sleep(step.seconds)
            case "press":
                await page.keyboard.press(step.text)
            case "scroll":
                await page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
                await self._settle()
            case "goto":
                await self._settle()  # Leaving would cut short a login that the last step began.
                await page.goto(urljoin(page.url, step.text), wait_until="domcontentloaded", timeout=0)
                await self._settle()

    async def _act_on_element(self, step: BrowserStep) -> None:
        selector = f"xpath={step.selector}" if step.selector.startswith("/") else step.selector
        if step.action == "click-if-present":
            await self._settle()
            if found := await self._match_in_page(selector) or await self._match_in_frames(selector):
                await self._click(found)
            return
        target = await self._wait_for(selector)
        match step.action:
            case "click":
                await self._click(target)
            case "type":
                await target.fill(step.text, timeout=self._timeout)
            case "select":
                await target.select_option(step.text, timeout=self._timeout)
            case "press":
                await target.press(step.text, timeout=self._timeout)
            case "scroll":
                await target.scroll_into_view_if_needed(timeout=self._timeout)
                await self._settle()  # What it brings in must be there before the next scroll.

    async def _click(self, target: Locator) -> None:
        """A consent dialog is refused only if it is in the way, since a later step may be meant for it."""
        if (refusal := await self._consent.find()) and not await self._can_click(target):
            await self._consent.refuse(refusal)
        await target.click(timeout=self._timeout)

    async def _can_click(self, target: Locator) -> bool:
        with suppress(PlaywrightTimeoutError):
            await target.click(trial=True, timeout=self._timeout / 4)
            return True
        return False

    async def _wait_for(self, selector: str) -> Locator:
        """The page's own match wins, so frames are searched only once the page has settled without one."""
        settling = asyncio.create_task(self._settle())
        try:
            async with asyncio.timeout(self._seconds):
                while not (found := await self._match_in_page(selector)):
                    if settling.done() and (found := await self._match_in_frames(selector)):
                        break
                    await asyncio.sleep(POLL_SECONDS)
                return found
        finally:
            settling.cancel()
            await asyncio.gather(settling, return_exceptions=True)

    async def _match_in_page(self, selector: str) -> Locator | None:
        return await _first_visible(self._page.main_frame, selector)

    async def _match_in_frames(self, selector: str) -> Locator | None:
        views = await frames_within(self._page.main_frame, content_only=False)
        views.sort(key=lambda view: not view.is_content)
        searches = (answer_of(_first_visible, view.frame, selector) for view in views if view.has_document)
        return next(filter(None, await asyncio.gather(*searches)), None)

    async def _settle(self) -> None:
        await self._activity.wait(self._seconds / 2)


async def _first_visible(frame: Frame, selector: str) -> Locator | None:
    match = frame.locator(selector).filter(visible=True).first
    return match if await match.count() else None
