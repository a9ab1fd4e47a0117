"""What differs between two screenshots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from sitesift.errors import InputError

MAX_SCREENSHOT_HEIGHT = 8000
NO_SCREENSHOT = "no screenshot could be taken of the page"
_SLICE_OVERLAP, _OUTLINE_MARGIN = 3, 5  # Pixels.
_SHARE_DIGITS = 7  # Enough for one pixel.
_PERCENTAGE = re.compile(r"\s*([0-9]{0,3}[.,]?[0-9]{1,4})\s*%?\s*")

Side: TypeAlias = Literal["old", "new"]
SIDES: tuple[Side, Side] = ("old", "new")


class Rect(NamedTuple):
    """In pixels from the top left corner. The right and bottom edges lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def moved(self, right: int, down: int) -> "Rect":
        return Rect(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def grown(self, margin: int) -> "Rect":
        return Rect(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def union(self, other: "Rect") -> "Rect":
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def intersection(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def to_json(self) -> dict[str, int]:
        return {"x": self.left, "y": self.top, "width": self.width, "height": self.height}


BLANK_CROP = Rect(0, 0, 1, 1)  # Stands for no pixels, since an image cannot be empty.


class Band(NamedTuple):
    """Rows of pixels that stand for each other: as many on each side, or none on one side."""

    old: range
    new: range

    @property
    def height(self) -> int:
        return max(len(self.old), len(self.new))

    @property
    def is_paired(self) -> bool:
        return bool(self.old and self.new)

    def rows(self, side: Side) -> range:
        return self.old if side == "old" else self.new


@dataclass(frozen=True, slots=True)
class VisualDiff:
    """Two screenshots, compared. It is false when they look alike.

    Their `bands`, one below the other, make the overlay: a picture in which the two are level.
    """

    share: float  # Of the compared pixels, those that changed: 0 to 1.
    areas: tuple[Rect, ...]  # In the overlay, from the top.
    bands: tuple[Band, ...]  # Their rows count from the top of the crops.
    crops: dict[Side, Rect]  # The part of each screenshot that was compared.
    sizes: dict[Side, tuple[int, int]]  # Of the whole screenshots.

    def __bool__(self) -> bool:
        return bool(self.areas)

    @property
    def width(self) -> int:
        return max(crop.width for crop in self.crops.values())

    @property
    def height(self) -> int:
        return sum(band.height for band in self.bands)

    @property
    def outlines(self) -> list[Rect]:
        """Lines around the areas that do not cover what changed."""
        return [area.grown(_OUTLINE_MARGIN) for area in self.areas]

    def is_blank(self, side: Side) -> bool:
        """Whether the scope selects nothing in that screenshot."""
        return self.crops[side] == BLANK_CROP

    def slices(self, side: Side) -> Iterator[tuple[int, Rect]]:
        """How a screenshot lies in the overlay: each part of it, after the row at which that begins.

        Each runs on a little, to be drawn over by the next, so that a row or two between them leave no seam.
        """
        crop = self.crops[side]
        for top, band in self._placed_bands():
            if rows := band.rows(side):
                bottom = min(crop.top + rows.stop + _SLICE_OVERLAP, crop.bottom)
                yield top, crop._replace(top=crop.top + rows.start, bottom=bottom)

    def areas_in(self, side: Side) -> list[Rect]:
        """The areas in one screenshot. One that lies in rows which only the other has is of no height."""
        crop = self.crops[side]
        return [
            area._replace(top=self._row(side, area.top), bottom=self._row(side, area.bottom)).moved(*crop[:2])
            for area in self.areas
        ]

    def to_json(self) -> dict[str, Any]:
        pairs = zip(*map(self.areas_in, SIDES), strict=True)
        return {
            "share": round(self.share, _SHARE_DIGITS),
            "areas": [{"old": old.to_json(), "new": new.to_json()} for old, new in pairs],
        }

    def _placed_bands(self) -> Iterator[tuple[int, Band]]:
        top = 0
        for band in self.bands:
            yield top, band
            top += band.height

    def _row(self, side: Side, overlay_row: int) -> int:
        """How many of a crop's rows lie above this row of the overlay."""
        return sum(len(band.rows(side)[: max(overlay_row - top, 0)]) for top, band in self._placed_bands())


class VisualChange(NamedTuple):
    """A check's finding that the screenshot has changed by the watch's threshold or more."""

    share: float
    old_version_id: int  # The version that it is counted from, which may be older than the baseline.

    def to_json(self) -> dict[str, Any]:
        return {"share": round(self.share, _SHARE_DIGITS), "old_version_id": self.old_version_id}


def parse_share(percentage: str) -> float:
    """From 0 to 1."""
    match = _PERCENTAGE.fullmatch(percentage)
    if not match or (percent := float(match[1].replace(",", "."))) > 100:
        raise InputError("--visual takes a share of the screenshot from 0% to 100%, such as 2%")
    return percent / 100
