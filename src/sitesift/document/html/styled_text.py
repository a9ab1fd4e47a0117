"""Note in each block which of its text a style hides or strikes out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from turbohtml import unescape

from sitesift.document.segments import Block, StyledSpan, TextStyle
from sitesift.document.text import normalise


def note_style(
    blocks: list[Block], texts: Sequence[str], style: TextStyle, elements: Iterable[tuple[int, int]]
) -> None:
    """`elements` are the indexes of the first and last tag of those that have the style."""
    has_style, styled_tags = bytearray(len(texts) + 1), set()  # Of each text, and of each opening tag.
    for first, last in elements:
        has_style[first + 1 : last + 1] = b"\1" * (last - first)
        styled_tags.add(first)
    touched = [
        at
        for at, block in enumerate(blocks)
        if 1 in has_style[block.start : block.end + 1] or block.start in styled_tags
    ]
    # The lines of one element are blocks between the same two tags.
    for (start, end), group in groupby(touched, lambda at: (blocks[at].start, blocks[at].end)):
        lines, own = list(group), has_style[start + 1 : end + 1]  # An image has no texts of its own.
        if 0 in own:
            runs = zip(texts[start + 1 : end + 1], own, strict=True)
            spans = _spans([blocks[at].text for at in lines], runs)
        else:
            spans = [[(0, len(blocks[at].text))] for at in lines]
        for at, found in zip(lines, spans, strict=True):
            added = [StyledSpan(*span, style) for span in found]
            blocks[at] = blocks[at]._replace(styles=(*blocks[at].styles, *added))


def _spans(lines: list[str], runs: Iterable[tuple[str, int]]) -> list[list[tuple[int, int]]]:
    """For each line, where the runs of text that have the style lie in it. Neighbours are joined."""
    spans: list[list[tuple[int, int]]] = [[] for _ in lines]
    for line, start, stop in _located(lines, runs):
        if spans[line] and not lines[line][spans[line][-1][1] : start].strip():
            start = spans[line].pop()[0]
        spans[line].append((start, stop))
    return spans


def _located(lines: list[str], runs: Iterable[tuple[str, int]]) -> Iterator[tuple[int, int, int]]:
    """Each run is looked for after the one before it, since its text may occur more than once."""
    line = stop = 0
    for text, has_style in runs:
        if not (piece := normalise(unescape(text))):
            continue
        start = lines[line].find(piece, stop)
        if start < 0 and line + 1 < len(lines) and piece in lines[line + 1]:
            line += 1
            start = lines[line].index(piece)
        if start >= 0:
            stop = start + len(piece)
            if has_style:
                yield line, start, stop
