"""Find fields with no examples: they are what differs between pages of one template."""

from collections.abc import Iterator, Sequence

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import ValueSpan
from sitesift.errors import InputError
from sitesift.extract.fields.columns import Column
from sitesift.extract.fields.marks import Field, Mark, Tally
from sitesift.extract.fields.naming import name_columns
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.fields.parts import parts_of, without_labels
from sitesift.extract.fields.ranking import in_order, prominence, worth
from sitesift.extract.fields.surveys import PageIndex
from sitesift.extract.fields.variation import Variation
from sitesift.extract.fields.wrapper import FieldWrapper

MAX_PAGES = 10
MAX_FIELDS = 40
# The first page has most of what there is to find. Each of the others adds what is optional.
_MAX_FROM_THE_FIRST, _MAX_FROM_ANOTHER = 150, 40
_MIN_CONFIDENCE = 0.55
# What the wrapper keeps of a column: its clear cells on this many pages, and so for this many twins.
_CLEAR, _MAX_SAMPLES, _MAX_TWINS = 0.8, 3, 2


def find_fields(sources: Sequence[ParsedPage], combine: str) -> FieldWrapper:
    """A field differs between some pages ("union"), or between the first and all others ("intersection")."""
    pages = [PageIndex(source.tree) for source in sources[:MAX_PAGES]]
    columns: list[Column] = []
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


def _columns_from(sample: PageIndex, pages: list[PageIndex], known: list[Column]) -> Iterator[Column]:
    """A column for each thing that varies on the sample, unless an earlier page has led to it."""
    pairings = [Pairing(sample, other) for other in pages if other is not sample]
    taken = {_place(spans) for column in known if (spans := column.cells.get(sample))}
    fresh = [spans for spans in Variation(sample, pairings).candidates() if _place(spans) not in taken]
    fresh.sort(key=lambda spans: prominence(sample, spans), reverse=True)
    for spans in fresh[: _MAX_FROM_ANOTHER if known else _MAX_FROM_THE_FIRST]:
        mark = Mark(sample, spans)
        cells, confidences = {sample: spans}, dict.fromkeys(pages, 0.0) | {sample: 1.0}
        for pairing in pairings:
            if (reading := mark.read(pairing)) and reading.confidence >= _MIN_CONFIDENCE:
                cells[pairing.page], confidences[pairing.page] = reading.spans, reading.confidence
        yield Column(cells, confidences)


def _place(spans: tuple[ValueSpan, ...]) -> object:
    return spans[0].node if spans[0].attribute else (spans[0].start, spans[-1].end)


def _distinct(columns: list[Column]) -> list[Column]:
    """The likeliest first, each having taken in those that repeat it, and no list's items by themselves."""
    lists = [each for each in columns if each.varies_in_length and each.first[1][0].node.tag in ("li", "a")]
    kept: list[Column] = []
    for column in sorted(columns, key=worth, reverse=True):
        if twin := next(filter(column.repeats, kept), None):
            twin.twins.append(column)
        elif sum(map(column.mostly_repeats, kept)) < 2 and not any(map(column.is_item_of, lists)):
            kept.append(column)
    return in_order(kept)


def _field(name: str, column: Column, samples: list[PageIndex]) -> Field:
    marks: list[Mark] = []
    for each in (column, *column.twins[:_MAX_TWINS]):
        tally = Tally(right=len(each.cells) - 1, doubtful=max(len(column.cells) - len(each.cells), 0))
        pages = [page for page in each.cells if page in samples and each.confidences[page] >= _CLEAR]
        marks += (Mark(page, each.cells[page], tally) for page in pages or [each.first[0]])
    return Field(name, tuple(marks), column.many)
