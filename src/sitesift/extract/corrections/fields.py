"""Learn one field of a wrapper of fields again, from the values that it should have on some pages."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.extract.corrections.model import CellId, CellValue, ColumnValues, Relearner
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor, css_paths
from sitesift.extract.fields.learning import LabelledPage, marked_on
from sitesift.extract.fields.marks import MarkedField
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.wrapper import FieldWrapper, nodes_of
from sitesift.extract.scripts import ScriptSearch
from sitesift.extract.weights import MatchWeights

_MAX_ROUNDS = 4  # Each adds one example page to the wrapper, which every later reading must align.


class FieldRelearner(Relearner):
    def __init__(self, wrapper: FieldWrapper, name: str, pages: Sequence[ParsedPage]) -> None:
        super().__init__()
        self._wrapper, self._name, self._pages = wrapper, name, pages
        self._known = wrapper.by_name.get(name, MarkedField(name, ()))
        self._blank = replace(self._known, marks=())
        self._script_paths = set(wrapper.script_paths)
        self._indexes: dict[int, PageIndex] = {}

    def from_one(self, cell: CellId, example: CellValue) -> Extractor:
        search = ScriptSearch(self._pages[cell.page])
        if paths := search.paths(search.respelled({self._name: example.value})):
            self._script_paths |= paths
            self._indexes.clear()
        return self._learned(self._blank, {cell: example})

    def candidates(self, corrections: ColumnValues, wanted: ColumnValues) -> Iterator[Extractor]:
        cell, right = list(corrections.items())[-1]
        relearned = self._relearned(corrections, wanted)
        mistake = (
            None if right.value else self._alone(self._wrapper).matches(self._index(cell.page))[self._name]
        )
        if mistake is None:
            return relearned
        field = replace(self._known, wrong_texts=(*self._known.wrong_texts, *mistake.values))
        by_text = [FieldWrapper([*self._wrapper.by_name.values(), field])]
        followers = (
            each for each, value in self.column(by_text[0]).items() if value.value and each not in wanted
        )
        # Where the mistake is just like a right value, a decoy would also empty pages not yet seen.
        looks_right = mistake.confidence >= MatchWeights.certain and next(followers, None) is None
        return chain(by_text, relearned) if looks_right else chain(relearned, by_text)

    def _relearned(self, corrections: ColumnValues, wanted: ColumnValues) -> Iterator[Extractor]:
        """The old marks are kept if they can be, since they may serve pages that are not among these."""
        for field in (self._known, self._blank):
            examples = dict(corrections)
            if not (field.marks or any(each.value for each in examples.values())):
                examples |= [(cell, each) for cell, each in wanted.items() if each.value][:1]
            with suppress(InputError):
                yield from self._with_more_examples(field, examples, wanted)

    def cells(self, extractor: Extractor) -> Iterator[tuple[CellId, CellValue]]:
        alone = self._alone(extractor)
        for number in range(len(self._pages)):
            match = alone.matches(self._index(number))[self._name]
            place = next(iter(css_paths(nodes_of(match))), "")
            yield CellId(number), CellValue(list(match.values) if match else None, place)

    def _alone(self, extractor: Extractor) -> FieldWrapper:
        """The field without the others, as its file would read."""
        return FieldWrapper.from_json(extractor.with_fields({self._name: self._name}).to_json())

    def _with_more_examples(
        self, field: MarkedField, examples: dict[CellId, CellValue], wanted: ColumnValues
    ) -> Iterator[Extractor]:
        """Learn, then again with a page that was read wrongly among the examples, and so on."""
        for _ in range(_MAX_ROUNDS):
            yield (learned := self._learned(field, examples))
            read = self.column(learned)
            missed = [cell for cell in wanted if cell not in examples and not wanted[cell].says(read[cell])]
            if not missed:
                return
            examples[missed[0]] = wanted[missed[0]]

    def _learned(self, field: MarkedField, examples: ColumnValues) -> FieldWrapper:
        taught = [self._labelled(cell.page, example) for cell, example in examples.items()]
        rest = (number for number in range(len(self._pages)) if CellId(number) not in examples)
        [field] = marked_on([field], taught, [LabelledPage(self._index(number), {}) for number in rest])
        others = list(self._wrapper.by_name.values())
        for labelled in taught:  # All the fields share one stored copy of a page.
            others = list(map(labelled.without_earlier_marks, others))
        return FieldWrapper([*others, field])

    def _labelled(self, number: int, example: CellValue) -> LabelledPage:
        source, page = self._pages[number], self._index(number)
        value = ScriptSearch(source).respelled({self._name: example.value})[self._name]
        labelled = LabelledPage(page, {self._name: tuple(listed(value))}, source.page.address)
        labelled.pointed = example.node_in(page.tree)
        return labelled

    def _index(self, number: int) -> PageIndex:
        if number not in self._indexes:
            self._indexes[number] = PageIndex(self._pages[number].tree_with_scripts(self._script_paths))
        return self._indexes[number]
