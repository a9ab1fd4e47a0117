"""What on a page may be data: the texts that other pages of its template do not have in the same place."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.outline import BREAK, GLUED, Box, Span, common_box
from sitesift.extract.shapes import has_words

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TELLING_META = ("description]", "author]", ":image]", "price:amount]", "brand]", "time]", "[itemprop=")
_MOST_LEVELS_APART = 7
_PROSE = 80
_MOST_IN_A_TUPLE = 8


def candidates(sample: Survey, pairings: Sequence[Pairing]) -> list[tuple[Span, ...]]:
    """Single values, and lists of them."""
    fixed = {index for index in range(len(sample.segments)) if all(index in each.kept for each in pairings)}
    labels = {
        index
        for index, segment in enumerate(sample.segments)
        if 2 * sum(segment.text in each.page.by_text for each in pairings) >= len(pairings)
    }
    groups: dict[Hashable, list[Span]] = defaultdict(list)
    found: list[tuple[Span, ...]] = []
    for span in _units(sample, fixed):
        context = sample.context_at(span.start)
        has_own_label = (
            context.label
            and context.previous in labels
            and len(sample.by_text[sample.segments[context.previous].text]) <= 2
        )
        if has_own_label or _shares_inner_label(context.inner_label, pairings):
            found.append((span,))
        groups[_build_of(sample, span)].append(span)
    labelled = {spans[0] for spans in found}
    for group in groups.values():
        for spans in _runs(sample, group, fixed):
            varying = [span for span in spans if not fixed.issuperset(range(span.start, span.end))]
            is_list = (
                len(spans) > 1
                and len(labelled.intersection(spans)) <= 1
                and len({span.box for span in spans}) == len(spans)
            )
            if is_list and varying and not spans[0].value(sample.outline).endswith(":"):
                found.append(spans)
            if not is_list or _is_a_tuple(spans, pairings, sample):
                found += ((span,) for span in varying)
    found += ((span,) for span in _meta(sample))
    return [
        spans
        for spans in dict.fromkeys(found)
        if spans[0].attribute or not all(fixed.issuperset(range(span.start, span.end)) for span in spans)
    ]


def _shares_inner_label(label: str, pairings: Sequence[Pairing]) -> bool:
    return bool(label) and any(
        text[: len(label) + 1].casefold() == label + ":" for each in pairings for text in each.page.by_text
    )


def _units(sample: Survey, fixed: set[int]) -> Iterator[Span]:
    """Each line that reads as one value, and each segment that does."""
    segments = sample.segments
    starts = [index for index, segment in enumerate(segments) if segment.gap == BREAK]
    for start, end in pairwise([*starts, len(segments)]):
        while end - start > 1 and sample.context_at(start + 1).label and start in fixed:
            start += 1
        while end - start > 1 and not has_words(segments[start].text) and segments[start + 1].gap != GLUED:
            start += 1
        worded = [index for index in range(start, end) if len(segments[index].text) > 4]
        is_framed = (
            len(set(worded) - fixed) == 1 < len(worded) <= 3 and len(sample.outline.text(start, end)) < _PROSE
        )
        if end - start > 1 and not is_framed:
            yield Span(common_box(segments[start].box, segments[end - 1].box), start, end)
        if end - start == 1 or max(len(each.text) for each in segments[start:end]) < _PROSE:
            for index in range(start, end):
                if has_words(segments[index].text):
                    yield Span(segments[index].box, index, index + 1)


def _build_of(sample: Survey, span: Span) -> Hashable:
    """The same for the items of one list."""
    box = span.box
    if (box.start, box.end) != (span.start, span.end):
        return box.path, _classes(box), span.start - box.start, span.end - span.start
    same = [each for each in box.lineage() if (each.start, each.end) == (box.start, box.end)]
    box = next((each for each in same if each.tag == "li"), box)
    cells = tuple(sample.position(each) for each in islice(box.lineage(), 4) if each.tag == "td")
    return box.path, _classes(box), cells, box.tag == "li" or (box.parent and _classes(box.parent))


def _classes(box: Box) -> tuple[str, ...]:
    if box.tag == "li":
        return ()
    return tuple(name for name in box.names if not name.startswith("#"))


def _runs(sample: Survey, group: list[Span], fixed: set[int]) -> Iterator[tuple[Span, ...]]:
    """Things that are built alike are separate lists if they stand far apart, or under other fixed headings."""
    run = [group[0]]
    for previous, span in pairwise(group):
        levels = list(span.box.lineage()).index(common_box(previous.box, span.box))
        between = fixed.intersection(range(previous.end, span.start))
        if levels > _MOST_LEVELS_APART or any(_is_heading(sample, index) for index in between):
            yield tuple(run)
            run = []
        run.append(span)
    yield tuple(run)


def _is_heading(sample: Survey, index: int) -> bool:
    return sample.is_heading(index) and len(sample.by_text[sample.segments[index].text]) <= 3


def _is_a_tuple(spans: tuple[Span, ...], pairings: Sequence[Pairing], sample: Survey) -> bool:
    """A few things that are built alike may each mean something else, as publisher and date do."""
    return len(spans) <= _MOST_IN_A_TUPLE and not spans[0].box.is_data


def _meta(sample: Survey) -> Iterator[Span]:
    for box in sample.outline.boxes:
        if (
            box.tag == "meta"
            and box.attribute("content")
            and any(key in name for name in box.names for key in _TELLING_META)
        ):
            yield Span(box, box.start, box.start, attribute="content")
