"""Read what a tab shows as one document, with its frames and open shadow roots flattened into it."""

import asyncio
from html import escape
from typing import Any, NamedTuple

from playwright.async_api import Error, Frame, Page

from sitesift.document.html.frames import FAILED_MARK, FRAME_MARK, FRAME_TITLE, SHADOW_MARK
from sitesift.document.html.visibility import COMPUTED, STYLE_MARK
from sitesift.document.html.vocabulary import BLOCKS, VOID
from sitesift.document.segments import TextStyle
from sitesift.errors import FetchError
from sitesift.fetch.bodies import TOO_LARGE
from sitesift.fetch.browser.consent_platforms import DIALOGS
from sitesift.fetch.browser.frames import FrameView, child_frames
from sitesift.fetch.browser.scripts import page_script
from sitesift.model.pages import MAX_PAGE_BYTES
from sitesift.model.urls import without_query

_FRAMES_AT_ONCE = 4  # Each may send as much as a whole page.
_WRITE = page_script("writer", "markup")
WRITER_OPTIONS = {
    "marks": {"style": STYLE_MARK, "computed": COMPUTED, "shadow": SHADOW_MARK}
    | {style.name.lower(): style.value for style in TextStyle},
    "platforms": DIALOGS,
    # As strings, since Playwright sends each item of a list as an object of its own.
    "voids": " ".join(VOID),
    "blocks": " ".join(BLOCKS - {"legend", "marquee", "optgroup", "option", "select", "title"}),
}

_Reading = dict[str, Any]  # What markup.js returns.


class RenderedMarkup(NamedTuple):
    flattened: bytes
    unflattened: bytes  # The top document alone, with any consent dialog.


async def read_markup(page: Page, seconds: float) -> RenderedMarkup:
    """A frame that is not read within `seconds` counts as failed. FetchError if the whole is too large."""
    return await MarkupReader(seconds).read(page.main_frame)


async def read_unflattened(page: Page) -> bytes:
    reading = await page.evaluate(_WRITE, WRITER_OPTIONS | {"most": MAX_PAGE_BYTES})
    return _encoded(reading["unflattened"])


class MarkupReader:
    """Reads one page, within one limit on size and one on time for all its frames."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, 0.0
        self._room = MAX_PAGE_BYTES
        self._turns = asyncio.Semaphore(_FRAMES_AT_ONCE)

    async def read(self, top: Frame) -> RenderedMarkup:
        views = await child_frames(top)
        reading = await self._write(top, views)
        unflattened = _encoded(reading["unflattened"])
        if reading["pieces"] is None:
            return RenderedMarkup(unflattened, unflattened)
        self._deadline = asyncio.get_running_loop().time() + self._seconds
        return RenderedMarkup(_encoded(await self._joined(reading["pieces"], views)), unflattened)

    async def _write(self, frame: Frame, views: list[FrameView], **options: object) -> Any:
        elements = [view.element for view in views]
        reading = await frame.evaluate(
            _WRITE, WRITER_OPTIONS | options | {"frames": elements, "most": self._room}
        )
        self._room -= sum(len(each) for each in (reading or {}).get("pieces") or () if isinstance(each, str))
        if self._room < 0:
            raise FetchError(TOO_LARGE)
        return reading

    async def _joined(self, pieces: list[Any], views: list[FrameView]) -> str:
        """Runs of markup alternate with the places of frames."""
        frames = (self._framed(views[place["frame"]], place) for place in pieces[1::2])
        pieces[1::2] = await asyncio.gather(*frames)
        return "".join(pieces)

    async def _framed(self, view: FrameView, place: _Reading) -> str:
        """The frame's content, under its id and classes, so that a selector for the frame finds it."""
        address = without_query(view.source or view.lazy_source)
        start = f'<div {FRAME_MARK}="{escape(address)}"'
        start += _attribute("id", place["id"]) + _attribute("class", place["classes"])
        reading, views = await self._read_frame(view, place["open"])
        content = await self._joined(reading["pieces"], views) if reading else ""
        if reading and content:
            return f"{start}{_attribute(FRAME_TITLE, reading['title'])}>{content}</div>"
        has_failed = not reading or view.frame.url == "about:blank"
        return f'{start} {FAILED_MARK}=""></div>' if has_failed and address else f"{start}></div>"

    async def _read_frame(
        self, view: FrameView, open_elements: list[str]
    ) -> tuple[_Reading | None, list[FrameView]]:
        if not view.has_document:
            return None, []
        try:
            async with asyncio.timeout_at(self._deadline), self._turns:
                views = await child_frames(view.frame)
                return await self._write(view.frame, views, isFrame=True, open=open_elements), views
        except (Error, TimeoutError):
            return None, []


def _attribute(name: str, value: str) -> str:
    return value and f' {name}="{escape(value)}"'


def _encoded(markup: str) -> bytes:
    if len(encoded := markup.encode(errors="replace")) > MAX_PAGE_BYTES:
        raise FetchError(TOO_LARGE)
    return encoded
