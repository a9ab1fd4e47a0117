"""Find fields with no examples: they are what differs between pages of one template."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import BREAK, GLUED, Node, ValueSpan, common_ancestor
from sitesift.errors import InputError
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.columns import CandidateField, parts_of, without_labels
from sitesift.extract.fields.lists import share_a_node
from sitesift.extract.fields.marks import FieldMark, MarkedField, TrialCounts
from sitesift.extract.fields.naming import name_columns
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.ranking import in_order, prominence, score
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.shapes import MIN_PROSE_LENGTH, has_words

MAX_PAGES = 10
MAX_FIELDS = 40
# The first page has most of what there is to find. Each of the others adds what is optional.
_MAX_FROM_THE_FIRST, _MAX_FROM_ANOTHER = 150, 40
_MIN_CONFIDENCE = 0.55
# What the wrapper keeps of a column: its confident cells on this many pages, and this many duplicates.
_CLEAR, _MAX_SAMPLES, _MAX_DUPLICATES = 0.8, 3, 2
_USEFUL_META = ("description]", "author]", ":image]", "price:amount]", "brand]", "time]", "[itemprop=")
_MAX_LEVELS_APART = 7
# This many things that are built alike may each mean something else, as a publisher and a date do.
_MAX_IN_A_TUPLE = 8
_FEW_LABELLED, _MAX_LABELLED = 0.1, 0.25
_MAX_RARE_COUNT = 3


def find_fields(sources: Sequence[ParsedPage], combine: str) -> FieldWrapper:
    """Find what differs between some pages ("union"), or the first and all others ("intersection")."""
    pages = [PageIndex(source.tree) for source in sources[:MAX_PAGES]]
    columns: list[CandidateField] = []
    for page in pages:
        columns += list(_columns_from(page, pages, columns))
    columns = _distinct([without_labels(column) for column in columns if column.varies])
    columns = _distinct([*columns, *(part for column in columns[:MAX_FIELDS] for part in parts_of(column))])
    if combine == "intersection":
        columns = [column for column in columns if column.differs_in_all(pages)]
    if not columns:
        raise InputError(
            "no value differs between these pages in a place that they share: "
            "give pages of one kind with different data, or an example value"
        )
    named = name_columns(columns[:MAX_FIELDS])
    return FieldWrapper(_field(name, column, pages[:_MAX_SAMPLES]) for name, column in named.items())


def _columns_from(
    sample: PageIndex, pages: list[PageIndex], known: list[CandidateField]
) -> Iterator[CandidateField]:
    """A column for each thing that varies on the sample, unless an earlier page has led to it."""
    alignments = [PageAlignment(sample, other) for other in pages if other is not sample]
    taken = {_place(spans) for column in known if (spans := column.cells.get(sample))}
    fresh = [
        spans for spans in _CandidateFinder(sample, alignments).candidates() if _place(spans) not in taken
    ]
    fresh.sort(key=lambda spans: prominence(sample, spans), reverse=True)
    for spans in fresh[: _MAX_FROM_ANOTHER if known else _MAX_FROM_THE_FIRST]:
        mark = FieldMark(sample, spans)
        cells, confidences = {sample: spans}, dict.fromkeys(pages, 0.0) | {sample: 1.0}
        for alignment in alignments:
            if (match := mark.read(alignment)) and match.confidence >= _MIN_CONFIDENCE:
                cells[alignment.page], confidences[alignment.page] = match.spans, match.confidence
        yield CandidateField(cells, confidences)


def _place(spans: tuple[ValueSpan, ...]) -> object:
    return spans[0].node if spans[0].attribute else (spans[0].start, spans[-1].end)


def _distinct(columns: list[CandidateField]) -> list[CandidateField]:
    """The columns in order of rank, with duplicates merged and single items of a list dropped."""
    lists = [each for each in columns if each.varies_in_length and each.first[1][0].node.tag in ("li", "a")]
    kept: list[CandidateField] = []
    for column in sorted(columns, key=score, reverse=True):
        if original := next(filter(column.repeats, kept), None):
            original.duplicates.append(column)
        elif sum(map(column.mostly_repeats, kept)) < 2 and not any(map(column.is_item_of, lists)):
            kept.append(column)
    return in_order(kept)


def _field(name: str, column: CandidateField, samples: list[PageIndex]) -> MarkedField:
    marks: list[FieldMark] = []
    for each in (column, *column.duplicates[:_MAX_DUPLICATES]):
        trials = TrialCounts(right=len(each.cells) - 1, doubtful=max(len(column.cells) - len(each.cells), 0))
        pages = [page for page in each.cells if page in samples and each.confidences[page] >= _CLEAR]
        marks += (FieldMark(page, each.cells[page], trials) for page in pages or [each.first[0]])
    return MarkedField(name, tuple(marks), column.many)


class _CandidateFinder:
    """Finds the texts of one page that the other pages of its template do not have in the same place."""

    def __init__(self, sample: PageIndex, alignments: Sequence[PageAlignment]) -> None:
        self._sample, self._segments = sample, sample.segments
        self._others = [alignment.page for alignment in alignments]
        self._fixed = set.intersection(*(alignment.kept() for alignment in alignments))

    def candidates(self) -> list[tuple[ValueSpan, ...]]:
        """Single values, and lists of them."""
        groups: dict[Hashable, list[ValueSpan]] = defaultdict(list)
        for span in self._units():
            if not self._is_label(span):
                groups[self._build_of(span)].append(span)
        found = [each for group in groups.values() for run in self._runs(group) for each in self._in_run(run)]
        return [*found, *((span,) for span in self._meta())]

    def _in_run(self, run: tuple[ValueSpan, ...]) -> Iterator[tuple[ValueSpan, ...]]:
        labelled = [span for span in run if self._has_own_label(span)]
        # A list may have a label at its head, and a few within, as in "To serve:". A table has many.
        # What lies between the two is offered both ways.
        share = len(set(labelled) - {run[0]}) / len(run)
        can_be_list = len(run) > 1 and not share_a_node(run) and share < _MAX_LABELLED
        if can_be_list and any(map(self._varying, run)):
            yield run
        is_tuple = len(run) <= _MAX_IN_A_TUPLE and not run[0].node.is_data
        for span in labelled if can_be_list and share < _FEW_LABELLED and not is_tuple else run:
            # A line in which just one segment varies is left to that segment.
            if (varying := self._varying(span)) > 1 or (
                varying and (span.end - span.start == 1 or span.node.is_data or self._is_prose(span))
            ):
                yield (span,)

    def _varying(self, span: ValueSpan) -> int:
        return sum(index not in self._fixed for index in range(span.start, span.end))

    def _is_prose(self, span: ValueSpan) -> bool:
        return any(len(each.text) >= MIN_PROSE_LENGTH for each in self._segments[span.start : span.end])

    def _units(self) -> Iterator[ValueSpan]:
        """Each line without its label, and each segment of a line that is not prose."""
        segments = self._segments
        starts = [index for index in range(len(segments)) if self._starts_a_line(index)]
        for start, end in pairwise([*starts, len(segments)]):
            if segments[start].node.is_data:
                if has_words(self._sample.tree.text(start, end)):
                    yield ValueSpan(segments[start].node, start, end)
                continue
            while end - start > 1 and self._is_lead_in(start):
                start += 1
            line = ValueSpan(common_ancestor(segments[start].node, segments[end - 1].node), start, end)
            if end - start > 1:
                yield line
            if end - start == 1 or "/h1" in line.node.path or not self._is_prose(line):
                yield from (
                    ValueSpan(segments[at].node, at, at + 1)
                    for at in range(start, end)
                    if has_words(segments[at].text)
                )

    def _starts_a_line(self, index: int) -> bool:
        """Whether a line starts at the segment. A JSON string counts as one line, however many it has."""
        segment = self._segments[index]
        goes_on = index > 0 and segment.node.is_data and self._segments[index - 1].node is segment.node
        return segment.gap == BREAK and not goes_on

    def _is_lead_in(self, index: int) -> bool:
        if not has_words(self._segments[index].text):
            return self._segments[index + 1].gap != GLUED
        return index in self._fixed and bool(self._sample.context_at(index + 1).label)

    def _build_of(self, span: ValueSpan) -> Hashable:
        """A key that is equal for the items of one list."""
        node = span.node
        if (node.start, node.end) != (span.start, span.end):
            return node.path, _classes(node), span.start - node.start, span.end - span.start
        node = next((each for each in node.with_same_text() if each.tag == "li"), node)
        cells = tuple(self._sample.position(each) for each in islice(node.lineage(), 4) if each.tag == "td")
        return node.path, _classes(node), cells, node.tag == "li" or (node.parent and _classes(node.parent))

    def _runs(self, group: list[ValueSpan]) -> Iterator[tuple[ValueSpan, ...]]:
        """Split spans that are built alike into lists, where they stand far apart or under other headings."""
        run = [group[0]]
        for previous, span in pairwise(group):
            levels = span.node.depth - common_ancestor(previous.node, span.node).depth
            between = self._fixed.intersection(range(previous.end, span.start))
            if levels > _MAX_LEVELS_APART or any(
                self._sample.is_heading(at) and self._is_rare(at) for at in between
            ):
                yield tuple(run)
                run = []
            run.append(span)
        yield tuple(run)

    def _is_rare(self, index: int) -> bool:
        return len(self._sample.by_text[self._segments[index].text]) <= _MAX_RARE_COUNT

    def _has_own_label(self, span: ValueSpan) -> bool:
        """Whether a label that other pages have too sets it apart from things that are built like it."""
        context = self._sample.context_at(span.start)
        if context.label and context.previous is not None and self._is_rare(context.previous):
            text = self._segments[context.previous].text
            return 2 * sum(text in other.by_text for other in self._others) >= len(self._others)
        label = context.inner_label
        is_rare = bool(label) and self._sample.inner_labels[label] <= _MAX_RARE_COUNT
        return is_rare and any(label in other.inner_labels for other in self._others)

    def _is_label(self, span: ValueSpan) -> bool:
        """Whether the span is a label. Labels can vary too, where the rows of a table come and go."""
        text = self._segments[span.end - 1].text
        if span.end - span.start > 1 or span.end == len(self._segments):
            return False
        is_known = any(text in other.by_text for other in self._others) or span.node.tag in ("dt", "th")
        return text.endswith(":") or (is_known and bool(self._sample.context_at(span.end).label))

    def _meta(self) -> Iterator[ValueSpan]:
        for node in self._sample.tree.nodes:
            is_useful = node.tag == "meta" and any(key in name for name in node.names for key in _USEFUL_META)
            if is_useful and node.attribute("content"):
                yield ValueSpan(node, node.start, node.start, attribute="content")


def _classes(node: Node) -> tuple[str, ...]:
    """The node's classes; none for a list item, where they mostly give a position (`first`, `odd`)."""
    return () if node.tag == "li" else node.classes
