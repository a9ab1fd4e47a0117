"""A page's tree with the look-ups that matching needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import cached_property
from itertools import islice

from sitesift.document.tree import Node, PageTree, ValueSpan
from sitesift.extract.fields.contexts import Context, inner_label_of
from sitesift.extract.shapes import has_words

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_MAX_CELLS = 12


class PageIndex:
    """Each look-up is made when first asked for."""

    def __init__(self, tree: PageTree) -> None:
        self.tree = tree
        self.segments = tree.segments
        self._contexts: dict[tuple[Node, int], Context] = {}
        self._positions: dict[Node, int] = {}

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, segment in enumerate(self.segments):
            found[segment.text].append(index)
        return dict(found)

    @cached_property
    def inner_labels(self) -> Counter[str]:
        return Counter(inner_label_of(segment.text) for segment in self.segments)

    @cached_property
    def paths_without_divs(self) -> set[str]:
        return {path.replace("/div", "") for path in self.tree.paths}

    @cached_property
    def main_heading(self) -> int | None:
        return next(
            (node.start for node in self.tree.nodes if node.tag == "h1" and node.end > node.start), None
        )

    @cached_property
    def title(self) -> str:
        return " ".join(map(self.tree.text_of, self.tree.at("/html/head/title")))

    def name_of(self, record: Node) -> str:
        """The first of its texts that has letters and is nowhere else in its table or array."""
        around = record.parent or record
        for segment in self.segments[record.start : record.end][:_MAX_CELLS]:
            is_word = any(map(str.isalpha, segment.text))
            if (
                is_word
                and sum(around.start <= index < around.end for index in self.by_text[segment.text][:9]) == 1
            ):
                return segment.text
        return ""

    def is_heading(self, index: int) -> bool:
        return any(node.tag in _HEADINGS for node in islice(self.segments[index].node.lineage(), 3))

    def resemblance(self, other: "PageIndex") -> float:
        """The share of their paths and texts that two pages have in common."""
        return (
            _share_in_common(self.tree.paths, other.tree.paths)
            + _share_in_common(self.by_text.keys(), other.by_text.keys())
        ) / 2

    def context(self, node: Node, index: int) -> Context:
        if (node, index) not in self._contexts:
            self._contexts[node, index] = Context(self, node, index)
        return self._contexts[node, index]

    def context_at(self, index: int) -> Context:
        return self.context(self.segments[index].node, index)

    def start_of(self, span: ValueSpan) -> Context:
        return self.context(span.node, span.start) if span.attribute else self.context_at(span.start)

    def position(self, node: Node) -> int:
        """How many siblings with its tag come before it. A wrapper stands for the node that it wraps."""
        while node.parent and node.parent.is_wrapper:
            node = node.parent
        if node not in self._positions:
            seen: dict[str, int] = {}
            for sibling in node.parent.children if node.parent else [node]:
                inner = sibling
                while inner.is_wrapper:
                    inner = inner.children[0]
                self._positions[sibling] = seen[inner.tag] = seen.get(inner.tag, -1) + 1
        return self._positions[node]

    def worded(self, index: int, step: int, most: int) -> Iterator[int]:
        """The segments before `index` (step -1) or after it (step 1), without those of mere punctuation."""
        indices = range(index + step, -1 if step < 0 else len(self.segments), step)
        return islice((each for each in indices[: most + 3] if has_words(self.segments[each].text)), most)


def _share_in_common(first: Set[str], second: Set[str]) -> float:
    common = len(first & second)
    return common / max(len(first) + len(second) - common, 1)
