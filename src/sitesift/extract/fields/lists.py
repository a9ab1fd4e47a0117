"""Fields with many values: in elements of their own, in one delimited text, or beside a lone example."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import islice, pairwise, takewhile
from typing import NamedTuple, Self

from sitesift import lexicon
from sitesift.document.tree import BREAK, SPACE, Node, PageTree, ValueSpan, common_ancestor
from sitesift.extract.fields.extents import counterpart_node, span_at, trim
from sitesift.extract.fields.page_index import Context, PageIndex
from sitesift.extract.shapes import has_words, likeness
from sitesift.extract.weights import MatchWeights

# A list may come in groups on other pages. This many levels above its container are searched for them.
_MAX_WIDENING = 3
_MAX_SEPARATOR_LENGTH = 6  # Such as ", and".
_SEPARATOR_PATTERNS = {BREAK: BREAK, SPACE: r"\s", ",": r"(?<!\d),|,(?!\d)"}  # Not the comma in 1,5.


class ElementList:
    """A list whose items are elements. It learns from an example which like nodes belong to it."""

    def __init__(self, sample: PageIndex, spans: Sequence[ValueSpan]) -> None:
        self._sample = sample
        self._nodes = nodes = _item_nodes(spans)
        self._first = spans[0]._replace(node=nodes[0])
        self._typical = _most_typical(spans)
        self._extras = {child.kind for outside in map(_outside, spans, nodes) for child in outside}
        self._paths = {node.path for node in nodes}

        container = reduce(common_ancestor, nodes)
        self._levels = sum(step.depth > container.depth for step in nodes[0].steps())
        self._own_names = _shared([node.names for node in nodes])
        self._names = _shared([_names_around(node, self._levels + _MAX_WIDENING) for node in nodes])
        levels = list(zip(*(node.steps() for node in nodes), strict=False))[: self._levels + _MAX_WIDENING]
        self._uniform = [len({step.classes for step in steps}) == 1 for steps in levels]
        self._positions: dict[int, int] = {}
        for level, steps in enumerate(levels[: self._levels]):
            self._try_position(level, steps)
        self._boundaries = self._find_boundaries()
        self._widen()

    def collect(self, start: Context) -> list[ValueSpan]:
        page = start.page
        if name := self._first.attribute:
            nodes = self._within_boundaries(page, start.node)
            return [ValueSpan.of(node, name) for node in nodes if node.attribute(name)]
        anchor = counterpart_node(self._sample.tree, self._first, start)
        spans = (self._value_in(page, node) for node in self._within_boundaries(page, anchor))
        return list(filter(None, spans))

    def _value_in(self, page: PageIndex, node: Node) -> ValueSpan | None:
        """The item's text, without the number, tick box or note that the example left out."""
        start, end = node.start, node.end
        extras = [child for child in node.children if child.kind in self._extras]
        for child in extras:
            start = child.end if child.start == start and child.end < end else start
        for child in reversed(extras):
            end = child.start if child.end == end and child.start > start else end
        example = self._typical
        trimmed = trim(example, example.value(self._sample.tree), page.tree, ValueSpan(node, start, end))
        return trimmed.span if trimmed else None

    def _peers(self, page: PageIndex, anchor: Node) -> list[Node]:
        """The nodes near the anchor that are built as the items of the example are."""
        *_, scope = islice(anchor.steps(), self._levels + 1)
        route, reach = _route(anchor, scope), self._levels + _MAX_WIDENING
        own_names = self._own_names.intersection(anchor.names)
        names = self._names.intersection(_names_around(anchor, reach))
        is_renamed = bool(self._names) and not names
        paths = sorted({*self._paths, *page.tree.paths_like(anchor)})
        nodes = (node for path in paths if path.startswith(scope.path) for node in page.tree.at(path))
        near = (node for node in nodes if scope.start <= node.start <= scope.end)
        peers: list[Node] = []
        for node in sorted(near, key=lambda node: (node.start, node.depth)):
            if (
                (node.has_text or self._first.attribute)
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
        """Whether the node and the anchor differ in classes at a level where the example's items agreed."""
        levels = zip(self._uniform, node.steps(), anchor.steps(), strict=False)
        return any(is_uniform and one.classes != other.classes for is_uniform, one, other in levels)

    def _is_in_position(self, page: PageIndex, node: Node) -> bool:
        steps = enumerate(islice(node.steps(), self._levels if self._positions else 0))
        return all(self._positions.get(level) in (None, page.position(step)) for level, step in steps)

    def _try_position(self, level: int, steps: Sequence[Node]) -> None:
        """Require a position among siblings, such as the second cell, if that excludes some peers."""
        positions = set(map(self._sample.position, steps))
        if len(positions) == 1 and len(set(steps)) > 1:
            before = self._sample_peers()
            self._positions[level] = positions.pop()
            if self._sample_peers() == before:
                del self._positions[level]

    def _find_boundaries(self) -> set[str]:
        """The texts, such as the next heading, that part the list from others built the same way."""
        first, last, peers = self._nodes[0], self._nodes[-1], self._sample_peers()
        previous = max((node.end for node in peers if node.start < first.start), default=first.start)
        following = min((node.start for node in peers if node.start > last.start), default=last.end)
        text_runs = self._sample.text_runs
        inside = text_runs[first.start : last.end]
        outside = [*text_runs[previous : first.start], *text_runs[last.end : following]]
        paths = {each.node.path for each in inside}
        return {each.text for each in outside if each.node.path not in paths} - {each.text for each in inside}

    def _widen(self) -> None:
        """Search from as high an ancestor as adds no items on the sample."""
        count = len(self._sample_peers())
        for _ in range(_MAX_WIDENING):
            self._levels += 1
            if len(self._sample_peers()) > count:
                self._levels -= 1
                return

    def _sample_peers(self) -> list[Node]:
        return self._peers(self._sample, self._nodes[0])

    def _within_boundaries(self, page: PageIndex, anchor: Node) -> list[Node]:
        boundaries = [index for text in self._boundaries for index in page.by_text.get(text, [])]
        start = max((index for index in boundaries if index < anchor.start), default=-1)
        end = min((index for index in boundaries if index > anchor.start), default=len(page.text_runs) + 1)
        return [node for node in self._peers(page, anchor) if start < node.start < end]


def _item_nodes(spans: Sequence[ValueSpan]) -> list[Node]:
    """The node of each value. Where only some are wrapped, as in `li > a`, the one that most have."""
    if spans[0].attribute:
        return [span.node for span in spans]
    ((path, _),) = Counter(node.path for span in spans for node in span.node.with_same_text()).most_common(1)
    nodes = [next((node for node in span.node.lineage() if node.path == path), span.node) for span in spans]
    return nodes if len(set(nodes)) == len(nodes) else [span.node for span in spans]


def _most_typical(spans: Sequence[ValueSpan]) -> ValueSpan:
    """The span with the median amount of text around it: a comma may follow all but the last."""
    return sorted(spans, key=lambda span: len(span.lead + span.tail))[len(spans) // 2]


def _outside(span: ValueSpan, node: Node) -> list[Node]:
    return [child for child in node.children if child.end <= span.start or child.start >= span.end]


def _route(node: Node, scope: Node) -> list[str]:
    return [step.tag for step in takewhile(lambda step: len(step.path) > len(scope.path), node.steps())]


def _names_around(node: Node, levels: int) -> list[str]:
    *_, top = islice(node.steps(), levels + 1)
    return [name for each in islice(node.lineage(), node.depth - top.depth) for name in each.names]


def _shared(names: Sequence[Sequence[str]]) -> frozenset[str]:
    return frozenset(name for name in set(names[0]).intersection(*names) if name[0] != "#")


class DelimitedList(NamedTuple):
    """A list within one element, whose items are separated by commas, line breaks or the like."""

    sample: PageTree
    whole: ValueSpan  # From the example's first value to its last.
    delimiter: re.Pattern[str]

    @classmethod
    def of(cls, sample: PageTree, spans: Sequence[ValueSpan]) -> Self | None:
        """None unless short separators stand between the values, as they do not where prose mentions them."""
        separators = sorted({_separator(sample, *pair) for pair in pairwise(spans)}, key=len, reverse=True)
        if SPACE in separators and any(SPACE in span.value(sample) for span in spans):
            return None
        if not all(0 < len(each) <= _MAX_SEPARATOR_LENGTH for each in separators):
            return None
        first, last = spans[0], spans[-1]
        whole = first._replace(node=common_ancestor(first.node, last.node), end=last.end, tail=last.tail)
        return cls(sample, whole, re.compile("|".join(map(_pattern, separators))))

    def collect(self, start: Context, *, shown_only: bool) -> tuple[tuple[str, ...], tuple[ValueSpan, ...]]:
        """The values, and the one span that holds them all."""
        if not (trimmed := span_at(self.sample, self.whole, start, open_ended=True)):
            return (), ()
        page, span = start.page.tree, trimmed.span
        if shown_only and not page.is_shown(span.start, span.end):
            page, span = page.without_hidden, span.shown(page)
        with_breaks = "".join(each.gap + each.text for each in page.text_runs_of(span)).lstrip()
        text = with_breaks or span.uncut(page)
        parts = self.delimiter.split(text[len(span.lead) : len(text) - len(span.tail)])
        return tuple(" ".join(part.split()) for part in parts if has_words(part)), (trimmed.span,)


def share_a_node(spans: Sequence[ValueSpan]) -> bool:
    return len({span.node for span in spans}) < len(spans)


def _separator(tree: PageTree, first: ValueSpan, second: ValueSpan) -> str:
    if first.attribute or first.end > second.start:
        text = second.uncut(tree) if first.attribute else tree.text_runs[second.start].text
        between = text[len(text) - len(first.tail) : len(second.lead) + 1].removesuffix(second.value(tree)[0])
        return between.strip() or between
    between = f"{first.tail} {tree.text(first.end, second.start)} {second.lead}".strip()
    return between or tree.text_runs[second.start].gap


def _pattern(separator: str) -> str:
    if separator in _SEPARATOR_PATTERNS:
        return _SEPARATOR_PATTERNS[separator]
    spaced = r"\s" if has_words(separator) or separator == "-" else ""
    return f"{spaced if separator[0] != ',' else ''}{re.escape(separator)}{spaced}"


def with_siblings(sample: PageTree, example: ValueSpan, page: PageTree, found: ValueSpan) -> list[ValueSpan]:
    """The span that was found and its like siblings: the example had one author, a page may have three."""
    if example != ValueSpan.of(example.node):
        return [found]
    value = example.value(sample)
    for old, new in zip(example.node.with_same_text(), found.node.with_same_text(), strict=False):
        if old.tag != new.tag or len(_row(sample, old)) > 1:
            break
        spans = [ValueSpan.of(node) for node in _row(page, new)]
        if len(spans) > 1 and all(
            likeness(value, span.value(page)) > MatchWeights.min_sibling_likeness for span in spans
        ):
            return spans
    return [found]


def _row(tree: PageTree, node: Node) -> list[Node]:
    siblings = [each for each in node.siblings if each.has_text]
    at = siblings.index(node)
    before = list(_next_in_row(tree, node, reversed(siblings[:at])))
    return [*reversed(before), node, *_next_in_row(tree, node, siblings[at + 1 :])]


def _next_in_row(tree: PageTree, node: Node, siblings: Iterable[Node]) -> Iterator[Node]:
    """Siblings that are built alike, with no more than a comma or an `and` between them."""
    for sibling in siblings:
        if (sibling.tag, sibling.names) != (node.tag, node.names):
            if has_words(tree.text_of(sibling)):
                return
            continue
        first, second = sorted((node, sibling), key=lambda each: each.start)
        between = tree.text(first.end, second.start)
        if has_words(between) and between.strip(" ,") not in lexicon.words("list.conjunction"):
            return
        is_inline = tree.text_runs[second.start].gap != BREAK
        if not (node.tag in ("li", "a", "dd") or node.is_data or (between and is_inline)):
            return
        yield (node := sibling)
