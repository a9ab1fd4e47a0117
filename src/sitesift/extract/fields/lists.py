"""Fields with many values: from where the first one stands, collect the others."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

from sitesift.extract.fields.contexts import Context, Survey
from sitesift.extract.fields.cutting import counterpart_box, cut_out, trim
from sitesift.extract.outline import BREAK, Box, Outline, Span, common_box
from sitesift.extract.shapes import has_words, likeness

# A list may come in groups on other pages. This many levels above its container are searched for them.
_MOST_WIDENING = 3
_CONNECTIVES = frozenset({"and", "y", "et", "und", "e", "og", "och", "en", "i"})


class Run:
    """Values that follow each other in one box, parted by commas, line breaks or the like."""

    def __init__(self, sample: Outline, spans: Sequence[Span]) -> None:
        first, last = spans[0], spans[-1]
        self._sample = sample
        self._whole = Span(common_box(first.box, last.box), first.start, last.end, first.lead, last.tail)
        separators = {separator(sample, *pair) for pair in pairwise(spans)}
        patterns = [
            rf"\s{re.escape(each)}\s" if has_words(each) else re.escape(each) for each in separators if each
        ]
        self._parting = re.compile("|".join(sorted(patterns, key=len, reverse=True)) or r"\s")

    def collect(self, start: Context) -> list[Span]:
        if not (cut := cut_out(self._sample, self._whole, start, open_ended=True)):
            return []
        page, span = start.survey.outline, cut.span
        text = "".join(each.gap + each.text for each in page.segments[span.start : span.end]).lstrip()
        first, last = len(span.lead), len(text) - len(span.tail)
        partings = [edge for match in self._parting.finditer(text, first, last) for edge in match.span()]
        edges = [first, *partings, last]
        parts = zip(edges[::2], edges[1::2], strict=True)
        return [page.part(span, *part) for part in parts if has_words(text[slice(*part)])]


def separator(outline: Outline, first: Span, second: Span) -> str:
    if first.end > second.start:
        text = outline.segments[second.start].text
        return text[len(text) - len(first.tail) : len(second.lead)].strip()
    between = f"{first.tail} {outline.text(first.end, second.start)} {second.lead}".strip()
    return BREAK if outline.segments[second.start].gap == BREAK and not has_words(between) else between


class Items:
    """Values that each have a box of their own, built like the others."""

    def __init__(self, sample: Survey, spans: Sequence[Span]) -> None:
        self._sample = sample
        self._boxes = boxes = item_boxes(spans)
        self._first = spans[0]
        self._example = spans[0]._replace(box=boxes[0])
        self._paths = {box.path for box in boxes}
        lineages = [list(box.lineage()) for box in boxes if box.path == boxes[0].path]
        container = reduce(common_box, boxes) if len(boxes) > 1 else boxes[0].parent or boxes[0]
        self._levels = lineages[0].index(container)
        levels = list(zip(*lineages, strict=True))[: self._levels + _MOST_WIDENING]
        self._names = [_shared_classes(level) for level in levels]
        self._positions: dict[int, int] = {}
        for depth, level in enumerate(levels[: self._levels]):
            self._try_position(depth, level)
        self._fences = self._find_fences()
        self._widen()

    def collect(self, start: Context) -> list[Span]:
        page, sample = start.survey, self._sample.outline
        if self._first.attribute:
            name, boxes = self._first.attribute, self._peers(page, start.box)
            return [Span(box, box.start, box.start, attribute=name) for box in boxes if box.attribute(name)]
        anchor = counterpart_box(sample, self._example, start)
        boxes = self._fenced(page, self._peers(page, anchor), anchor)
        return [span for box in boxes if (span := self._value_in(page, box))]

    def _value_in(self, page: Survey, box: Box) -> Span | None:
        example, sample = self._example, self._sample.outline
        start, end = box.start + example.start - example.box.start, box.end - (example.box.end - example.end)
        if start >= end:
            start, end = box.start, box.end
        cut = trim(example, example.value(sample), page.outline, Span(box, start, end))
        return cut.span if cut else None

    def _peers(self, survey: Survey, anchor: Box) -> list[Box]:
        """The boxes near the anchor that are built as the items of the example are."""
        lineage = list(anchor.lineage())
        scope = lineage[min(self._levels, len(lineage) - 1)]
        names = [wanted.intersection(box.names) for wanted, box in zip(self._names, lineage, strict=False)]
        peers = [
            box
            for path in {anchor.path, *self._paths}
            for box in survey.by_path.get(path, [])
            if scope.start <= box.start <= scope.end
            and (box.end > box.start or self._first.attribute)
            and scope in box.lineage()
            and (path != anchor.path or self._is_built_alike(survey, box, names))
        ]
        return _outermost(sorted(peers, key=lambda box: (box.start, -box.end)))

    def _is_built_alike(self, survey: Survey, box: Box, names: list[frozenset[str]]) -> bool:
        return all(
            wanted.issubset(level.names)
            and (depth not in self._positions or self._positions[depth] == survey.position(level))
            for depth, (wanted, level) in enumerate(zip(names, box.lineage(), strict=False))
        )

    def _try_position(self, depth: int, level: Sequence[Box]) -> None:
        """Keep to one place among siblings, such as a table's second cell, if that leaves out other things."""
        positions = set(map(self._sample.position, level))
        if len(positions) == 1 and len(set(level)) > 1:
            before = self._peers(self._sample, self._boxes[0])
            self._positions[depth] = positions.pop()
            if self._peers(self._sample, self._boxes[0]) == before:
                del self._positions[depth]

    def _find_fences(self) -> set[str]:
        """The texts, such as the next heading, that part the list from others built the same way."""
        first, last = self._boxes[0], self._boxes[-1]
        peers = self._peers(self._sample, first)
        previous = max((box.end for box in peers if box.end <= first.start), default=first.start)
        following = min((box.start for box in peers if box.start >= last.end), default=last.end)
        segments = self._sample.segments
        inside = segments[first.start : last.end]
        outside = [*segments[previous : first.start], *segments[last.end : following]]
        paths = {each.box.path for each in inside}
        return {each.text for each in outside if each.box.path not in paths} - {each.text for each in inside}

    def _widen(self) -> None:
        count = len(self._peers(self._sample, self._boxes[0]))
        for _ in range(_MOST_WIDENING if len(self._boxes) > 1 else 0):
            self._levels += 1
            if len(self._peers(self._sample, self._boxes[0])) > count:
                self._levels -= 1
                return

    def _fenced(self, page: Survey, peers: list[Box], anchor: Box) -> list[Box]:
        fences = [index for text in self._fences for index in page.by_text.get(text, [])]
        start = max((index for index in fences if index < anchor.start), default=-1)
        end = min((index for index in fences if index >= anchor.end), default=len(page.segments))
        return [box for box in peers if start < box.start < end] or [anchor]


def item_boxes(spans: Sequence[Span]) -> list[Box]:
    """The box of each value. Where some are wrapped (`li > a`) and some not (`li`), the one that all have."""
    chains = [{box.path: box for box in same_extent(span)} for span in spans]
    path = max(chains[0], key=lambda path: sum(path in chain for chain in chains))
    return [chain.get(path, span.box) for chain, span in zip(chains, spans, strict=True)]


def same_extent(span: Span) -> Iterator[Box]:
    """The span's box, and those around it that hold nothing more."""
    for box in span.box.lineage():
        if (box.start, box.end) != (span.box.start, span.box.end):
            return
        yield box
        if span.attribute:
            return


def _shared_classes(boxes: Sequence[Box]) -> frozenset[str]:
    shared = frozenset.intersection(*(frozenset(box.names) for box in boxes))
    return frozenset(name for name in shared if not name.startswith("#"))


def _outermost(boxes: list[Box]) -> list[Box]:
    kept: list[Box] = []
    for box in boxes:
        if not kept or box.start >= kept[-1].end:
            kept.append(box)
    return kept


def siblings_of_one(sample: Survey, example: Span, page: Survey, found: Span) -> list[Span]:
    """Where the example had one author, this page may have three: the boxes of all, or else none."""
    if (
        example.lead
        or example.tail
        or example.attribute
        or (example.start, example.end) != (example.box.start, example.box.end)
    ):
        return []
    for old, new in zip(same_extent(example), same_extent(found), strict=False):
        if (
            old.tag == new.tag
            and (old.tag in ("li", "a") or old.is_data)
            and len(_twins(sample, old)) == 1
            and len(twins := _twins(page, new)) > 1
        ):
            value = example.value(sample.outline)
            if all(likeness(value, page.outline.text_of(twin)) > 0.4 for twin in twins):
                return [Span(twin, twin.start, twin.end) for twin in twins]
    return []


def _twins(survey: Survey, box: Box) -> list[Box]:
    """The box and its like that follow it, with no more than a comma or an `and` between."""
    twins = [box]
    siblings = box.parent.children if box.parent else []
    for sibling in siblings[siblings.index(box) + 1 :]:
        if sibling.end == sibling.start:
            continue
        between = survey.outline.text(twins[-1].end, sibling.start).strip(" ,")
        if (sibling.tag, sibling.names) != (box.tag, box.names) or (
            has_words(between) and between not in _CONNECTIVES
        ):
            break
        twins.append(sibling)
    return twins
