"""Look at, scroll and press the lists of a page in the browser. The page's side is in `list_driver.js`."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Self

from playwright.async_api import Error, Frame, JSHandle, Page

from sitesift.document.html.regions import ASIDE_WORDS
from sitesift.document.html.visibility import STYLE_MARK
from sitesift.document.segments import TextStyle
from sitesift.lexicon.load_more import MAX_LABEL_LENGTH

Serialiser = Callable[[], Awaitable[bytes]]

_SCRIPT = files(__package__).joinpath("list_driver.js").read_text("utf-8")
_PAGER_WORDS = {"pagination", "pager", "nav", "navigation", "footer"}  # The button often stands in one.
_ARGUMENTS = {
    "asideWords": sorted(ASIDE_WORDS - _PAGER_WORDS | {"filter", "facet", "menu"}),
    "maxLabelLength": MAX_LABEL_LENGTH,
    "styleMark": STYLE_MARK,
    "styles": {style.name.lower(): style.value for style in TextStyle},
}
_SECONDS_FOR_A_FRAME = 1  # One that is still loading may never answer.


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

    def __init__(self, handle: JSHandle) -> None:
        self._handle = handle

    @classmethod
    async def start(cls, page: Page) -> Self | None:
        """For the page or the frame with the most in its lists. None if there are no lists."""
        main, *others = page.frames
        found = await asyncio.gather(
            cls._weighed(main, None), *(cls._weighed(frame, _SECONDS_FOR_A_FRAME) for frame in others)
        )
        weight, driver = max(found, key=lambda each: each[0])
        if not (weight and driver):
            return None
        await driver._call("start")
        return driver

    @classmethod
    async def _weighed(cls, frame: Frame, seconds: float | None) -> tuple[float, Self | None]:
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(seconds):
                driver = cls(await frame.evaluate_handle(_SCRIPT, _ARGUMENTS))
                return await driver._call("weight"), driver
        return 0, None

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

    async def markup(self, serialise: Serialiser) -> bytes:
        """The page with the rows that it has taken away. They go into the text, since its scripts run on."""
        places = await self._call("markRemoved", secrets.token_hex(8))
        markup = await serialise()
        await self._call("unmark")
        for place in places:
            start, end, rows = (text.encode(errors="replace") for text in place)
            before, _, rest = markup.partition(start)
            if end in rest:
                markup = before + rows + rest.partition(end)[2]
        return markup

    async def _call(self, method: str, argument: object = None) -> Any:
        return await self._handle.evaluate(f"(driver, argument) => driver.{method}(argument)", argument)
