"""Note in each block which of its text a style hides or strikes out."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from turbohtml import unescape

from sitesift.document.html.visibility import TextStyle
from sitesift.document.segments import Block
from sitesift.document.text import normalise, squeeze

_MAX_NEIGHBOURS = 50  # Images and lines that may stand between a text and the start of its block.


def note_style(
    blocks: list[Block], texts: Sequence[str], style: TextStyle, elements: Iterable[tuple[int, int]]
) -> None:
    """`elements` are the indexes of the first and last tag of those that have the style, in order."""
    starts = [block.start for block in blocks]
    pieces: defaultdict[int, list[str]] = defaultdict(list)
    for first, last in _outermost(elements):
        for index, piece in _pieces(blocks, starts, texts, first, last):
            pieces[index].append(piece)
    for index, found in pieces.items():
        block = blocks[index]
        styled = (block.text,) if squeeze("".join(found)) == squeeze(block.text) else tuple(found)
        is_struck = style is TextStyle.STRUCK
        blocks[index] = block._replace(struck=styled) if is_struck else block._replace(concealed=styled)


def _outermost(elements: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    end = -1
    for first, last in elements:
        if first > end:
            yield first, (end := last)


def _pieces(
    blocks: list[Block], starts: list[int], texts: Sequence[str], first: int, last: int
) -> Iterator[tuple[int, str]]:
    """The texts within one element, each with the index of its block."""
    begun = range(bisect_left(starts, first), bisect_left(starts, max(last, first + 1)))
    whole = [index for index in begun if blocks[index].end <= last]
    yield from ((index, blocks[index].text) for index in whole)

    # The rest is part of a block that begins before the element, or ends after it.
    running = [blocks[index] for index in whole if blocks[index].start < blocks[index].end]
    head_end, tail_start = (running[0].start, running[-1].end) if running else (last, last)
    for at in (*range(first + 1, head_end + 1), *range(tail_start + 1, last + 1)):
        if piece := normalise(unescape(texts[at])):
            nearby = reversed(range(bisect_left(starts, at))[-_MAX_NEIGHBOURS:])
            holders = (index for index in nearby if blocks[index].end >= at and piece in blocks[index].text)
            if (holder := next(holders, None)) is not None:
                yield holder, piece
