"""Look at, scroll and press the lists of a page in the browser. The page's side is in `list_driver.js`."""

import asyncio
import re
import secrets
from dataclasses import dataclass
from typing import Any, Self

from playwright.async_api import Frame, JSHandle, Page

from sitesift.document.html.regions import ASIDE_WORDS
from sitesift.fetch.browser.frames import answer_of, frames_within
from sitesift.fetch.browser.markup import WRITER_OPTIONS, read_markup
from sitesift.fetch.browser.scripts import page_script
from sitesift.lexicon.load_more import MAX_CAPTION_LENGTH, MAX_LABEL_LENGTH

_SCRIPT = page_script("writer", "list_finding", "list_rows", "list_buttons", "list_driver")
_PAGER_WORDS = {"pagination", "pager", "nav", "navigation", "footer"}  # The button often stands in one.
_OPTIONS = {
    "asideWords": " ".join(ASIDE_WORDS - _PAGER_WORDS | {"filter", "facet", "menu"}),
    "maxLabelLength": MAX_LABEL_LENGTH,
    "maxCaptionLength": MAX_CAPTION_LENGTH,
    "writerOptions": WRITER_OPTIONS,
}
_SECONDS_FOR_FRAMES = 3


@dataclass(frozen=True, slots=True)
class ButtonView:
    """Something that can be pressed, just after a list."""

    label: str
    url: str  # Empty unless it is a link to a page.
    submits: bool
    is_disabled: bool
    is_in_item: bool  # Or in the last of several batches, which looks the same.


@dataclass(frozen=True, slots=True)
class ListsView:
    """A page's lists at one moment."""

    counts: list[int]  # How many rows each has shown so far.
    removed: int  # How many of those the page has taken away again.
    removed_size: int
    buttons: list[ButtonView]
    is_filling: bool  # The last rows may be placeholders.
    is_lost: bool  # A list is gone, or has started again.
    has_left: bool  # The last press tried to open another page.
    has_timers: bool  # Set since `forget_timers`, and not yet due.
    url: str

    @property
    def rows(self) -> int:
        return sum(self.counts)


class ListDriver:
    """Lists and buttons are named by their position in the last `look`."""

    def __init__(self, page: Page, handle: JSHandle, weight: float) -> None:
        self._page, self._handle, self._weight = page, handle, weight

    @classmethod
    async def start(cls, page: Page) -> Self | None:
        """For the page or the frame with the most in its lists. None if there are no lists."""
        frames = [
            page.main_frame,
            *(view.frame for view in await frames_within(page.main_frame) if view.has_document),
        ]
        found = await asyncio.gather(
            cls._of(page, frames[0]), *(answer_of(cls._of, page, frame) for frame in frames[1:])
        )
        driver = max(filter(None, found), key=lambda each: each._weight)
        if not driver._weight:
            return None
        await driver._call("start")
        return driver

    @classmethod
    async def _of(cls, page: Page, frame: Frame) -> Self:
        handle = await frame.evaluate_handle(_SCRIPT, _OPTIONS)
        return cls(page, handle, await handle.evaluate("driver => driver.weight"))

    async def look(self) -> ListsView:
        seen = await self._call("look")
        return ListsView(**seen | {"buttons": [ButtonView(**button) for button in seen["buttons"]]})

    async def show_end(self, index: int) -> None:
        await self._call("showEnd", index)

    async def scroll_on(self, index: int) -> bool:
        """False at the bottom."""
        return bool(await self._call("scrollOn", index))

    async def scroll_back(self) -> None:
        await self._call("scrollBack")

    async def press(self, index: int) -> None:
        await self._call("press", index)

    async def forget_timers(self) -> None:
        await self._call("forgetTimers")

    async def markup(self) -> bytes:
        """The page with the rows that it has taken away. They go into the text, since its scripts run on."""
        places = await self._call("markRemoved", secrets.token_hex(8))
        markup = (await read_markup(self._page, _SECONDS_FOR_FRAMES)).flattened
        await self._call("unmark")
        for *ids, rows in places:
            start, end = (re.search(f'<data id="{each}"[^>]*></data>'.encode(), markup) for each in ids)
            if start and end:
                markup = markup[: start.start()] + rows.encode(errors="replace") + markup[end.end() :]
        return markup

    async def _call(self, method: str, argument: object = None) -> Any:
        return await self._handle.evaluate(f"(driver, argument) => driver.{method}(argument)", argument)
