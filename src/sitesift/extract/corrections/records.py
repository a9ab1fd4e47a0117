"""Learn one column of a list again. No record is lost, and the other columns stay as they are."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Literal, get_args

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.errors import InputError, MismatchError
from sitesift.extract.corrections.model import CellId, CellValue, ColumnValues, Relearner
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor
from sitesift.extract.records.columns import Column, match_columns
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import FieldReader, ListLayout
from sitesift.extract.records.learning import finished_reader, rejecting
from sitesift.extract.records.members import candidate_lists
from sitesift.extract.records.rule_learning import FieldExamples, RuleLearner
from sitesift.extract.records.slots import sample_of
from sitesift.extract.records.wrapper import RecordField, RecordsWrapper
from sitesift.extract.records.wrapper_divs import unwrapped
from sitesift.extract.search import ValueFinder

_MAX_EXAMPLES = 8  # Of the cells that should stay as they are.
# Where the column's old rules stand beside the new ones. They are tried in this order.
_OldRules = Literal["after", "before", "none"]


class RecordsRelearner(Relearner):
    def __init__(self, wrapper: RecordsWrapper, name: str, pages: Sequence[ParsedPage]) -> None:
        super().__init__()
        self._wrapper, self._name, self._pages = wrapper, name, pages

    def from_one(self, cell: CellId, example: CellValue) -> Extractor:
        return self._taught(cell.page, {cell: example})

    def candidates(self, corrections: ColumnValues, wanted: ColumnValues) -> Iterator[Extractor]:
        """A record counts by the fields that it has, so some new rules would lose a row."""
        rows = self.column(self._wrapper).keys()
        return (each for each in self._variants(corrections, wanted) if self.column(each).keys() >= rows)

    def _variants(self, corrections: ColumnValues, wanted: ColumnValues) -> Iterator[Extractor]:
        cell = list(corrections)[-1]
        own = {each: value for each, value in corrections.items() if each.page == cell.page}
        filled = [(each, value) for each, value in wanted.items() if each.page == cell.page and value.value]
        more = dict(islice(filled, 0, None, len(filled) // _MAX_EXAMPLES + 1)) | own
        if not corrections[cell].value:
            yield from self._rejecting(cell)
        for examples, old_rules in product((own, more), get_args(_OldRules)):
            with suppress(InputError):
                yield self._taught(cell.page, examples, old_rules)

    def cells(self, extractor: Extractor) -> Iterator[tuple[CellId, CellValue]]:
        for number, page in enumerate(self._pages):
            with suppress(MismatchError):
                for row in extractor.locate(page):
                    yield CellId(number, row.start), CellValue(row.data[self._name])

    def _rejecting(self, cell: CellId) -> Iterator[Extractor]:
        """Wrappers that give null for what the cell read: by its text and classes, or by its text alone."""
        wrapper, field = self._wrapper, self._wrapper.by_name[self._name]
        for row in wrapper.rows(self._pages[cell.page]):
            if row.head.start == cell.row and (mistake := row.cells.get(self._name)):
                strict = rejecting(field, mistake, wrapper.layouts)
                for each in (strict, replace(strict, wrong_names=field.wrong_names)):
                    yield RecordsWrapper([*wrapper.by_name.values(), each], wrapper.layouts)

    def _taught(self, number: int, examples: ColumnValues, old_rules: _OldRules = "none") -> RecordsWrapper:
        """The wrapper with new rules for the field in each layout that has these records."""
        wrapper = self._wrapper
        values = [text for example in examples.values() for text in listed(example.value)]
        if not values:
            raise InputError("a column needs a value in one record")
        field = wrapper.by_name.get(self._name) or RecordField(self._name, example=values[0][:80])
        many = field.many or any(len(listed(example.value)) > 1 for example in examples.values())
        wrong_texts = tuple(text for text in field.wrong_texts if text not in values)
        field = replace(field, many=many, wrong_texts=wrong_texts)
        indexes = wrapper.indexes(self._pages[number])
        layouts = [_relearned(layout, page, field, examples, old_rules) for layout, page in indexes]
        if not any(layouts):
            finder = ValueFinder(indexes[0][1].tree)
            if not finder.find(values[-1]):
                raise finder.not_found(self._name, values[-1], self._pages[number].page.address)
            raise InputError("that is on the page, but not in this row: pick a value of the row's own")
        kept = (new or old for new, old in zip(layouts, wrapper.layouts, strict=True))
        return RecordsWrapper([*wrapper.by_name.values(), field], kept)


def _relearned(
    layout: ListLayout, whole: RecordIndex, field: RecordField, examples: ColumnValues, old_rules: _OldRules
) -> ListLayout | None:
    """None if the layout lacks the examples' records, or if no rule reads the examples."""
    if not (found := _list_with(layout, whole, {cell.row for cell in examples})):
        return None
    page, records = found
    starts = {cell.row: example for cell, example in examples.items()}
    records = sample_of(records, [number for number, record in enumerate(records) if record.start in starts])
    given = {number: starts[record.start] for number, record in enumerate(records) if record.start in starts}
    values = {number: listed(example.value) for number, example in given.items()}
    if not any(values.values()):
        return None
    pointed = {number: node for number, example in given.items() if (node := example.node_in(whole.tree))}
    learner = RuleLearner(page, ValueFinder(page.tree), records)
    reader, missed = learner.fit(FieldExamples(field.name, values, field.many, pointed))
    if missed or not reader.rules:
        return None
    reader = finished_reader(page, learner.slots, reader, given)
    numbers = {match.slot: at for at, match in match_columns(layout.columns, page, learner.slots).items()}
    columns, rules = list(layout.columns), []
    for rule in reader.rules:
        if (slot := learner.slots[rule.column]) not in numbers:
            numbers[slot] = len(columns)
            columns.append(Column.of(page, slot, len(records)))
        rules.append(replace(rule, column=numbers[slot]))
    reader = _joined(replace(reader, rules=tuple(rules)), layout.readers.get(field.name), old_rules)
    return replace(layout, columns=tuple(columns), readers=layout.readers | {field.name: reader})


def _list_with(
    layout: ListLayout, page: RecordIndex, starts: set[int]
) -> tuple[RecordIndex, list[Node]] | None:
    """The view of the page in which the layout finds a record at one of the starts, and all its records."""
    for is_unwrapped in (False, True):
        view = RecordIndex(unwrapped(page.tree, layout.shells)) if is_unwrapped else page
        for found in candidate_lists(view, layout.pattern):
            if any(record.start in starts for record in found.records):
                return view, found.records
    return None


def _joined(new: FieldReader, old: FieldReader | None, old_rules: _OldRules) -> FieldReader:
    """A field is read by the first rule that finds anything, so the order says which kind of record wins."""
    # A row is dropped if it lacks most of the usual fields, and a correction must not change the rows.
    new = replace(new, usual=bool(old and old.usual and new.usual))
    if old is None or old_rules == "none" or old.heading or new.heading:
        return new
    first, second = (old, new) if old_rules == "before" else (new, old)
    return replace(first, rules=tuple(dict.fromkeys((*first.rules, *second.rules))), usual=old.usual)
