"""From where a value starts, tell how far it goes, and cut it out of the words around it."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from os.path import commonprefix
from typing import NamedTuple

from sitesift.extract.fields.contexts import Context
from sitesift.extract.outline import BREAK, Box, Outline, Span
from sitesift.extract.shapes import PROSE, has_words, kind_of, likeness, tokens_of

_MOST_EDGES = 12
_DECIMALS = re.compile(r"\d[.,]\d\d?")
_MOST_SEARCHED = 1_000
# A shorter reading of a box must be this much more like the example than the whole of it.
_FOR_THE_WHOLE = 0.15


class Cut(NamedTuple):
    span: Span
    fit: float  # How well the words around it agree with those around the example, from 0 to 1.


def cut_out(sample: Outline, example: Span, start: Context, *, open_ended: bool = False) -> Cut | None:
    """The value at `start`. If `open_ended`, it may have any number of lines."""
    page, value = start.survey.outline, example.value(sample)
    if example.attribute:
        extents = [Span(start.box, start.index, start.index, attribute=example.attribute)]
    else:
        extents = _extents(sample, example, start, open_ended)
    cuts = [cut for extent in extents if (cut := trim(example, value, page, extent))]
    return max(
        cuts,
        key=lambda cut: cut.fit + likeness(value, cut.span.value(page)) + _FOR_THE_WHOLE * (cut is cuts[0]),
        default=None,
    )


def _extents(sample: Outline, example: Span, start: Context, open_ended: bool) -> list[Span]:
    """The runs of segments that the value may be, the likeliest first."""
    page, box, first = start.survey.outline, counterpart_box(sample, example, start), start.index
    if (example.start, example.end) == (example.box.start, example.box.end):
        if len(example.value(sample)) > PROSE and not open_ended:
            return [Span(box, box.start, box.end)]
        if not start.label and all(each.gap != BREAK for each in page.segments[box.start + 1 : first + 1]):
            first = box.start
    ends = dict.fromkeys(_ends(sample, example, page, box, first, open_ended))
    return [Span(box, first, _past_decimals(page, end)) for end in ends]


def counterpart_box(sample: Outline, example: Span, start: Context) -> Box:
    """The box around `start` that corresponds to the example's."""
    boxes = []
    for box in start.box.lineage():
        boxes.append(box)
        if box.start < start.index:
            break
    wanted = example.box
    levels = list(sample.segments[example.start].box.lineage()).index(wanted)
    same_path = (box for box in boxes if box.path == wanted.path)
    same_kind = (box for box in boxes[: levels + 3] if (box.tag, box.names) == (wanted.tag, wanted.names))
    return next(same_path, None) or next(same_kind, None) or boxes[min(levels, len(boxes) - 1)]


def _ends(
    sample: Outline, example: Span, page: Outline, box: Box, start: int, open_ended: bool
) -> Iterator[int]:
    """Where the value may end, the likeliest first."""
    lines = 1 + sum(each.gap == BREAK for each in sample.segments[example.start + 1 : example.end])
    breaks = [index for index in range(start + 1, box.end) if page.segments[index].gap == BREAK]
    line_end = breaks[lines - 1] if lines <= len(breaks) else box.end
    if example.end == example.box.end:
        if example.start == example.box.start or lines > 1:
            yield box.end
        if open_ended:
            yield box.end
            return
        yield line_end
    else:
        following = sample.segments[example.end]
        reach = range(start + 1, box.end if open_ended or lines > 1 else line_end)
        yield from islice((index for index in reach if page.segments[index].text == following.text), 1)
        if following.gap == BREAK:
            yield line_end
    yield min(start + example.end - example.start, box.end)


def _past_decimals(page: Outline, end: int) -> int:
    """Shops set the cents in an element of their own, and leave them out of a round price."""
    last = page.segments[end - 1].text[-1]
    ends = range(end + 1, min(end + 2, len(page.segments)) + 1)
    glued = (
        each
        for each in ends
        if not page.segments[end].gap and _DECIMALS.fullmatch(last + page.text(end, each))
    )
    return next(glued, end)


def trim(example: Span, value: str, page: Outline, extent: Span) -> Cut | None:
    """The second level of alignment: take off the words that stand where the example's lead and tail do."""
    text = extent.uncut(page)
    starts = _edges(example.lead, text)
    ends = [(len(text) - edge, fit) for edge, fit in _edges(example.tail[::-1], text[::-1])]
    options = (
        ((lead_fit + tail_fit) / 2, start, end)
        for start, lead_fit in starts
        for end, tail_fit in ends
        if text[start:end].strip()
    )
    best = max(
        options, key=lambda each: 2 * each[0] + likeness(value, text[each[1] : each[2]].strip()), default=None
    )
    if best is None:
        return None
    fit, start, end = best
    if has_words(value) and not has_words(text[start:end]):
        return None
    return Cut(extent._replace(lead=text[:start], tail=text[end:]), fit)


def _edges(lead: str, text: str) -> list[tuple[int, float]]:
    """Each offset up to which the text may be what `lead` is to the example, with how well that fits."""
    lead = lead.rstrip()
    if not lead:
        return [(0, 1.0)]
    last = tokens_of(lead[-40:])[-1]
    if text.startswith(lead) and not (
        last.isalnum()
        and text[len(lead) : len(lead) + 1].isalnum()
        and kind_of(last) == kind_of(text[len(lead)])
        and len(last) > 1
    ):
        return [(len(lead), 1.0)]
    tokens = tokens_of(text[:_MOST_SEARCHED])
    edges = []
    for token, edge in zip(tokens, accumulate(map(len, tokens)), strict=True):
        if kind_of(token) == kind_of(last):
            alike = likeness(lead, text[:edge])
            if token == last:
                shared = len(commonprefix([lead[::-1], text[:edge][::-1]]))
                edges.append((edge, 0.4 + 0.3 * min(shared / 6, 1) + 0.3 * alike))
            else:
                edges.append((edge, (0.3 if last.isalpha() else 0.8) * alike))
    return [*sorted(edges, key=lambda each: -each[1])[:_MOST_EDGES], (0, 0.3)]
