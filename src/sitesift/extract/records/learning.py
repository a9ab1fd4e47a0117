"""Learn a list from a few of its records."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, ValueSpan
from sitesift.errors import InputError
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor
from sitesift.extract.records.columns import Column, SlotMatch
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import Cell, FieldReader, ListLayout, count_filled, landmarks_around
from sitesift.extract.records.locations import is_in_plain_view
from sitesift.extract.records.members import with_other_members
from sitesift.extract.records.patterns import ListFinder, RecordPattern
from sitesift.extract.records.prices import role_of
from sitesift.extract.records.proposals import Runs, count_held, find_list, ranked_proposals
from sitesift.extract.records.rule_learning import FieldExamples, RuleLearner
from sitesift.extract.records.rules import EDGES, comparable, is_link_to
from sitesift.extract.records.slots import Slot, sample_of
from sitesift.extract.records.weights import RecordLearningWeights as Weights
from sitesift.extract.records.wrapper import RecordField, RecordsWrapper
from sitesift.extract.records.wrapper_divs import wrapper_divs_near
from sitesift.extract.scripts import ScriptSearch
from sitesift.extract.search import ValueFinder
from sitesift.model.changes import Record
from sitesift.model.urls import without_credentials

_MAX_EXAMPLES_PLACED = 3  # These locate the records. Any more only help to choose the rules.
_MAX_ANCHORS = 3
_MAX_TRIED = 8
_MAX_COLUMNS = 80


class _CandidateLayout(NamedTuple):
    """A layout that was tried on the examples, and how it fared."""

    layout: ListLayout
    records: list[Node]
    wrong: list[tuple[str, str]]  # The fields and values that it does not reproduce.
    inherited: int  # How many fields it reads from headings above the records.
    score: int  # The records whose values look like the examples, less the outliers.


def learn_records(examples: Sequence[tuple[ParsedPage, list[Record]]]) -> Extractor:
    fields: dict[str, RecordField] = {}
    layouts: list[ListLayout] = []
    for _, records in examples:
        fields = _with_fields_of(records, fields)
    for page, records in examples:
        if any(any(record.values()) for record in records):
            layouts += _layouts(page, records, fields, len(layouts))
    if blank := [name for name, each in fields.items() if not each.example] if fields else ["field"]:
        raise InputError(f"no example record has a value for {blank[0]!r}: give one that does")
    return RecordsWrapper(fields.values(), layouts)


def teach_records(extractor: Extractor, page: ParsedPage, records: list[Record]) -> Extractor:
    """Add the fields that are new, and read pages like this one as its examples say."""
    if not isinstance(extractor, RecordsWrapper) or not any(any(record.values()) for record in records):
        raise InputError("a wrapper of records is taught by records: give the values of one or two")
    fields, old = _with_fields_of(records, extractor.by_name), extractor.layouts
    lesson = max(layout.lesson for layout in old) + 1
    layouts = _layouts(page, records, fields, lesson, [layout.pattern for layout in old])
    return _with_nulls(RecordsWrapper(fields.values(), (*layouts, *old)), page, records)


def _layouts(
    page: ParsedPage,
    records: list[Record],
    fields: dict[str, RecordField],
    lesson: int,
    known: Sequence[RecordPattern] = (),
) -> list[ListLayout]:
    """From what the page shows, or failing that from the data of its scripts."""
    address = without_credentials(page.page.address)
    errors = []
    for in_scripts in (True, False) if page.is_script else (False, True):
        index = RecordIndex(page.script_tree) if in_scripts else RecordIndex(page.tree, page)
        examples = list(map(ScriptSearch(page).respelled, records)) if in_scripts else records
        try:
            return _LayoutLearner(index, address, examples, fields, lesson).layouts(known)
        except InputError as error:
            errors.append(error)
    raise errors[0]


def layout_of(
    page: RecordIndex,
    pattern: RecordPattern,
    slots: Sequence[Slot],
    readers: dict[str, FieldReader],
    examples: Collection[int] = (0,),
    page_number: int = 0,
) -> ListLayout:
    """The layout to store. It has the columns that are read, and the commonest others up to a limit.

    `examples` are the numbers of the records whose values are known to be wanted.
    """
    records = list(slots[0].members.values())
    used = {rule.column for reader in readers.values() for rule in reader.rules}
    ranked = sorted(range(len(slots)), key=lambda index: (index not in used, -len(slots[index].members)))
    kept = sorted(ranked[: max(_MAX_COLUMNS, len(used))])

    def finished(reader: FieldReader) -> FieldReader:
        rules = tuple(replace(rule, column=kept.index(rule.column)) for rule in reader.rules)
        return replace(finished_reader(page, slots, reader, examples), rules=rules)

    readers = {name: finished(reader) for name, reader in readers.items()}
    columns = tuple(Column.of(page, slots[index], len(records)) for index in kept)
    shells = tuple(sorted(wrapper_divs_near(page.tree, records)))
    landmarks = landmarks_around(page, records)
    return ListLayout(pattern, columns, readers, landmarks, shells, page_number, page.tree.has_subdocuments)


def finished_reader(
    page: RecordIndex, slots: Sequence[Slot], reader: FieldReader, examples: Collection[int]
) -> FieldReader:
    """The reader, with what its cells on the example page show of the field."""
    records = list(slots[0].members.values())
    matches = {index: SlotMatch(slot, 1.0) for index, slot in enumerate(slots)}
    cells = reader.cells(page, records, matches)
    shown_cells = (
        replace(reader, shown_only=True).cells(page, records, matches) if page.tree.hidden else cells
    )
    given = ((records[number], cell) for number in examples if (cell := cells[number]))
    return replace(
        reader,
        price=role_of(page.tree, ((record, (cell.value, cell.node)) for record, cell in given)),
        usual=count_filled(cells) >= Weights.min_usual_share * len(records),
        variants=not (reader.heading or reader.ditto),
        shown_only=all(shown_cells[number] == cells[number] for number in examples),
    )


class _LayoutLearner:
    """Learns the layout of a list from the example records of one page."""

    def __init__(
        self,
        page: RecordIndex,
        address: str,
        records: list[Record],
        fields: dict[str, RecordField],
        page_number: int,
    ) -> None:
        self._address = address
        self._page = page
        self._finder = ValueFinder(self._page.tree)
        self._fields, self._page_number = fields, page_number
        self._examples = [record for record in records if any(record.values())]
        self._occurrences = [
            {name: self._find(name, listed(value)) for name, value in record.items() if value}
            for record in self._examples
        ]

    def layouts(self, known: Sequence[RecordPattern] = ()) -> list[ListLayout]:
        numbers = list(range(len(self._examples)))
        for pattern in known:
            found = ListFinder(pattern, self._page).best()
            if found and (candidate := self._try(pattern, found.records, numbers)) and not candidate.wrong:
                return [candidate.layout]
        best = self._best(numbers)
        if best and not best.wrong:
            return [self._joined(best, numbers).layout]
        # The first record may be set apart from the others, in markup of its own.
        first, rest = (self._best(numbers[:1]), self._best(numbers[1:])) if numbers[1:] else (None, None)
        if first and rest and not (first.wrong or rest.wrong):
            starts = {record.start for record in rest.records}
            if len(starts) > 1 and starts.isdisjoint(record.start for record in first.records):
                return [first.layout, rest.layout]
        where = f"on {self._address}" if self._address else "on the page"
        if best:
            name, value = best.wrong[0]
            raise InputError(
                f"{name}: {value[:80]!r} is {where}, but not with the rest of its record: check that example"
            )
        raise InputError(
            f"the example records are {where}, but not as items of one list: give two neighbours"
        )

    def _joined(self, candidate: _CandidateLayout, group: list[int]) -> _CandidateLayout:
        """The candidate with the other items of its list, unless the examples have passed over some."""
        pattern, page = candidate.layout.pattern, self._page
        if not pattern.may_join_members:
            return candidate
        pattern = replace(pattern, joins_members=True)
        records = with_other_members(page, pattern, candidate.records)
        if records[0].start < candidate.records[0].start:
            return candidate
        if len(records) == len(candidate.records):
            return candidate._replace(layout=replace(candidate.layout, pattern=pattern))
        joined = self._try(pattern, records, group)
        return joined if joined and not joined.wrong else candidate

    def _find(self, name: str, values: list[str]) -> list[ValueSpan]:
        """The occurrences of the last value. InputError if any of the values is not on the page."""
        spans: list[ValueSpan] = []
        for value in values:
            spans = self._finder.find(value.strip(EDGES) or value) or self._spelled_otherwise(value)
            if not spans:
                raise self._finder.not_found(name, value, self._address)
        return spans

    def _spelled_otherwise(self, value: str) -> list[ValueSpan]:
        """Where the value stands as a relative link, or with a footnote mark in its middle."""
        page, wanted, spans = self._page, comparable(value), []
        for node in page.tree.nodes:
            for name in ("href", "src") if "://" in value else ():
                if is_link_to(node.attribute(name) or "", value):
                    spans.append(ValueSpan.of(node, name))
            own = (each.text for each in page.tree.text_runs_of(node) if each.node is node)
            if node.children and node.size < 20 and comparable("".join(own)) == wanted:
                spans.append(ValueSpan.of(node))
        return spans

    def _best(self, group: list[int]) -> _CandidateLayout | None:
        best: _CandidateLayout | None = None
        bar, tried = (0, False), set()
        for runs, rank in self._proposals(group[:_MAX_EXAMPLES_PLACED])[:_MAX_TRIED]:
            if rank[:2] < bar:
                break
            heads = [run[0] for run in runs]
            if best and self._is_covered_by(best, runs):
                continue
            pattern, records = find_list(self._page, runs, self._occurrences[group[0]], list(self._fields))
            extents = tuple((record.start, record.end) for record in records)
            hopeless = best and not (best.wrong or best.inherited) and len(records) <= best.score
            if records and not hopeless and (key := (extents, *(head.start for head in heads))) not in tried:
                tried.add(key)
                candidate = self._try(pattern, records, group, heads)
                if candidate and (best is None or _beats(candidate, best)):
                    best, bar = candidate, bar if candidate.wrong else rank[:2]
        return best

    def _is_covered_by(self, best: _CandidateLayout, runs: Runs) -> bool:
        """Whether `best` is flawless and already has these runs as records, so they need no trial."""
        if best.wrong or best.inherited or best.score < len(best.records):
            return False
        return set(runs) <= {tuple(self._page.contents(record)) for record in best.records}

    def _proposals(self, group: list[int]) -> list[tuple[Runs, tuple[int, bool, int]]]:
        """Candidate records around the fields that differ most between the examples, and the first."""
        occurrences = [self._occurrences[index] for index in group]
        places, examples = occurrences[0], [self._examples[index] for index in group]
        distinct = {name: len({str(example.get(name)) for example in examples}) for name in places}
        anchors = sorted(places, key=lambda name: (-distinct[name], len(places[name])))[:_MAX_ANCHORS]
        first = min(places, key=lambda name: places[name][0].start)
        return ranked_proposals(self._page, occurrences, dict.fromkeys([*anchors, first]))

    def _try(
        self, pattern: RecordPattern, records: list[Node], group: list[int], heads: Sequence[Node] = ()
    ) -> _CandidateLayout | None:
        page = self._page
        runs = [page.contents(record) for record in records]
        numbers = [number for head in heads for number, run in enumerate(runs) if run[0] is head]
        for index in group[len(numbers) :]:
            free = [number for number in range(len(runs)) if number not in numbers]
            free.sort(key=lambda number: -count_held(runs[number], self._occurrences[index]))
            numbers += free[:1]
        if len(numbers) < len(group):
            return None
        sample = sample_of(records, numbers)
        learner = RuleLearner(page, self._finder, sample)
        examples = {
            sample.index(records[number]): self._examples[index]
            for number, index in zip(numbers, group, strict=True)
        }
        readers, wrong, strange = {}, [], set()
        for name, field in self._fields.items():
            values = {number: listed(example.get(name)) for number, example in examples.items()}
            if any(values.values()):
                wanted = FieldExamples(name, values, field.many)
                readers[name], missed = learner.fit(wanted)
                strange |= learner.outliers(wanted, readers[name])
                wrong += [(name, values[number][0]) for number in missed]
        inherited = sum(bool(reader.heading and not reader.heading.once) for reader in readers.values())
        layout = layout_of(page, pattern, learner.slots, readers, examples, self._page_number)
        score = len(records) - Weights.outlier_cost * len(strange) * len(records) // len(sample)
        return _CandidateLayout(layout, records, wrong, inherited, score)


def _beats(candidate: _CandidateLayout, best: _CandidateLayout) -> bool:
    """Whether a candidate is better. More records win, but must be many more if values stand outside them."""
    if len(candidate.wrong) != len(best.wrong):
        return len(candidate.wrong) < len(best.wrong)
    if is_in_plain_view(candidate.records[0]) != is_in_plain_view(best.records[0]):
        return is_in_plain_view(candidate.records[0])
    if candidate.inherited >= len(candidate.layout.readers):
        return False
    if candidate.inherited < best.inherited:
        return candidate.score * Weights.heading_margin > best.score
    margin = Weights.heading_margin if candidate.inherited > best.inherited and best.score > 0 else 1
    return candidate.score > best.score * margin


def _with_fields_of(records: Sequence[Record], known: dict[str, RecordField]) -> dict[str, RecordField]:
    fields = dict(known)
    for record in records:
        for name, value in record.items():
            old = fields.get(name, RecordField(name))
            example = old.example or "; ".join(listed(value))[:80]
            fields[name] = replace(old, many=old.many or isinstance(value, list), example=example)
    return fields


def _with_nulls(wrapper: RecordsWrapper, page: ParsedPage, records: list[Record]) -> RecordsWrapper:
    """Make the wrapper reject what it reads where an example says null, and whatever looks like that."""
    rows = [row.cells for row in wrapper.rows(page)]
    fields = dict(wrapper.by_name)
    for record in records:
        row = next((row for row in rows if _is_row_of(record, row)), {})
        for name, value in record.items():
            if name in row and not value:
                fields[name] = rejecting(fields[name], row[name], wrapper.layouts)
            elif value in fields[name].wrong_texts:  # A later example takes an earlier one back.
                kept = tuple(text for text in fields[name].wrong_texts if text != value)
                fields[name] = replace(fields[name], wrong_texts=kept)
    return RecordsWrapper(fields.values(), wrapper.layouts)


def _is_row_of(record: Record, row: dict[str, Cell]) -> bool:
    given = {name: comparable(listed(value)[0]) for name, value in record.items() if value}
    return bool(given) and all(name in row and comparable(row[name].value) == given[name] for name in given)


def rejecting(field: RecordField, mistake: Cell, layouts: Sequence[ListLayout]) -> RecordField:
    """The field, made to give null for what was read by mistake and for whatever looks like that."""
    usual = {name for layout in layouts for name in _names_read(layout, field)}
    strange = [name for node in mistake.nodes for name in node.classes if name not in usual]
    texts, names = (*field.wrong_texts, mistake.value), dict.fromkeys((*field.wrong_names, *strange))
    return replace(field, wrong_texts=texts, wrong_names=tuple(names))


def _names_read(layout: ListLayout, field: RecordField) -> list[str]:
    """The classes of the elements that the layout was taught to read the field from."""
    reader = layout.readers.get(field.name)
    rules = reader.rules if reader and not reader.heading else ()
    return [name for rule in rules for name in (rule.each_name, *layout.columns[rule.column].names)]
