"""Draw two screenshots side by side, level with each other and with the changed areas outlined."""

from io import BytesIO

from PIL import Image, ImageDraw

from sitesift.diffing.visual.pictures import decoded
from sitesift.model.visual import SIDES, VisualDiff

_MARGIN = 16
_BACKGROUND = "#d8d8d8"  # It also shows where only the other screenshot has rows.
_OUTLINE, _OUTLINE_WIDTH = "#e6007e", 3


def side_by_side(diff: VisualDiff, old: bytes, new: bytes) -> bytes:
    """A PNG, with the old one on the left."""
    sheet = Image.new("RGB", (2 * diff.width + 3 * _MARGIN, diff.height + 2 * _MARGIN), _BACKGROUND)
    for column, (side, image) in enumerate(zip(SIDES, (old, new), strict=True)):
        pixels, left = decoded(image, "RGB"), _MARGIN + column * (diff.width + _MARGIN)
        for top, rect in diff.slices(side):
            sheet.paste(pixels.crop(rect), (left, _MARGIN + top))
        for area in diff.areas:
            x0, y0, x1, y1 = area.moved(left, _MARGIN)
            around = (
                x0 - _OUTLINE_WIDTH,
                y0 - _OUTLINE_WIDTH,
                x1 + _OUTLINE_WIDTH - 1,
                y1 + _OUTLINE_WIDTH - 1,
            )
            ImageDraw.Draw(sheet).rectangle(around, outline=_OUTLINE, width=_OUTLINE_WIDTH)
    sheet.save(buffer := BytesIO(), "PNG", compress_level=3)
    return buffer.getvalue()
