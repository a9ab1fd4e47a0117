"""A page tree with the look-ups that matching needs, and the context of each place on it."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import count, islice, takewhile

from propcache import cached_property

from sitesift.document.html.visibility import looks_struck
from sitesift.document.html.vocabulary import HEADINGS, INLINE
from sitesift.document.tree import Node, PageTree, ValueSpan, grouped
from sitesift.extract.shapes import has_digits, has_letters, has_words, shape_of
from sitesift.extract.weights import MatchWeights
from sitesift.scoring import jaccard

_SUBHEADINGS = HEADINGS - {"h1"}
_MAX_CELLS = 12
_SHAPE_LENGTH = 20  # The characters of a text run that give it its shape.
_MAX_ALIKE_COUNTED = 10
_MAX_LABEL_LENGTH = 40
_INNER_LABEL = re.compile(rf"([^:：]{{1,{_MAX_LABEL_LENGTH}}})(?::\s|：)")
_LABEL_TAGS = frozenset({"th", "dt", "label"})
_TITLE_TAGS = frozenset({"h1", "h2", "title"})
_MAX_NAMED_LEVELS = 5
_MAX_POSITIONS, _MAX_OFFSET = 5, 20
_MAX_REPEATS_COUNTED = 9
_MAX_SIGNS_SKIPPED = 3


class PageIndex:
    """A page tree with look-ups by text, label and position. Each is made on first use."""

    def __init__(self, tree: PageTree) -> None:
        self.tree = tree
        self.text_runs = tree.text_runs
        self._contexts: dict[tuple[Node, int], Context] = {}
        self._markups: dict[int, tuple[Hashable, ...]] = {}
        self._positions: dict[Node, int] = {}

    @cached_property
    def texts(self) -> list[str]:
        return [text_run.text for text_run in self.text_runs]

    @cached_property
    def text_set(self) -> set[str]:
        """Far quicker to make than `by_text`, which many readings never need."""
        return set(self.texts)

    @cached_property
    def by_text(self) -> dict[str, list[int]]:
        return grouped(zip(self.texts, count()))

    @cached_property
    def inner_labels(self) -> Counter[str]:
        return Counter(inner_label_of(text_run.text) for text_run in self.text_runs)

    @cached_property
    def paths_without_divs(self) -> set[str]:
        return {path.replace("/div", "") for path in self.tree.paths}

    @cached_property
    def main_heading(self) -> int | None:
        return next((node.start for node in self.tree.nodes if node.tag == "h1" and node.has_text), None)

    @cached_property
    def title(self) -> str:
        return " ".join(map(self.tree.text_of, self.tree.at("/html/head/title")))

    def name_of(self, record: Node) -> str:
        """What identifies a record: its first text that has letters and is unique in its table or array."""
        around = record.parent or record
        for text_run in self.tree.text_runs_of(record)[:_MAX_CELLS]:
            repeats = sum(
                around.start <= index < around.end
                for index in self.by_text[text_run.text][:_MAX_REPEATS_COUNTED]
            )
            if has_letters(text_run.text) and repeats == 1:
                return text_run.text
        return ""

    def distance(self, first: int, second: int) -> int:
        """How many text runs lie between two. Of a long menu or table, only the first few count."""
        return abs(self._distances[second] - self._distances[first])

    @cached_property
    def _distances(self) -> list[int]:
        seen: Counter[str] = Counter()
        distances = [0]
        for text_run in self.text_runs:
            seen[text_run.node.path] += 1
            distances.append(distances[-1] + (seen[text_run.node.path] <= _MAX_ALIKE_COUNTED))
        return distances

    def markup(self, index: int) -> tuple[Hashable, ...]:
        """Four tokens that describe a text run. The more alike two text runs are, the more of them match."""
        if index not in self._markups:
            text_run = self.text_runs[index]
            node, shape = text_run.node, shape_of(text_run.text[:_SHAPE_LENGTH])
            self._markups[index] = (node.tag,), node.path, (node.tag, node.names), (shape, None)
        return self._markups[index]

    def is_heading(self, index: int) -> bool:
        return any(
            node.tag in _SUBHEADINGS
            for node in islice(self.text_runs[index].node.lineage(), MatchWeights.near_levels)
        )

    def resemblance(self, other: "PageIndex") -> float:
        """The share of their paths and texts that two pages have in common."""
        paths = jaccard(self.tree.paths, other.tree.paths)
        return (paths + jaccard(self.text_set, other.text_set)) / 2

    def context(self, node: Node, index: int) -> "Context":
        return self._contexts.get((node, index)) or self._contexts.setdefault(
            (node, index), Context(self, node, index)
        )

    def context_at(self, index: int) -> "Context":
        return self.context(self.text_runs[index].node, index)

    def start_of(self, span: ValueSpan) -> "Context":
        return self.context(span.node, span.start) if span.attribute else self.context_at(span.start)

    def position(self, node: Node) -> int:
        """How many siblings with its tag come before the node. A wrapper `div` counts as what it wraps."""
        while node.parent and node.parent.is_redundant_div:
            node = node.parent
        if node not in self._positions:
            seen: dict[str, int] = {}
            for sibling in node.siblings:
                inner = sibling
                while inner.tag == "div" and inner.is_redundant_div:
                    inner = inner.children[0]
                self._positions[sibling] = seen[inner.tag] = seen.get(inner.tag, -1) + 1
        return self._positions[node]

    def word_text_runs(self, index: int, step: int, limit: int) -> list[int]:
        """The text runs before `index` (step -1) or after it (step 1), without those of mere punctuation."""
        text_runs, found = self.text_runs, []
        for near in range(index + step, -1 if step < 0 else len(text_runs), step)[
            : limit + _MAX_SIGNS_SKIPPED
        ]:
            if (text := text_runs[near].text)[0].isalnum() or has_words(text):
                found.append(near)
                if len(found) == limit:
                    break
        return found

    def neighbours(self, index: int) -> Iterator["Context"]:
        """The nearest places with words before and after a text run."""
        return (self.context_at(near) for step in (-1, 1) for near in self.word_text_runs(index, step, 1))


class Context:
    """A place where a value may start: a text run in its node, or a node with an attribute."""

    def __init__(self, page: PageIndex, node: Node, index: int) -> None:
        self.page = page
        self.node = node
        self.index = index
        self.text = page.text_runs[index].text if index < node.end else ""

    @cached_property
    def tags(self) -> list[str]:
        return self.node.path.split("/")

    @cached_property
    def block_tag(self) -> str:
        return next(tag for tag in reversed(self.tags) if tag not in INLINE)

    @cached_property
    def route(self) -> list[str]:
        return [node.tag for node in self.node.steps()]

    @cached_property
    def names(self) -> dict[str, float]:
        """The names of the node and of those around it, each with a weight for how near it is."""
        names: dict[str, float] = {}
        named = (node for node in self.node.lineage() if node.names and node.tag not in ("body", "html"))
        for level, node in enumerate(islice(named, _MAX_NAMED_LEVELS)):
            for name in node.names:
                names.setdefault(
                    name, MatchWeights.name_decay**level / len(node.names) ** MatchWeights.name_sharing
                )
        return names

    @cached_property
    def positions(self) -> list[int]:
        """Where the text run stands in its node, that node in its parent, and so on."""
        nodes = islice(self.node.steps(), _MAX_POSITIONS)
        return [min(self.index - self.node.start, _MAX_OFFSET), *map(self.page.position, nodes)]

    @cached_property
    def looks_struck(self) -> bool:
        """Whether its tags or classes say that it is struck out, as the old price is in a sale."""
        return any(
            looks_struck(node.tag, " ".join(node.names))
            for node in islice(self.node.lineage(), MatchWeights.near_levels)
        )

    @cached_property
    def struck(self) -> bool:
        return self.looks_struck or (bool(self.text) and self.page.tree.is_struck(self.index))

    @cached_property
    def inner_label(self) -> str:
        return inner_label_of(self.text)

    @cached_property
    def previous(self) -> int | None:
        return next(iter(self.page.word_text_runs(self.index, -1, 1)), None)

    @cached_property
    def words_before(self) -> str:
        return "" if self.previous is None else plain_label(self.page.text_runs[self.previous].text)

    @cached_property
    def record(self) -> Node | None:
        """The row of a wide table, or the entry of a JSON or XML array, of which this is a cell."""
        around = islice(self.node.lineage(), 1, 4)
        if self.node.is_script_data or self.page.tree.root.children[0].is_data:
            found = (node for node in around if node.size > 1)
        else:
            found = (node for node in around if node.tag == "tr" and len(node.children) > 2)
        record = next(found, None)
        return record if record and len(self.page.tree.at(record.path)) > 1 else None

    @cached_property
    def record_name(self) -> str:
        """The name of that record. Empty if this cell is the name."""
        name = self.page.name_of(self.record) if self.record else ""
        return "" if name == self.text else name

    @cached_property
    def levels_from_previous(self) -> int:
        """How many block-level nodes start between the words before and this place."""
        starting = takewhile(lambda node: node.start > (self.previous or 0), self.node.steps())
        return sum(not node.is_inline for node in starting)

    @cached_property
    def section_opening(self) -> str:
        """The first words of the innermost node that has any before this place."""
        section = next((node for node in self.node.lineage() if node.start < self.index), None)
        return plain_label(self.page.text_runs[section.start].text) if section else ""

    @cached_property
    def heading(self) -> str:
        """The words before, if they are a heading below the page's own."""
        is_heading = self.previous is not None and self.page.is_heading(self.previous)
        return self.words_before if is_heading and len(self.words_before) <= _MAX_LABEL_LENGTH else ""

    @cached_property
    def label(self) -> str:
        """The words before, if they are set as a label: with a colon, or in a label's markup."""
        if self.previous is None or self.node.is_data or len(self.words_before) > _MAX_LABEL_LENGTH:
            return ""
        between = self.page.tree.text(self.previous, self.index)
        if between.endswith((":", "：")) or self.text.startswith((":", "：")):
            return self.words_before
        for node in self.page.text_runs[self.previous].node.lineage():
            if node.start < self.previous or node.end > self.index or node.tag in _TITLE_TAGS:
                break
            if node.tag in _LABEL_TAGS or _heads_a_row(node, self.index, self.words_before):
                return self.words_before
        return ""


def inner_label_of(text: str) -> str:
    """The `weight` of `Weight: 2 kg`."""
    match = _INNER_LABEL.match(text)
    return plain_label(match[1]) if match else ""


def plain_label(text: str) -> str:
    return text.strip(" :：").casefold()


def _heads_a_row(node: Node, index: int, words: str) -> bool:
    """Whether the node is the first of two cells, in one of several rows that are built alike."""
    row = node.parent
    if not (row and row.parent and row.start == node.start and index < row.end):
        return False
    if has_digits(words) or sum(cell.has_text for cell in row.children) > 2:
        return False
    at = row.siblings.index(row)
    near = (other for other in row.siblings[max(at - 2, 0) : at + 3] if other is not row)
    return any(other.tag == row.tag and other.size > 1 and _starts_like(other, node) for other in near)


def _starts_like(row: Node, head: Node) -> bool:
    first = next((cell for cell in row.children if cell.has_text), None)
    return first is not None and (first.start, first.tag, first.names) == (row.start, head.tag, head.names)
