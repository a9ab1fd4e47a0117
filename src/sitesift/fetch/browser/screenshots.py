"""Take a page's screenshot."""

from contextlib import suppress

from playwright.async_api import Error, Page

WIDTH, HEIGHT = 1280, 800
MAX_SCREENSHOT_HEIGHT = 8000


async def take_screenshot(page: Page, seconds: float) -> bytes | None:
    with suppress(Error):  # The page matters more than its picture.
        return await page.screenshot(
            type="jpeg",
            quality=70,
            full_page=True,
            clip={"x": 0, "y": 0, "width": WIDTH, "height": MAX_SCREENSHOT_HEIGHT},
            timeout=seconds * 1000,
        )
    return None
