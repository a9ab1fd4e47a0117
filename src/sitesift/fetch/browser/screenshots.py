"""Take a page's screenshot, so that an unchanged page gives the same one again."""

import asyncio
from contextlib import suppress

from playwright.async_api import Error, Page

from sitesift.fetch.browser.scripts import page_script
from sitesift.model.element_boxes import MAX_ELEMENTS, MAX_NAME_LENGTH, with_boxes
from sitesift.model.options import FetchOptions, WatchOptions
from sitesift.model.visual import MAX_SCREENSHOT_HEIGHT

WIDTH, HEIGHT = 1280, 800

# A lazy image far below the window would be missing, and one just below it there only at times.
_LOAD_IMAGES = """height => Promise.allSettled([...document.images]
  .filter(image => image.checkVisibility() && image.getBoundingClientRect().top + scrollY < height)
  .map(image => { image.loading = "eager"; return image.decode(); })
).then(() => {})"""
_MEASURE = page_script("boxes")
_MEASURE_LIMITS = {"maxElements": MAX_ELEMENTS, "maxNameLength": MAX_NAME_LENGTH}


async def take_screenshot(page: Page, options: FetchOptions, seconds: float) -> bytes | None:
    """A JPEG with the boxes of the page's elements in it. Take it last, since it alters the page."""
    if isinstance(options, WatchOptions) and options.visual:  # No other fetch is worth the extra requests.
        await _evaluate(page, _LOAD_IMAGES, MAX_SCREENSHOT_HEIGHT, seconds)
    boxes = await _evaluate(page, _MEASURE, _MEASURE_LIMITS, seconds / 2)
    try:
        jpeg = await page.screenshot(  # It waits for fonts, and hides the caret.
            type="jpeg",
            quality=70,
            full_page=True,
            clip={"x": 0, "y": 0, "width": WIDTH, "height": MAX_SCREENSHOT_HEIGHT},
            animations="disabled",
            timeout=seconds * 1000,
        )
    except Error:  # The page matters more than its picture.
        return None
    return with_boxes(jpeg, boxes) if isinstance(boxes, str) else jpeg


async def _evaluate(page: Page, script: str, argument: object, seconds: float) -> object:
    """None if the script fails or runs out of time."""
    with suppress(Error, TimeoutError):
        return await asyncio.wait_for(page.evaluate(script, argument), seconds)
    return None
