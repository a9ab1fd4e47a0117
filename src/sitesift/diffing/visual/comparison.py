"""Compare two pictures band by band, and pass over what has only moved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from PIL import Image, ImageChops

from sitesift.diffing.visual.areas import merged_areas
from sitesift.diffing.visual.cells import CELL, IN_PLACE, MOVED, differing_cells, runs_in
from sitesift.diffing.visual.pictures import Picture
from sitesift.diffing.visual.rows import aligned_bands
from sitesift.model.visual import Band, Rect, VisualDiff

_STRIP_ROWS = 16 * CELL  # Compared at once.
_COMMON_SHIFTS = 3


def compare_pictures(old: Picture, new: Picture) -> VisualDiff:
    if old is new:
        bands, runs = [Band(range(new.crop.height), range(new.crop.height))], []
    else:
        bands = aligned_bands(old.pixels, new.pixels, is_cut=old.is_cut or new.is_cut)
        runs = list(_changed_runs(old, new, bands))
    share = sum(run.width * run.height for run in runs) / max(old.area, new.area, 1)
    return VisualDiff(
        min(share, 1),
        merged_areas(runs),
        tuple(bands),
        crops={"old": old.crop, "new": new.crop},
        sizes={"old": old.size, "new": new.size},
    )


def _changed_runs(old: Picture, new: Picture, bands: Sequence[Band]) -> Iterator[Rect]:
    """Changed cells that stand side by side, in the overlay."""
    if (old.is_cut and not bands[-1].old) or (new.is_cut and not bands[-1].new):
        bands = bands[:-1]  # The other page may well have these rows, below the end of its picture.
    width, top, common = max(old.crop.width, new.crop.width), 0, _common_shifts(bands)
    for band in bands:
        shifts = _shifts_to_try(band, common)
        for at in range(0, band.height, _STRIP_ROWS):
            part = Band(band.old[at : at + _STRIP_ROWS], band.new[at : at + _STRIP_ROWS])
            for run in runs_in(_changed_cells(old, new, part, width, shifts)):
                yield run.intersection(Rect(0, 0, width, part.height)).moved(0, top)
            top += part.height


def _common_shifts(bands: Iterable[Band]) -> list[int]:
    """How far down most rows moved."""
    rows: Counter[int] = Counter()
    for band in bands:
        if band.is_paired:
            rows[band.new.start - band.old.start] += band.height
    return [0, *(shift for shift, _ in rows.most_common(_COMMON_SHIFTS))]


def _shifts_to_try(band: Band, common: Iterable[int]) -> set[int]:
    """Layout counts in fractions of a pixel, so things that moved together may end up a row apart."""
    above, below = band.new.start - band.old.start, band.new.stop - band.old.stop
    shifts = {shift + by for by in (0, -1, 1) for shift in (above, below, *common)}
    return shifts - {above} if above == below else shifts  # The band is compared at its own already.


def _changed_cells(old: Picture, new: Picture, band: Band, width: int, shifts: Iterable[int]) -> Image.Image:
    """One column may move while the next stays. So a cell that both have at another shift has not changed."""
    size, tolerance = (width, band.height), IN_PLACE if band.old == band.new else MOVED
    before, after = old.strip(band.old, size), new.strip(band.new, size)
    cells = differing_cells(before, after, tolerance)
    for shift in shifts:
        moved = cells
        for strip, rows, other, by in ((before, band.old, new, shift), (after, band.new, old, -shift)):
            if rows and moved.getbbox():
                there = other.strip(range(rows.start + by, rows.stop + by), size)
                moved = ImageChops.subtract(moved, differing_cells(strip, there, tolerance))
        cells = ImageChops.subtract(cells, moved)
    return cells
