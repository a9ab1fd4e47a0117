"""Align the rows of two pictures, so that what was only pushed down is compared with itself.

Rows that moved are never equal, since JPEG compresses blocks that stay where they are. So rough keys propose
pairs, and finer profiles with a tolerance accept them.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import sub

from PIL import Image

from sitesift.align import align, common_ends, matches
from sitesift.model.visual import Band

_PROFILE_COLUMN = 20  # Pixels. Over that many, JPEG's noise in a row averages out to within the tolerance.
_TOLERANCE = 8  # Of 255 levels of brightness.
_KEY_COLUMNS, _KEY_STEP = 8, 6
_ROWS_TO_ACCEPT = 10  # About a line of text. Fewer agree by chance.


def aligned_bands(old: Image.Image, new: Image.Image, *, is_cut: bool) -> list[Band]:
    """Every row of both, from the top. `is_cut` says that the pictures need not end where the pages do."""
    width = max(old.width, new.width)
    (old_keys, old_rows), (new_keys, new_rows) = _described(old, width), _described(new, width)
    ends = old.height, new.height
    bands: list[Band] = []
    for start, stop in pairwise([(0, 0), *_anchors(old_keys, new_keys, old_rows, new_rows), ends]):
        rows = Band(*map(range, start, stop))
        may_end_alike = len(rows.old) != len(rows.new) and not (is_cut and stop == ends)
        tail = common_ends(*rows, lambda i, j: _differ(old_rows[i], new_rows[j]))[1] if may_end_alike else 0
        for band in _split(rows, tail):
            if bands and bands[-1].is_paired and band.is_paired:
                bands[-1] = Band(
                    range(bands[-1].old.start, band.old.stop), range(bands[-1].new.start, band.new.stop)
                )
            elif band.height:
                bands.append(band)
    return bands


def _described(picture: Image.Image, width: int) -> tuple[dict[int, bytes], list[bytes]]:
    """The keys of the rows that differ from the one above, and each row's profile of brightness."""
    profile = picture.getchannel(0).crop((0, 0, width, picture.height)).reduce((_PROFILE_COLUMN, 1))
    rough = profile.resize((_KEY_COLUMNS, picture.height), Image.Resampling.BOX)
    keys, rows = _rows_of(rough.point(lambda level: level // _KEY_STEP)), _rows_of(profile)
    return {at: keys[at] for at in range(1, len(rows)) if _differ(rows[at - 1], rows[at])}, rows


def _rows_of(image: Image.Image) -> list[bytes]:
    data = image.tobytes()
    return [data[at : at + image.width] for at in range(0, len(data), image.width)]


def _differ(old: bytes, new: bytes) -> bool:
    return old != new and max(map(abs, map(sub, old, new))) > _TOLERANCE


def _anchors(
    old_keys: dict[int, bytes], new_keys: dict[int, bytes], old: Sequence[bytes], new: Sequence[bytes]
) -> Iterator[tuple[int, int]]:
    """Pairs of rows, in order, from which on the pictures agree for a while."""

    def agree(i: int, j: int) -> bool:
        fits = 0 <= i <= len(old) - _ROWS_TO_ACCEPT and 0 <= j <= len(new) - _ROWS_TO_ACCEPT
        return fits and not any(map(_differ, old[i : i + _ROWS_TO_ACCEPT], new[j : j + _ROWS_TO_ACCEPT]))

    old_at, new_at, shift = list(old_keys), list(new_keys), 0
    for old_index, new_index in matches(align(list(old_keys.values()), list(new_keys.values()))):
        i, j = old_at[old_index], new_at[new_index]
        # Rows that repeat agree at several shifts, and the one that held so far is the likeliest.
        if agree(i, j) and (j - i == shift or not (agree(i, i + shift) or agree(j - shift, j))):
            shift = j - i
            yield i, j


def _split(rows: Band, tail: int) -> list[Band]:
    """The rows from one anchor to the next. Those that one side has more go above the common `tail`."""
    old, new = rows
    head, old_end, new_end = min(len(old), len(new)) - tail, len(old) - tail, len(new) - tail
    return [
        Band(old[:head], new[:head]),
        Band(old[head:old_end], new[head:new_end]),
        Band(old[old_end:], new[new_end:]),
    ]
