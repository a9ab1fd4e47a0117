"""Find the cells in which two strips of pixels differ by more than JPEG and anti-aliasing explain."""

import re
from collections.abc import Iterator

from PIL import Image, ImageChops

from sitesift.diffing.visual.pictures import Strip
from sitesift.model.visual import Rect

CELL = 8  # Pixels a side.
_DETAIL = 2  # Pixels a side, of the squares in which a new digit shows.
_CHANGED_CELLS = re.compile(b"\xff+")


class Tolerance:
    """How far a cell may differ, in levels of 255: in its mean brightness and colour, and in any detail."""

    def __init__(self, *, brightness: int, colour: int, detail: int) -> None:
        self.means_table = [*_past(brightness), *_past(colour), *_past(colour)]
        self.details_table = _past(detail)


def _past(limit: int) -> list[int]:
    """The table with which `Image.point` makes a mask of the levels above the limit."""
    return [255 * (level > limit) for level in range(256)]


IN_PLACE = Tolerance(brightness=8, colour=12, detail=48)
# What has moved is drawn and compressed anew. With less, real pages under a new banner showed stray cells.
MOVED = Tolerance(brightness=12, colour=16, detail=64)
_ANY = _past(0)


def differing_cells(old: Strip, new: Strip, tolerance: Tolerance) -> Image.Image:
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
    cells = details.point(tolerance.details_table).reduce(rest).point(_ANY)
    means = ImageChops.difference(before.reduce(rest), after.reduce(rest))
    for channel in means.point(tolerance.means_table).split():
        cells = ImageChops.lighter(cells, channel)
    return cells


def runs_in(cells: Image.Image) -> Iterator[Rect]:
    """The mask's cells that stand side by side, in pixels."""
    data = cells.tobytes()
    for row in range(cells.height):
        for run in _CHANGED_CELLS.finditer(data[row * cells.width : (row + 1) * cells.width]):
            yield Rect(run.start() * CELL, row * CELL, run.end() * CELL, (row + 1) * CELL)
