"""Align the rows of two pictures, so that what was only pushed down is compared with itself.

Rows that moved are never equal, since JPEG compresses blocks that stay where they are. So rough keys propose
pairs, and finer profiles with a tolerance accept them.
"""

from collections.abc import Iterator, Sequence
from operator import sub

from PIL import Image

from sitesift.align import align, common_ends, matches
from sitesift.model.visual import Band

_PROFILE_COLUMN = 20  # Pixels. Over that many, JPEG's noise in a row averages out to within the tolerance.
_TOLERANCE = 8  # Of 255 levels of brightness.
_KEY_COLUMNS, _KEY_STEP = 8, 6
_ROWS_TO_ACCEPT = 10  # About a line of text. Fewer agree by chance.


def aligned_bands(old: Image.Image, new: Image.Image) -> list[Band]:
    """Every row of both, from the top."""
    width = max(old.width, new.width)
    (old_keys, old_rows), (new_keys, new_rows) = _described(old, width), _described(new, width)
    bands: list[Band] = []
    i = j = 0
    for next_i, next_j in (*_anchors(old_keys, new_keys, old_rows, new_rows), (old.height, new.height)):
        for band in _between(range(i, next_i), range(j, next_j), old_rows, new_rows):
            if bands and all((*bands[-1], *band)):
                last = bands.pop()
                band = Band(range(last.old.start, band.old.stop), range(last.new.start, band.new.stop))
            if band.height:
                bands.append(band)
        i, j = next_i, next_j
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
    old_at, new_at = list(old_keys), list(new_keys)
    for old_index, new_index in matches(align(list(old_keys.values()), list(new_keys.values()))):
        i, j = old_at[old_index], new_at[new_index]
        if not any(map(_differ, old[i : i + _ROWS_TO_ACCEPT], new[j : j + _ROWS_TO_ACCEPT])):
            yield i, j


def _between(old: range, new: range, old_rows: Sequence[bytes], new_rows: Sequence[bytes]) -> list[Band]:
    """The rows from one anchor to the next. Those that one side has more go above the common end."""
    if len(old) == len(new):
        return [Band(old, new)]
    _, tail = common_ends(old, new, lambda i, j: _differ(old_rows[i], new_rows[j]))
    head, old_end, new_end = min(len(old), len(new)) - tail, len(old) - tail, len(new) - tail
    return [
        Band(old[:head], new[:head]),
        Band(old[head:old_end], new[head:new_end]),
        Band(old[old_end:], new[new_end:]),
    ]
