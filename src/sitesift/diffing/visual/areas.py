"""Merge changed cells into a few areas that can be outlined."""

from collections.abc import Sequence
from operator import attrgetter

from sitesift.model.visual import Rect

MAX_AREAS = 20
_MIN_GAP = 24  # Pixels. The words and lines of one paragraph are closer than this.


def merged_areas(rects: Sequence[Rect]) -> tuple[Rect, ...]:
    """From the top. Those that are close become one, and what counts as close widens until few are left."""
    gap = _MIN_GAP
    while True:
        merged = _merged_once(rects, gap)
        if len(merged) == len(rects):
            if len(merged) <= MAX_AREAS:
                return tuple(sorted(merged, key=attrgetter("top", "left")))
            gap += gap // 2
        rects = merged


def _merged_once(rects: Sequence[Rect], gap: int) -> list[Rect]:
    """A sweep down the picture. An area that has grown may now be close to one that was passed."""
    passed: list[Rect] = []
    current: list[Rect] = []
    for rect in sorted(rects, key=attrgetter("top")):
        grown, apart = rect, []
        for other in current:
            if other.bottom + gap < rect.top:
                passed.append(other)
            elif other.left - gap <= rect.right and rect.left <= other.right + gap:
                grown = grown.union(other)
            else:
                apart.append(other)
        current = [*apart, grown]
    return passed + current
