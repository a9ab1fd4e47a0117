"""Many values that each have a box of their own, built like the others."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import islice, takewhile

from sitesift.document.tree import Node, ValueSpan, common_ancestor
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.cutting import counterpart_box, trim
from sitesift.extract.fields.surveys import PageIndex

# A list may come in groups on other pages. This many levels above its container are searched for them.
_MAX_WIDENING = 3


class Items:
    """Learns from an example list which boxes are its items, and which only look so."""

    def __init__(self, sample: PageIndex, spans: Sequence[ValueSpan]) -> None:
        self._sample = sample
        self._boxes = boxes = _item_boxes(spans)
        self._first = spans[0]._replace(box=boxes[0])
        self._typical = _most_typical(spans)
        self._trimmings = {
            _build(child) for span, box in zip(spans, boxes, strict=True) for child in _outside(span, box)
        }
        self._paths = {box.path for box in boxes}

        container = reduce(common_ancestor, boxes)
        self._levels = sum(step.depth > container.depth for step in boxes[0].steps())
        self._own_names = _shared([box.names for box in boxes])
        self._names = _shared([_names_around(box, self._levels + _MAX_WIDENING) for box in boxes])
        levels = islice(zip(*(box.steps() for box in boxes), strict=False), self._levels + _MAX_WIDENING)
        self._uniform = [len({step.classes for step in steps}) == 1 for steps in levels]
        self._positions: dict[int, int] = {}
        for level, steps in enumerate(
            islice(zip(*(box.steps() for box in boxes), strict=False), self._levels)
        ):
            self._try_position(level, steps)
        self._fences = self._find_fences()
        self._widen()

    def collect(self, start: Context) -> list[ValueSpan]:
        page = start.survey
        if name := self._first.attribute:
            boxes = self._fenced(page, start.box)
            return [
                ValueSpan(box, box.start, box.start, attribute=name) for box in boxes if box.attribute(name)
            ]
        anchor = counterpart_box(self._sample.outline, self._first, start)
        return [span for box in self._fenced(page, anchor) if (span := self._value_in(page, box))]

    def _value_in(self, page: PageIndex, box: Node) -> ValueSpan | None:
        """The item's text, without the number, tick box or note that the example left out."""
        start, end = box.start, box.end
        trimmings = [child for child in box.children if _build(child) in self._trimmings]
        for child in trimmings:
            start = child.end if child.start == start and child.end < end else start
        for child in reversed(trimmings):
            end = child.start if child.end == end and child.start > start else end
        example = self._typical
        cut = trim(example, example.value(self._sample.outline), page.outline, ValueSpan(box, start, end))
        return cut.span if cut else None

    def _peers(self, survey: PageIndex, anchor: Node) -> list[Node]:
        """The boxes near the anchor that are built as the items of the example are."""
        *_, scope = islice(anchor.steps(), self._levels + 1)
        route, reach = _route(anchor, scope), self._levels + _MAX_WIDENING
        own_names = self._own_names.intersection(anchor.names)
        names = self._names.intersection(_names_around(anchor, reach))
        is_renamed = bool(self._names) and not names
        paths = sorted({*self._paths, *survey.outline.paths_like(anchor)})
        near = [
            box
            for path in paths
            if path.startswith(scope.path)
            for box in survey.outline.at(path)
            if scope.start <= box.start <= scope.end
        ]
        peers: list[Node] = []
        for box in sorted(near, key=lambda box: (box.start, box.depth)):
            if (
                (box.end > box.start or self._first.attribute)
                and not (peers and box.start < peers[-1].end)
                and own_names.issubset(box.names)
                and (box.path in (*self._paths, anchor.path) or _route(box, scope) == route)
                and scope in box.lineage()
                and names.issubset(_names_around(box, reach + 1))
                and self._is_in_position(survey, box)
                and not (is_renamed and self._classes_differ(box, anchor))
            ):
                peers.append(box)
        return peers

    def _classes_differ(self, box: Node, anchor: Node) -> bool:
        """With all classes renamed, the items must still share theirs wherever the example's did."""
        levels = zip(self._uniform, box.steps(), anchor.steps(), strict=False)
        return any(is_uniform and one.classes != other.classes for is_uniform, one, other in levels)

    def _is_in_position(self, survey: PageIndex, box: Node) -> bool:
        steps = enumerate(islice(box.steps(), self._levels if self._positions else 0))
        return all(self._positions.get(level) in (None, survey.position(step)) for level, step in steps)

    def _try_position(self, level: int, steps: Sequence[Node]) -> None:
        """Keep to one place among siblings, such as the second cell, if that leaves out other things."""
        positions = set(map(self._sample.position, steps))
        if len(positions) == 1 and len(set(steps)) > 1:
            before = self._sample_peers()
            self._positions[level] = positions.pop()
            if self._sample_peers() == before:
                del self._positions[level]

    def _find_fences(self) -> set[str]:
        """The texts, such as the next heading, that part the list from others built the same way."""
        first, last, peers = self._boxes[0], self._boxes[-1], self._sample_peers()
        previous = max((box.end for box in peers if box.start < first.start), default=first.start)
        following = min((box.start for box in peers if box.start > last.start), default=last.end)
        segments = self._sample.segments
        inside = segments[first.start : last.end]
        outside = [*segments[previous : first.start], *segments[last.end : following]]
        paths = {each.box.path for each in inside}
        return {each.text for each in outside if each.box.path not in paths} - {each.text for each in inside}

    def _widen(self) -> None:
        count = len(self._sample_peers())
        for _ in range(_MAX_WIDENING):
            self._levels += 1
            if len(self._sample_peers()) > count:
                self._levels -= 1
                return

    def _sample_peers(self) -> list[Node]:
        return self._peers(self._sample, self._boxes[0])

    def _fenced(self, page: PageIndex, anchor: Node) -> list[Node]:
        fences = [index for text in self._fences for index in page.by_text.get(text, [])]
        start = max((index for index in fences if index < anchor.start), default=-1)
        end = min((index for index in fences if index > anchor.start), default=len(page.segments) + 1)
        return [box for box in self._peers(page, anchor) if start < box.start < end]


def _item_boxes(spans: Sequence[ValueSpan]) -> list[Node]:
    """The box of each value. Where only some are wrapped, as in `li > a`, the one that most have."""
    if spans[0].attribute:
        return [span.box for span in spans]
    ((path, _),) = Counter(box.path for span in spans for box in span.box.with_same_text()).most_common(1)
    boxes = [next((box for box in span.box.lineage() if box.path == path), span.box) for span in spans]
    return boxes if len(set(boxes)) == len(boxes) else [span.box for span in spans]


def _most_typical(spans: Sequence[ValueSpan]) -> ValueSpan:
    """The one with the usual amount of words around it: a comma may follow all but the last."""
    return sorted(spans, key=lambda span: len(span.lead + span.tail))[len(spans) // 2]


def _outside(span: ValueSpan, box: Node) -> list[Node]:
    return [child for child in box.children if child.end <= span.start or child.start >= span.end]


def _build(box: Node) -> tuple[str, ...]:
    return box.tag, *box.classes


def _route(box: Node, scope: Node) -> list[str]:
    return [step.tag for step in takewhile(lambda step: len(step.path) > len(scope.path), box.steps())]


def _names_around(box: Node, levels: int) -> list[str]:
    *_, top = islice(box.steps(), levels + 1)
    return [name for each in islice(box.lineage(), box.depth - top.depth) for name in each.names]


def _shared(names: Sequence[Sequence[str]]) -> frozenset[str]:
    return frozenset(
        name for name in frozenset.intersection(*map(frozenset, names)) if not name.startswith("#")
    )
