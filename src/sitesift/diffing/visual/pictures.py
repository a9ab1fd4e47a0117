"""Decode a screenshot, and blank what does not count."""

from collections.abc import Iterable, Sequence
from functools import reduce
from io import BytesIO
from typing import NamedTuple

from PIL import Image, JpegImagePlugin, PngImagePlugin

from sitesift.diffing.visual.screenshots import Screenshot, UnreadableScreenshotError
from sitesift.model.visual import BLANK_CROP, MAX_SCREENSHOT_HEIGHT, Rect

MAX_WIDTH, MAX_HEIGHT = 2000, 10_000
_WHITE = (255, 128, 128)


class Strip(NamedTuple):
    """Some rows of a picture."""

    pixels: Image.Image  # In YCbCr, which is how a JPEG holds them.
    ignored: Image.Image | None = None  # A mask.


class Picture:
    """A screenshot's pixels, cropped to what is selected."""

    def __init__(self, screenshot: Screenshot, unsteady: Sequence[Rect] = ()) -> None:
        pixels = decoded(screenshot.image, "YCbCr")
        self.size, whole = pixels.size, Rect(0, 0, *pixels.size)
        selected = _within(whole, [whole] if screenshot.selected is None else screenshot.selected)
        self.crop = reduce(Rect.union, selected) if selected else BLANK_CROP
        self.pixels = pixels if self.crop == whole else pixels.crop(self.crop)

        blank = self._paint(Image.new("1", self.pixels.size, 1), selected, 0)
        self.area = self._paint(blank, screenshot.ignored, 1).histogram()[0]  # In pixels that count.
        if self.area < self.pixels.width * self.pixels.height:
            self.pixels.paste(_WHITE, mask=blank)
        ignored = [*screenshot.ignored, *unsteady]
        mask = self._paint(Image.new("1", self.pixels.size), ignored, 1) if ignored else None
        self._layers = [self.pixels, mask] if mask else [self.pixels]

    @property
    def is_cut(self) -> bool:
        return self.crop.bottom == MAX_SCREENSHOT_HEIGHT

    def strip(self, rows: range, size: tuple[int, int]) -> Strip:
        """For no rows, the one above them is repeated: so empty space that grew or shrank is no change."""
        if rows:
            box = 0, rows.start, size[0], rows.stop
            return Strip(*(layer.crop(box) for layer in self._layers))
        top = max(rows.start - 1, 0)
        above = self.strip(range(top, top + 1), size)
        return Strip(*(layer.resize(size, Image.Resampling.NEAREST) for layer in above if layer))

    def _paint(self, mask: Image.Image, rects: Iterable[Rect], value: int) -> Image.Image:
        for rect in _within(self.crop, rects):
            mask.paste(value, rect.moved(-self.crop.left, -self.crop.top))
        return mask


def decoded(data: bytes, mode: str) -> Image.Image:
    """An imported backup may hold anything, so the size is checked before any pixel is read."""
    # `Image.open` would try every format, and warn of a large size before it can be refused.
    reader = PngImagePlugin.PngImageFile if data.startswith(b"\x89PNG") else JpegImagePlugin.JpegImageFile
    try:
        image = reader(BytesIO(data))
        if image.width > MAX_WIDTH or image.height > MAX_HEIGHT:
            raise UnreadableScreenshotError(
                f"a screenshot is too large to compare: the limit is {MAX_WIDTH:,} by {MAX_HEIGHT:,} pixels"
            )
        image.draft(mode, None)
        image.load()
        return image if image.mode == mode else image.convert("RGB").convert(mode)
    except (OSError, SyntaxError, ValueError):
        raise UnreadableScreenshotError("a screenshot is damaged, so it cannot be compared") from None


def _within(bounds: Rect, rects: Iterable[Rect]) -> list[Rect]:
    return [part for rect in set(rects) if not (part := rect.intersection(bounds)).is_empty]
