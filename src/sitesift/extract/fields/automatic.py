"""Find fields with no examples: they are what differs between pages of one template, the likeliest first.

As in `priors`, the factors of the ranking are rough.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, pairwise
from statistics import fmean

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import BREAK, GLUED, Node, ValueSpan, common_ancestor, grouped
from sitesift.errors import InputError
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.columns import CandidateField, parts_of, without_labels
from sitesift.extract.fields.lists import share_a_node
from sitesift.extract.fields.marks import FieldMark, MarkedField, TrialCounts
from sitesift.extract.fields.naming import best_name, is_meaningful, name_columns, naming_key
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.priors import has_own_label, place_prior
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.shapes import MIN_PROSE_LENGTH, has_words, shape_of
from sitesift.lexicon.values import is_price

MAX_PAGES = 10
MAX_FIELDS = 40
# The first page has most of what there is to find. Each of the others adds what is optional.
_MAX_FROM_THE_FIRST, _MAX_FROM_ANOTHER = 150, 40
_MIN_CONFIDENCE = 0.55
# What the wrapper keeps of a column: its confident cells on this many pages, and this many duplicates.
_MIN_CLEAR_CONFIDENCE, _MAX_SAMPLES, _MAX_DUPLICATES = 0.8, 3, 2
_USEFUL_META = ("description]", "author]", ":image]", "price:amount]", "brand]", "time]", "[itemprop=")
_MAX_LEVELS_APART = 7
# Up to this many like elements may be separate fields, such as a publisher and a date, and not a list.
_MAX_IN_A_TUPLE = 8
_FEW_LABELLED, _MAX_LABELLED = 0.1, 0.25
_MAX_RARE_COUNT = 3

_FOR_MACHINES = re.compile(r"https?://\S+/\S|/\S*$|\d{4}-\d\d-\d\dT")
_LABELLED = re.compile(r"[^:\d]{1,30}:(?:$|\s.{,30}$)")
# The bonus for being near the main heading halves at this many text runs.
_NEAR = 60
_SAME_KIND, _SAME_NAME = 0.87, 0.75
_MAX_PHRASE_WORDS = 30  # Longer texts share common words by chance.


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
    """A column for each value of `sample` that differs on other pages and is in no `known` column yet."""
    alignments = [PageAlignment(sample, other) for other in pages if other is not sample]
    taken = {_place(spans) for column in known if (spans := column.cells.get(sample))}
    candidates = _CandidateFinder(sample, alignments).candidates()
    fresh = [spans for spans in candidates if _place(spans) not in taken]
    fresh.sort(key=lambda spans: _prominence(sample, spans), reverse=True)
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
    for column in sorted(columns, key=_score, reverse=True):
        if original := next(filter(column.repeats, kept), None):
            original.duplicates.append(column)
        elif sum(map(column.mostly_repeats, kept)) < 2 and not any(map(column.is_item_of, lists)):
            kept.append(column)
    return _ranked(kept)


def _field(name: str, column: CandidateField, samples: list[PageIndex]) -> MarkedField:
    marks: list[FieldMark] = []
    for each in (column, *column.duplicates[:_MAX_DUPLICATES]):
        trials = TrialCounts(right=len(each.cells) - 1, doubtful=max(len(column.cells) - len(each.cells), 0))
        sampled = (page for page in each.cells if page in samples)
        pages = [page for page in sampled if each.confidences[page] >= _MIN_CLEAR_CONFIDENCE]
        marks += (FieldMark(page, each.cells[page], trials) for page in pages or [each.first[0]])
    return MarkedField(name, tuple(marks), column.many)


class _CandidateFinder:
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
        can_be_list = len(run) > 1 and not share_a_node(run) and share < _MAX_LABELLED
        if can_be_list and any(map(self._varying, run)):
            yield run
        is_tuple = len(run) <= _MAX_IN_A_TUPLE and not run[0].node.is_data
        for span in labelled if can_be_list and share < _FEW_LABELLED and not is_tuple else run:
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
            if levels > _MAX_LEVELS_APART or any(map(self._is_rare, headings)):
                yield tuple(run)
                run = []
            run.append(span)
        yield tuple(run)

    def _is_rare(self, index: int) -> bool:
        return len(self._sample.by_text[self._text_runs[index].text]) <= _MAX_RARE_COUNT

    def _has_own_label(self, span: ValueSpan) -> bool:
        """Whether a label that other pages have too sets it apart from things that are built like it."""
        context = self._sample.context_at(span.start)
        if context.label and context.previous is not None and self._is_rare(context.previous):
            text = self._text_runs[context.previous].text
            return 2 * sum(text in other.by_text for other in self._others) >= len(self._others)
        label = context.inner_label
        is_rare = bool(label) and self._sample.inner_labels[label] <= _MAX_RARE_COUNT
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


def _ranked(columns: list[CandidateField]) -> list[CandidateField]:
    """The columns, the likeliest first. One that adds little to those before it goes further back."""
    scores: dict[CandidateField, float] = {}
    seen: Counter[str] = Counter()
    names: Counter[str] = Counter()
    for column in sorted(columns, key=_score, reverse=True):
        kinds, name = _kinds_of(column), best_name(column)
        echo = 0.5 ** sum(map(column.mostly_repeats, scores))
        novelty = _SAME_KIND ** sum(seen[kind] for kind in kinds) * _SAME_NAME ** names[name]
        scores[column] = _score(column) * echo * novelty
        seen.update(kinds)
        names[name] += bool(name)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _score(column: CandidateField) -> float:
    """How likely a column is to be wanted. Duplicates, as in the title and the heading, raise it."""
    named = 1.4 if not column.whole and is_meaningful(best_name(column)) else 1.0
    repeated = 1 + 0.25 * min(len(column.duplicates), 3)
    return max(map(_own_score, (column, *column.duplicates))) * named * repeated


def _prominence(sample: PageIndex, spans: tuple[ValueSpan, ...]) -> float:
    """How much a place looks like that of a main value, going by one page."""
    span = spans[0]
    result = place_prior(sample, spans)
    if span.node.is_data:
        depth = naming_key(span.node).depth
        return result * (1.0 if depth <= 3 or span.attribute else 0.7 if depth == 4 else 0.4)
    if len(spans) > 1:
        result *= 2.0 if sample.context_at(span.start).heading else 1.0
    else:
        value, context = span.value(sample.tree), sample.context_at(span.start)
        result *= 1.5 if context.heading and not has_own_label(context, span) else 1.0
        result *= 1.5 if len(value) > 3 and value in sample.title and span.node.tag != "title" else 1.0
        result *= 0.4 if _runs_together(sample, span) else 0.8 if span.size > 1 else 1.0
    distance = 0 if sample.main_heading is None else abs(span.start - sample.main_heading)
    return result * (0.6 + 0.4 / (1 + distance / _NEAR))


def _runs_together(sample: PageIndex, span: ValueSpan) -> bool:
    """Whether words of two elements touch. A style sheet must separate them, so they are two values."""
    pairs = pairwise(sample.tree.text_runs_of(span))
    return any(not b.gap and a.text[-1].isalnum() and b.text[0].isalnum() for a, b in pairs)


def _own_score(column: CandidateField) -> float:
    if column.whole:
        return column.share * _own_score(column.whole)
    page, spans = column.first
    result = _prominence(page, spans) * float(column.confidence**0.85)
    texts = column.texts()
    if all(map(_FOR_MACHINES.match, texts)):
        result *= 0.5
    if column.many:
        return result * _list_score(column)
    if has_own_label(page.start_of(spans[0]), spans[0]):
        result *= 1.3
    elif spans[0].attribute or not (spans[0].node.is_data or "/h1" in spans[0].node.path):
        result *= _unlabelled_score(texts)
    return result * (1.4 if all(map(is_price, texts)) else 1.0)


def _unlabelled_score(texts: list[str]) -> float:
    """Above 1 for figures of one form, such as telephone numbers, and below 1 for a stock phrase."""
    shape, *other_shapes = set(map(shape_of, texts))
    if shape.count("9") > 1 and not other_shapes and max(map(len, texts)) < MIN_PROSE_LENGTH / 2:
        return 1.4
    stock_words = set.intersection(*({word for word in text.split() if word.isalpha()} for text in texts))
    fewest_words = min(len(text.split()) for text in texts)
    is_stock_phrase = len(stock_words) >= 3 and fewest_words <= min(len(stock_words) * 4, _MAX_PHRASE_WORDS)
    return float((len(set(texts)) / len(texts)) ** 0.3) * (0.55 if is_stock_phrase else 1.0)


def _list_score(column: CandidateField) -> float:
    """Highest for a list of words that are each said once, and that differs between the pages."""
    everywhere = frozenset.intersection(*column.folded.values())
    values = [value for each in column.values.values() for value in each]
    worded = fmean(sum(map(str.isalpha, value)) * 2 > len(value) for value in values)
    distinct = sum(map(len, column.folded.values())) / len(values)
    fresh = 1 - len(everywhere) / max(map(len, column.folded.values()))
    # The rows of a table, or their labels, are no list: each row is a field of its own.
    is_table = sum(bool(_LABELLED.match(value)) for value in values) * 2 >= len(values)
    return (0.4 if is_table else 1.3) * (0.3 + 0.7 * worded) * distinct * (0.2 + 0.8 * fresh)


def _kinds_of(column: CandidateField) -> list[str]:
    """The kinds of value that a column has. Each further column of a kind is less likely to be wanted."""
    kinds = {
        "a list": column.many,
        "a part": column.whole is not None,
        "a price": all(map(is_price, (column.whole or column).texts())),
        "prose": not column.many and max(map(len, column.texts())) > MIN_PROSE_LENGTH,
    }
    return [kind for kind, applies in kinds.items() if applies]
