"""Find fields with no examples: they are what differs between pages of one template, the likeliest first."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import ValueSpan
from sitesift.errors import InputError
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.candidates import CandidateFinder
from sitesift.extract.fields.columns import CandidateField, parts_of, without_labels
from sitesift.extract.fields.features import prominence
from sitesift.extract.fields.marks import FieldMark, MarkedField, TrialCounts
from sitesift.extract.fields.naming import name_columns
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.ranking import ColumnRanking
from sitesift.extract.fields.weights import ColumnThresholds
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.products import find_offer

MAX_PAGES = 10
MAX_FIELDS = 40
# The first page has most of what there is to find. Each of the others adds what is optional.
_MAX_FROM_THE_FIRST, _MAX_FROM_ANOTHER = 150, 40
_MAX_PARTED = 100
# What the wrapper keeps of a column: its cells on this many pages, and this many duplicates.
_MAX_SAMPLES, _MAX_DUPLICATES = 3, 2


def find_fields(sources: Sequence[ParsedPage], combine: str) -> FieldWrapper:
    """Find what differs between some pages ("union"), or the first and all others ("intersection")."""
    finder = ColumnFinder(sources[:MAX_PAGES])
    columns = finder.columns()
    if combine == "intersection":
        columns = [column for column in columns if column.differs_in_all(finder.pages)]
    if not columns:
        raise InputError(
            "no value differs between these pages in a place that they share: "
            "give pages of one kind with different data, or an example value"
        )
    ranking = finder.ranking(columns)
    return finder.wrapper(name_columns(ranking.best(MAX_FIELDS), ranking.title))


class ColumnFinder:
    """Compares some pages of one template."""

    def __init__(self, sources: Sequence[ParsedPage]) -> None:
        self.pages = [PageIndex(source.tree) for source in sources]
        self._prices = {page: _price_of(source) for page, source in zip(self.pages, sources, strict=True)}

    def columns(self) -> list[CandidateField]:
        """All that differs between the pages, each once, and the parts of the likeliest."""
        columns: list[CandidateField] = []
        for page in self.pages:
            columns += list(_columns_from(page, self.pages, columns))
        columns = self._distinct([without_labels(column) for column in columns if column.varies])
        wholes = self.ranking(columns).by_own_score()[:_MAX_PARTED]
        return self._distinct([*columns, *(part for column in wholes for part in parts_of(column))])

    def ranking(self, columns: Sequence[CandidateField]) -> ColumnRanking:
        return ColumnRanking(columns, self._prices)

    def wrapper(self, columns: Mapping[str, CandidateField]) -> FieldWrapper:
        return FieldWrapper(_field(name, each, self.pages[:_MAX_SAMPLES]) for name, each in columns.items())

    def _distinct(self, columns: list[CandidateField]) -> list[CandidateField]:
        """The columns with duplicates merged, and without the single items of a list."""
        lists = [each for each in columns if each.varies_in_length and each.node.tag in ("li", "a")]
        kept: list[CandidateField] = []
        # A bare number that repeats a price is kept as that price's amount, so that the two stand together.
        for column in sorted(self.ranking(columns).by_own_score(), key=lambda each: each.cut != "amount"):
            if original := next(filter(column.repeats, kept), None):
                original.absorb(column)
            elif not any(map(column.is_item_of, lists)):
                kept.append(column)
        return kept


def _price_of(source: ParsedPage) -> Decimal | None:
    price = find_offer(source)["price"] if source.is_html else None
    return Decimal(price) if isinstance(price, str) else None


def _field(name: str, column: CandidateField, samples: list[PageIndex]) -> MarkedField:
    marks: list[FieldMark] = []
    for each in (column, *column.duplicates[:_MAX_DUPLICATES]):
        trials = TrialCounts(right=len(each.cells) - 1, doubtful=max(len(column.cells) - len(each.cells), 0))
        sampled = (page for page in each.cells if page in samples)
        pages = [page for page in sampled if each.confidences[page] >= ColumnThresholds.min_stored_confidence]
        marks += (FieldMark(page, each.cells[page], trials) for page in pages or [each.first[0]])
    return MarkedField(name, tuple(marks), column.many)


def _columns_from(
    sample: PageIndex, pages: list[PageIndex], known: list[CandidateField]
) -> Iterator[CandidateField]:
    """A column for each value of `sample` that differs on other pages and is in no `known` column yet."""
    alignments = [PageAlignment(sample, other) for other in pages if other is not sample]
    taken = {_place(spans) for column in known if (spans := column.cells.get(sample))}
    candidates = CandidateFinder(sample, alignments).candidates()
    fresh = [spans for spans in candidates if _place(spans) not in taken]
    fresh.sort(key=lambda spans: prominence(sample, spans), reverse=True)
    for spans in fresh[: _MAX_FROM_ANOTHER if known else _MAX_FROM_THE_FIRST]:
        mark = FieldMark(sample, spans)
        cells, confidences = {sample: spans}, dict.fromkeys(pages, 0.0) | {sample: 1.0}
        for alignment in alignments:
            if (match := mark.read(alignment)) and match.confidence >= ColumnThresholds.min_cell_confidence:
                cells[alignment.page], confidences[alignment.page] = match.spans, match.confidence
        yield CandidateField(cells, confidences)


def _place(spans: tuple[ValueSpan, ...]) -> object:
    return spans[0].node if spans[0].attribute else (spans[0].start, spans[-1].end)
