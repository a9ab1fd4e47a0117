"""The values on a page that may be fields: those that other pages of its template lack in the same place."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise

from sitesift.document.tree import BREAK, GLUED, Node, ValueSpan, common_ancestor, grouped
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.lists import share_a_node
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.weights import ColumnThresholds
from sitesift.extract.shapes import MIN_PROSE_LENGTH, has_words

_USEFUL_META = ("description]", "author]", ":image]", "price:amount]", "brand]", "time]", "[itemprop=")


class CandidateFinder:
    """Finds the texts of one page that the other pages of its template do not have in the same place."""

    def __init__(self, sample: PageIndex, alignments: Sequence[PageAlignment]) -> None:
        self._sample, self._text_runs = sample, sample.text_runs
        self._others = [alignment.page for alignment in alignments]
        self._fixed = set.intersection(*(alignment.kept() for alignment in alignments))

    def candidates(self) -> list[tuple[ValueSpan, ...]]:
        """Single values, and lists of them."""
        groups = grouped((self._item_key(span), span) for span in self._units() if not self._is_label(span))
        found = [each for group in groups.values() for run in self._runs(group) for each in self._in_run(run)]
        return [*found, *((span,) for span in self._meta())]

    def _in_run(self, run: tuple[ValueSpan, ...]) -> Iterator[tuple[ValueSpan, ...]]:
        labelled = [span for span in run if self._has_own_label(span)]
        # A list may have a label at its head, and a few within, as in "To serve:". A table has many.
        # With a share between the two, both the list and its items are candidates.
        share = len(set(labelled) - {run[0]}) / len(run)
        can_be_list = len(run) > 1 and not share_a_node(run) and share < ColumnThresholds.max_labelled_in_list
        if can_be_list and any(map(self._varying, run)):
            yield run
        is_tuple = len(run) <= ColumnThresholds.max_in_a_tuple and not run[0].node.is_data
        for span in (
            labelled
            if can_be_list and share < ColumnThresholds.min_labelled_in_table and not is_tuple
            else run
        ):
            # A line in which just one text run varies is left to that text run.
            needed = 1 if span.size == 1 or span.node.is_data or self._is_prose(span) else 2
            if self._varying(span) >= needed:
                yield (span,)

    def _varying(self, span: ValueSpan) -> int:
        return sum(index not in self._fixed for index in range(span.start, span.end))

    def _is_prose(self, span: ValueSpan) -> bool:
        return any(len(each.text) >= MIN_PROSE_LENGTH for each in self._sample.tree.text_runs_of(span))

    def _units(self) -> Iterator[ValueSpan]:
        """Each line without its label, and each text run of a line that is not prose."""
        text_runs = self._text_runs
        starts = [index for index in range(len(text_runs)) if self._starts_a_line(index)]
        for start, end in pairwise([*starts, len(text_runs)]):
            if text_runs[start].node.is_data:
                if has_words(self._sample.tree.text(start, end)):
                    yield ValueSpan(text_runs[start].node, start, end)
                continue
            while end - start > 1 and self._is_lead_in(start):
                start += 1
            line = self._sample.tree.span(start, end)
            if end - start > 1:
                yield line
            if end - start == 1 or "/h1" in line.node.path or not self._is_prose(line):
                worded = (at for at in range(start, end) if has_words(text_runs[at].text))
                yield from (ValueSpan(text_runs[at].node, at, at + 1) for at in worded)

    def _starts_a_line(self, index: int) -> bool:
        """Whether a line starts at the text run. A JSON string counts as one line, however many it has."""
        text_run = self._text_runs[index]
        goes_on = index > 0 and text_run.node.is_data and self._text_runs[index - 1].node is text_run.node
        return text_run.gap == BREAK and not goes_on

    def _is_lead_in(self, index: int) -> bool:
        if not has_words(self._text_runs[index].text):
            return self._text_runs[index + 1].gap != GLUED
        return index in self._fixed and bool(self._sample.context_at(index + 1).label)

    def _item_key(self, span: ValueSpan) -> Hashable:
        """A key that is equal for the items of one list."""
        node = span.node
        if (node.start, node.end) != (span.start, span.end):
            return node.path, _classes(node), span.start - node.start, span.size
        node = next((each for each in node.with_same_text() if each.tag == "li"), node)
        cells = tuple(self._sample.position(each) for each in islice(node.lineage(), 4) if each.tag == "td")
        return node.path, _classes(node), cells, node.tag == "li" or (node.parent and _classes(node.parent))

    def _runs(self, group: list[ValueSpan]) -> Iterator[tuple[ValueSpan, ...]]:
        """Split spans that are built alike into lists, where they stand far apart or under other headings."""
        run = [group[0]]
        for previous, span in pairwise(group):
            levels = span.node.depth - common_ancestor(previous.node, span.node).depth
            between = self._fixed.intersection(range(previous.end, span.start))
            headings = filter(self._sample.is_heading, between)
            if levels > ColumnThresholds.max_levels_apart or any(map(self._is_rare, headings)):
                yield tuple(run)
                run = []
            run.append(span)
        yield tuple(run)

    def _is_rare(self, index: int) -> bool:
        return len(self._sample.by_text[self._text_runs[index].text]) <= ColumnThresholds.max_label_repeats

    def _has_own_label(self, span: ValueSpan) -> bool:
        """Whether a label that other pages have too sets it apart from things that are built like it."""
        context = self._sample.context_at(span.start)
        if context.label and context.previous is not None and self._is_rare(context.previous):
            text = self._text_runs[context.previous].text
            return 2 * sum(text in other.by_text for other in self._others) >= len(self._others)
        label = context.inner_label
        is_rare = bool(label) and self._sample.inner_labels[label] <= ColumnThresholds.max_label_repeats
        return is_rare and any(label in other.inner_labels for other in self._others)

    def _is_label(self, span: ValueSpan) -> bool:
        """Whether the span is a label. Labels can vary too, where the rows of a table come and go."""
        text = self._text_runs[span.end - 1].text
        if span.size > 1 or span.end == len(self._text_runs):
            return False
        is_known = any(text in other.by_text for other in self._others) or span.node.tag in ("dt", "th")
        return text.endswith(":") or (is_known and bool(self._sample.context_at(span.end).label))

    def _meta(self) -> Iterator[ValueSpan]:
        for node in self._sample.tree.nodes:
            is_useful = node.tag == "meta" and any(key in name for name in node.names for key in _USEFUL_META)
            if is_useful and node.attribute("content"):
                yield ValueSpan.of(node, "content")


def _classes(node: Node) -> tuple[str, ...]:
    """The node's classes; none for a list item, where they mostly give a position (`first`, `odd`)."""
    return () if node.tag == "li" else node.classes
