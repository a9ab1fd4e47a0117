"""Where each element of a page lay when its screenshot was taken.

The list is kept inside the JPEG, in segments that viewers skip. So it goes wherever the picture does, and a
selector that is added later can still be applied to it. It is text, with a line for each element in document
order: the left, top, right and bottom edges, then the tag, the id and the classes.
"""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from sitesift.model.visual import Rect

MAX_ELEMENTS = 30_000
MAX_NAME_LENGTH = 80
_MAX_BYTES = 5_000_000
_LINE = re.compile(r"^(-?\d{1,9}) (-?\d{1,9}) (-?\d{1,9}) (-?\d{1,9}) (.+)$", re.MULTILINE)

# ITU T.81, B.2.4.6: an application segment is a marker, a length that counts its own two bytes, and data.
_START_OF_IMAGE = b"\xff\xd8"
_APP0, _APP15 = b"\xff\xe0", b"\xff\xef"
_LABEL = b"sitesift boxes\0"
_BYTES_A_SEGMENT = 60_000


class ElementBox(NamedTuple):
    name: str
    rect: Rect


def with_boxes(jpeg: bytes, lines: str) -> bytes:
    packed = zlib.compress(lines.encode(errors="replace")[:_MAX_BYTES])
    parts = (_LABEL + packed[at : at + _BYTES_A_SEGMENT] for at in range(0, len(packed), _BYTES_A_SEGMENT))
    segments = b"".join(_APP15 + (len(part) + 2).to_bytes(2) + part for part in parts)
    at = len(_START_OF_IMAGE) + sum(len(segment) for segment in _segments(jpeg))  # JFIF's must stay first.
    return jpeg[:at] + segments + jpeg[at:]


def boxes_in(screenshot: bytes) -> list[ElementBox]:
    """None are in the screenshots of earlier releases."""
    parts = (segment.partition(_LABEL)[2] for segment in _segments(screenshot))
    try:
        lines = zlib.decompressobj().decompress(b"".join(parts), _MAX_BYTES).decode(errors="replace")
    except zlib.error:
        return []
    return [ElementBox(name, Rect(*map(int, edges))) for *edges, name in _LINE.findall(lines)[:MAX_ELEMENTS]]


def _segments(jpeg: bytes) -> Iterator[bytes]:
    """Those of JFIF and of this module, with which the file begins."""
    at = len(_START_OF_IMAGE)
    while jpeg.startswith((_APP0, _APP15), at):
        end = at + 2 + int.from_bytes(jpeg[at + 2 : at + 4])
        yield jpeg[at:end]
        at = end
