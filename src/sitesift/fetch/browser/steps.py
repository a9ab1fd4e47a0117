"""Do a watch's steps on a page in the browser."""

import asyncio

from playwright.async_api import Error, Page
from playwright.async_api import TimeoutError as PlaywrightTimeoutError

from sitesift.errors import FetchError
from sitesift.fetch.browser.activity import PageActivity
from sitesift.fetch.options import BrowserStep


async def perform(step: BrowserStep, number: int, page: Page, activity: PageActivity, seconds: float) -> None:
    try:
        await _act(step, page, activity, seconds)
    except Error as error:  # Playwright's own message can repeat the typed text.
        if page.is_closed():
            raise
        timed_out = isinstance(error, PlaywrightTimeoutError)
        reason = "nothing usable matched in time" if timed_out else "it cannot be done with that selector"
        raise FetchError(f"step {number} ({step}) failed: {reason}") from None


async def _act(step: BrowserStep, page: Page, activity: PageActivity, seconds: float) -> None:
    timeout = seconds * 1000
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
        await activity.wait(seconds / 2)
