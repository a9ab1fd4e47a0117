"""Find the cells in which two strips of pixels differ by more than JPEG and anti-aliasing explain."""

import re
from collections.abc import Iterator

from PIL import Image, ImageChops

from sitesift.diffing.visual.pictures import Strip
from sitesift.model.visual import Rect

CELL = 8  # Pixels a side.

# In levels of 255. A cell has changed if its mean brightness or colour has, as with a new background, or the
# brightness of any two by two of its pixels, as with a new digit.
_MEAN_TOLERANCES = (8, 12, 12)
_DETAIL = 2
# Text that has moved is drawn and compressed anew, which can turn one pixel of the four from white to black.
_DETAIL_TOLERANCE, _MOVED_DETAIL_TOLERANCE = 48, 64
_PAST_MEAN = [255 * (level > tolerance) for tolerance in _MEAN_TOLERANCES for level in range(256)]
_PAST_DETAIL = [255 * (level > _DETAIL_TOLERANCE) for level in range(256)]
_PAST_MOVED_DETAIL = [255 * (level > _MOVED_DETAIL_TOLERANCE) for level in range(256)]
_ANY = [0] + [255] * 255
_CHANGED_CELLS = re.compile(b"\xff+")


def differing_cells(old: Strip, new: Strip, *, has_moved: bool) -> Image.Image:
    """A mask with a pixel for each cell."""
    before, after = old.pixels, new.pixels
    if old.ignored or new.ignored:
        after = after.copy()
        for mask in filter(None, (old.ignored, new.ignored)):
            after.paste(before, mask=mask)
    if before.height % CELL:  # Padded, since a row or two would not average the noise out.
        box = 0, 0, before.width, before.height + -before.height % CELL
        before, after = before.crop(box), after.crop(box)
    before, after, rest = before.reduce(_DETAIL), after.reduce(_DETAIL), CELL // _DETAIL
    details = ImageChops.difference(before, after).getchannel(0)
    cells = details.point(_PAST_MOVED_DETAIL if has_moved else _PAST_DETAIL).reduce(rest).point(_ANY)
    for channel in ImageChops.difference(before.reduce(rest), after.reduce(rest)).point(_PAST_MEAN).split():
        cells = ImageChops.lighter(cells, channel)
    return cells


def runs_in(cells: Image.Image) -> Iterator[Rect]:
    """The mask's cells that stand side by side, in pixels."""
    data = cells.tobytes()
    for row in range(cells.height):
        for run in _CHANGED_CELLS.finditer(data[row * cells.width : (row + 1) * cells.width]):
            yield Rect(run.start() * CELL, row * CELL, run.end() * CELL, (row + 1) * CELL)
