"""Many values that each have a node of their own, built like the others."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import islice, takewhile

from sitesift.document.tree import Node, ValueSpan, common_ancestor
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.cutting import counterpart_node, trim
from sitesift.extract.fields.surveys import PageIndex

# A list may come in groups on other pages. This many levels above its container are searched for them.
_MAX_WIDENING = 3


class Items:
    """Learns from an example list which nodes are its items, and which only look so."""

    def __init__(self, sample: PageIndex, spans: Sequence[ValueSpan]) -> None:
        self._sample = sample
        self._nodes = nodes = _item_nodes(spans)
        self._first = spans[0]._replace(node=nodes[0])
        self._typical = _most_typical(spans)
        self._trimmings = {
            child.build for span, node in zip(spans, nodes, strict=True) for child in _outside(span, node)
        }
        self._paths = {node.path for node in nodes}

        container = reduce(common_ancestor, nodes)
        self._levels = sum(step.depth > container.depth for step in nodes[0].steps())
        self._own_names = _shared([node.names for node in nodes])
        self._names = _shared([_names_around(node, self._levels + _MAX_WIDENING) for node in nodes])
        levels = islice(zip(*(node.steps() for node in nodes), strict=False), self._levels + _MAX_WIDENING)
        self._uniform = [len({step.classes for step in steps}) == 1 for steps in levels]
        self._positions: dict[int, int] = {}
        for level, steps in enumerate(
            islice(zip(*(node.steps() for node in nodes), strict=False), self._levels)
        ):
            self._try_position(level, steps)
        self._fences = self._find_fences()
        self._widen()

    def collect(self, start: Context) -> list[ValueSpan]:
        page = start.page
        if name := self._first.attribute:
            nodes = self._fenced(page, start.node)
            return [
                ValueSpan(node, node.start, node.start, attribute=name)
                for node in nodes
                if node.attribute(name)
            ]
        anchor = counterpart_node(self._sample.tree, self._first, start)
        return [span for node in self._fenced(page, anchor) if (span := self._value_in(page, node))]

    def _value_in(self, page: PageIndex, node: Node) -> ValueSpan | None:
        """The item's text, without the number, tick node or note that the example left out."""
        start, end = node.start, node.end
        trimmings = [child for child in node.children if child.build in self._trimmings]
        for child in trimmings:
            start = child.end if child.start == start and child.end < end else start
        for child in reversed(trimmings):
            end = child.start if child.end == end and child.start > start else end
        example = self._typical
        cut = trim(example, example.value(self._sample.tree), page.tree, ValueSpan(node, start, end))
        return cut.span if cut else None

    def _peers(self, page: PageIndex, anchor: Node) -> list[Node]:
        """The nodes near the anchor that are built as the items of the example are."""
        *_, scope = islice(anchor.steps(), self._levels + 1)
        route, reach = _route(anchor, scope), self._levels + _MAX_WIDENING
        own_names = self._own_names.intersection(anchor.names)
        names = self._names.intersection(_names_around(anchor, reach))
        is_renamed = bool(self._names) and not names
        paths = sorted({*self._paths, *page.tree.paths_like(anchor)})
        near = [
            node
            for path in paths
            if path.startswith(scope.path)
            for node in page.tree.at(path)
            if scope.start <= node.start <= scope.end
        ]
        peers: list[Node] = []
        for node in sorted(near, key=lambda node: (node.start, node.depth)):
            if (
                (node.end > node.start or self._first.attribute)
                and not (peers and node.start < peers[-1].end)
                and own_names.issubset(node.names)
                and (node.path in (*self._paths, anchor.path) or _route(node, scope) == route)
                and scope in node.lineage()
                and names.issubset(_names_around(node, reach + 1))
                and self._is_in_position(page, node)
                and not (is_renamed and self._classes_differ(node, anchor))
            ):
                peers.append(node)
        return peers

    def _classes_differ(self, node: Node, anchor: Node) -> bool:
        """With all classes renamed, the items must still share theirs wherever the example's did."""
        levels = zip(self._uniform, node.steps(), anchor.steps(), strict=False)
        return any(is_uniform and one.classes != other.classes for is_uniform, one, other in levels)

    def _is_in_position(self, page: PageIndex, node: Node) -> bool:
        steps = enumerate(islice(node.steps(), self._levels if self._positions else 0))
        return all(self._positions.get(level) in (None, page.position(step)) for level, step in steps)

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
        first, last, peers = self._nodes[0], self._nodes[-1], self._sample_peers()
        previous = max((node.end for node in peers if node.start < first.start), default=first.start)
        following = min((node.start for node in peers if node.start > last.start), default=last.end)
        segments = self._sample.segments
        inside = segments[first.start : last.end]
        outside = [*segments[previous : first.start], *segments[last.end : following]]
        paths = {each.node.path for each in inside}
        return {each.text for each in outside if each.node.path not in paths} - {each.text for each in inside}

    def _widen(self) -> None:
        count = len(self._sample_peers())
        for _ in range(_MAX_WIDENING):
            self._levels += 1
            if len(self._sample_peers()) > count:
                self._levels -= 1
                return

    def _sample_peers(self) -> list[Node]:
        return self._peers(self._sample, self._nodes[0])

    def _fenced(self, page: PageIndex, anchor: Node) -> list[Node]:
        fences = [index for text in self._fences for index in page.by_text.get(text, [])]
        start = max((index for index in fences if index < anchor.start), default=-1)
        end = min((index for index in fences if index > anchor.start), default=len(page.segments) + 1)
        return [node for node in self._peers(page, anchor) if start < node.start < end]


def _item_nodes(spans: Sequence[ValueSpan]) -> list[Node]:
    """The node of each value. Where only some are wrapped, as in `li > a`, the one that most have."""
    if spans[0].attribute:
        return [span.node for span in spans]
    ((path, _),) = Counter(node.path for span in spans for node in span.node.with_same_text()).most_common(1)
    nodes = [next((node for node in span.node.lineage() if node.path == path), span.node) for span in spans]
    return nodes if len(set(nodes)) == len(nodes) else [span.node for span in spans]


def _most_typical(spans: Sequence[ValueSpan]) -> ValueSpan:
    """The one with the usual amount of words around it: a comma may follow all but the last."""
    return sorted(spans, key=lambda span: len(span.lead + span.tail))[len(spans) // 2]


def _outside(span: ValueSpan, node: Node) -> list[Node]:
    return [child for child in node.children if child.end <= span.start or child.start >= span.end]


def _route(node: Node, scope: Node) -> list[str]:
    return [step.tag for step in takewhile(lambda step: len(step.path) > len(scope.path), node.steps())]


def _names_around(node: Node, levels: int) -> list[str]:
    *_, top = islice(node.steps(), levels + 1)
    return [name for each in islice(node.lineage(), node.depth - top.depth) for name in each.names]


def _shared(names: Sequence[Sequence[str]]) -> frozenset[str]:
    return frozenset(
        name for name in frozenset.intersection(*map(frozenset, names)) if not name.startswith("#")
    )
