"""Find fields with no examples: they are what differs between pages of one template."""

from collections.abc import Sequence

from sitesift.errors import InputError
from sitesift.extract.fields.columns import Column, parts_of, without_labels
from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.marks import Field, Mark, Tally
from sitesift.extract.fields.naming import name_columns
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.fields.ranking import in_order, prominence, worth
from sitesift.extract.fields.variation import Variation
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.outlining import outline_of
from sitesift.model.pages import Page

MOST_PAGES = 10
MOST_FIELDS = 40
_MOST_CANDIDATES = 150  # From one page.
LEAST_CONFIDENCE = 0.55
_MOST_TWINS = 2
_MOST_SAMPLES = 3
SURE = 0.8


def find_fields(pages: Sequence[Page], combine: str) -> FieldWrapper:
    """By "union" a field differs between some of the pages; by "intersection", between the first and all others."""
    surveys = [Survey(outline_of(page)) for page in pages[:MOST_PAGES]]
    columns: list[Column] = []
    for survey in surveys:
        columns += _columns_from(survey, surveys, columns)
    columns = [without_labels(column) for column in columns if column.varies]
    columns = _distinct(columns, len(surveys))
    columns = _distinct(
        [*columns, *(part for column in columns[:MOST_FIELDS] for part in parts_of(column))], len(surveys)
    )
    if combine == "intersection":
        columns = [column for column in columns if column.differs_in_all(surveys)]
    if not (columns := columns[:MOST_FIELDS]):
        raise InputError(
            "no value differs between these pages in a place that they share: "
            "give pages of one kind with different data, or an example value"
        )
    return FieldWrapper(_field(name, column, surveys) for name, column in name_columns(columns).items())


def _field(name: str, column: Column, surveys: list[Survey]) -> Field:
    """Its marks are the column's cells on the first few pages, and those of the columns that repeat it."""
    marks = []
    for each in (column, *column.twins[:_MOST_TWINS]):
        tally = Tally(right=len(each.cells) - 1, doubtful=len(column.cells) - len(each.cells))
        pages = [
            page for page in each.cells if each.confidences[page] >= SURE and page in surveys[:_MOST_SAMPLES]
        ]
        marks += (Mark(page, each.cells[page], tally) for page in pages or [each.first[0]])
    return Field(name, tuple(marks), column.many)


def _columns_from(sample: Survey, surveys: list[Survey], known: list[Column]) -> list[Column]:
    """A column for each thing that varies on the sample, unless an earlier page has led to it."""
    pairings = [Pairing(sample, other) for other in surveys if other is not sample]
    taken = {
        (spans[0].start, spans[0].end, spans[0].attribute and spans[0].box)
        for column in known
        if (spans := column.cells.get(sample))
    }
    fresh = [
        spans
        for spans in Variation(sample, pairings).candidates()
        if (spans[0].start, spans[0].end, spans[0].attribute and spans[0].box) not in taken
    ]
    fresh.sort(key=lambda spans: prominence(sample, spans), reverse=True)
    columns = []
    for spans in fresh[: _MOST_CANDIDATES if not known else _MOST_CANDIDATES // 4]:
        mark = Mark(sample, spans)
        readings = {
            pairing.page: reading
            for pairing in pairings
            if (reading := mark.read(pairing)) and reading.confidence >= LEAST_CONFIDENCE
        }
        cells = {sample: spans, **{page: reading.spans for page, reading in readings.items()}}
        confidences = {page: readings[page].confidence if page in readings else 0.0 for page in surveys}
        columns.append(Column(cells, confidences | {sample: 1.0}))
    return columns


def _distinct(columns: list[Column], pages: int) -> list[Column]:
    """The likeliest first, each having taken in those that repeat it."""
    kept: list[Column] = []
    for column in sorted(columns, key=worth, reverse=True):
        if twin := next((other for other in kept if column.repeats(other)), None):
            twin.twins.append(column)
        else:
            kept.append(column)
    lists = [
        column for column in kept if column.varies_in_length and column.first[1][0].box.tag in ("li", "a")
    ]
    return in_order([column for column in kept if column.many or not any(map(column.is_item_of, lists))])
