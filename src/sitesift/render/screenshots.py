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
        for outline in diff.outlines:
            ImageDraw.Draw(sheet).rectangle(outline.moved(left, _MARGIN), None, _OUTLINE, _OUTLINE_WIDTH)
    sheet.save(buffer := BytesIO(), "PNG", compress_level=3)
    return buffer.getvalue()
