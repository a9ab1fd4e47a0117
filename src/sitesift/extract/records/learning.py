"""Learn a list from a few of its records."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, ValueSpan
from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor, check_field_name
from sitesift.extract.records.columns import Column, SlotMatch
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import Cell, FieldReader, ListLayout, count_filled, landmarks_around
from sitesift.extract.records.locations import aside_signs, seems_hidden
from sitesift.extract.records.patterns import ListFinder, RecordPattern
from sitesift.extract.records.proposals import (
    Occurrences,
    Runs,
    complete_list,
    headings_among,
    held,
    holds,
    narrowed,
    pattern_of,
    propose,
)
from sitesift.extract.records.rule_learning import FieldExamples, RuleLearner
from sitesift.extract.records.rules import EDGES, is_link_to, plain
from sitesift.extract.records.slots import Slot, sample_of
from sitesift.extract.records.traits import typical
from sitesift.extract.records.wrapper import ListModel, RecordField, RecordsWrapper
from sitesift.extract.records.wrapper_divs import wrapper_divs_near
from sitesift.extract.search import ValueFinder
from sitesift.model.changes import Record, Value
from sitesift.model.urls import without_credentials

_MAX_EXAMPLES_PLACED = 3  # These say what a record is. Any more only help to choose the rules.
_MAX_ANCHORS = 3
_MAX_TRIED = 8
_MAX_COLUMNS = 80


class _CandidateLayout(NamedTuple):
    """A layout that was tried on the examples, and how it fared."""

    layout: ListLayout
    records: list[Node]
    wrong: list[tuple[str, str]]  # The fields and values that it does not reproduce.
    inherited: int
    score: int  # The records whose values look like the examples, less the outliers.


def learn_records(examples: Sequence[tuple[ParsedPage, list[Record]]]) -> Extractor:
    fields: dict[str, RecordField] = {}
    layouts: list[ListLayout] = []
    for _, records in examples:
        fields = _with_fields_of(records, fields)
    for page, records in examples:
        if any(any(record.values()) for record in records):
            layouts += _LayoutLearner(page, records, fields, len(layouts)).layouts()
    if blank := [name for name, each in fields.items() if not each.example] if fields else ["field"]:
        raise InputError(f"no example record has a value for {blank[0]!r}: give one that does")
    return RecordsWrapper(ListModel(tuple(fields.values()), tuple(layouts)))


def teach_records(extractor: Extractor, page: ParsedPage, records: list[Record]) -> Extractor:
    """Add the fields that are new, and read pages like this one as its examples say."""
    if not isinstance(extractor, RecordsWrapper) or not any(any(record.values()) for record in records):
        raise InputError("a wrapper of records is taught by records: give the values of one or two")
    old = extractor.model
    fields = _with_fields_of(records, {each.name: each for each in old.fields})
    learner = _LayoutLearner(page, records, fields, max(layout.lesson for layout in old.layouts) + 1)
    layouts = learner.layouts([layout.pattern for layout in old.layouts])
    return _with_nulls(
        RecordsWrapper(ListModel(tuple(fields.values()), (*layouts, *old.layouts))), page, records
    )


def layout_of(
    page: RecordIndex,
    pattern: RecordPattern,
    slots: Sequence[Slot],
    readers: dict[str, FieldReader],
    examples: Collection[int] = (0,),
    lesson: int = 0,
) -> ListLayout:
    """Keeps the columns that are read, and as many of the commonest others as there is room for.

    `examples` are the numbers of the records whose values are known to be wanted.
    """
    records = list(slots[0].members.values())
    used = {rule.column for reader in readers.values() for rule in reader.rules}
    ranked = sorted(range(len(slots)), key=lambda index: (index not in used, -len(slots[index].members)))
    kept = sorted(ranked[: max(_MAX_COLUMNS, len(used))])
    matches = {index: SlotMatch(slot, 1.0) for index, slot in enumerate(slots)}

    def finished(reader: FieldReader) -> FieldReader:
        shown = replace(reader, shown_only=True)
        cells = reader.cells(page, records, matches)
        shown_cells = shown.cells(page, records, matches) if page.tree.hidden else cells
        return replace(
            reader,
            rules=tuple(replace(rule, column=kept.index(rule.column)) for rule in reader.rules),
            usual=count_filled(cells) >= 0.9 * len(records),
            shown_only=all(shown_cells[number] == cells[number] for number in examples),
        )

    readers = {name: finished(reader) for name, reader in readers.items()}
    columns = tuple(Column.of(page, slots[index], len(records)) for index in kept)
    shells = tuple(sorted(wrapper_divs_near(page.tree, records)))
    return ListLayout(pattern, columns, readers, landmarks_around(page, records), shells, lesson)


class _LayoutLearner:
    """Learns the layout of a list from the example records of one page."""

    def __init__(
        self, page: ParsedPage, records: list[Record], fields: dict[str, RecordField], number: int
    ) -> None:
        self._address = without_credentials(page.page.address)
        self._page = RecordIndex(page.tree)
        self._finder = ValueFinder(self._page.tree)
        self._fields, self._number = fields, number
        self._examples = [record for record in records if any(record.values())]
        self._occurrences = [
            {name: self._find(name, _listed(value)) for name, value in record.items() if value}
            for record in self._examples
        ]

    def layouts(self, known: Sequence[RecordPattern] = ()) -> list[ListLayout]:
        numbers = list(range(len(self._examples)))
        for pattern in known:
            found_list = ListFinder(pattern, self._page).best()
            if (
                found_list
                and (candidate := self._try(pattern, found_list.records, numbers))
                and not candidate.wrong
            ):
                return [candidate.layout]
        best = self._best(numbers)
        if best and not best.wrong:
            return [best.layout]
        # The first record may be set apart from the others, in markup of its own.
        apart = [self._best(group) for group in (numbers[:1], numbers[1:])] if numbers[1:] else [None]
        if all(candidate and not candidate.wrong for candidate in apart) and self._are_apart(apart):
            return [candidate.layout for candidate in apart if candidate]
        where = f"on {self._address}" if self._address else "on the page"
        if best:
            name, value = best.wrong[0]
            raise InputError(
                f"{name}: {value[:80]!r} is {where}, but not with the rest of its record: check that example"
            )
        raise InputError(
            f"the example records are {where}, but not as items of one list: give two neighbours"
        )

    def _are_apart(self, candidates: Sequence[_CandidateLayout | None]) -> bool:
        first, second = (
            {record.start for record in candidate.records} if candidate else set() for candidate in candidates
        )
        return first.isdisjoint(second) and len(second) > 1

    def _find(self, name: str, values: list[str]) -> list[ValueSpan]:
        """The occurrences of the last value. InputError if any of the values is not on the page."""
        spans: list[ValueSpan] = []
        for value in values:
            if not (
                spans := self._finder.find(value.strip(EDGES) or value) or self._spelled_otherwise(value)
            ):
                raise self._finder.not_found(name, value, self._address)
        return spans

    def _spelled_otherwise(self, value: str) -> list[ValueSpan]:
        """Where the value stands as a relative link, or with a footnote mark in its middle."""
        page, wanted, spans = self._page, plain(value), []
        for node in page.tree.nodes:
            for name in ("href", "src") if "://" in value else ():
                if is_link_to(node.attribute(name) or "", value):
                    spans.append(ValueSpan(node, node.start, node.start, attribute=name))
            own = (each.text for each in page.tree.segments[node.start : node.end] if each.node is node)
            if node.children and node.end - node.start < 20 and plain("".join(own)) == wanted:
                spans.append(ValueSpan(node, node.start, node.end))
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
            pattern, records = self._completed(runs, self._occurrences[group[0]])
            extents = tuple((record.start, record.end) for record in records)
            hopeless = best and not (best.wrong or best.inherited) and len(records) <= best.score
            if records and not hopeless and (key := (extents, *(head.start for head in heads))) not in tried:
                tried.add(key)
                candidate = self._try(pattern, records, group, heads)
                if candidate and (best is None or _beats(candidate, best)):
                    best, bar = candidate, bar if candidate.wrong else rank[:2]
        return best

    def _is_covered_by(self, best: _CandidateLayout, runs: Runs) -> bool:
        """Whether the runs are records of a list that already reads every example and has no outlier."""
        if best.wrong or best.inherited or best.score < len(best.records):
            return False
        return set(runs) <= {tuple(self._page.contents(record)) for record in best.records}

    def _completed(self, runs: Runs, occurrences: Occurrences) -> tuple[RecordPattern, list[Node]]:
        """The list that these examples belong to; no records if it would leave one of them out."""
        page, heads = self._page, [run[0] for run in runs]
        pattern = pattern_of(page, runs)
        headings = (typical(page, [node]) for node in headings_among(page, runs[0], occurrences)[-1:])
        pattern, records = complete_list(
            page, replace(pattern, followers=(*pattern.followers, *headings)), heads
        )
        if not set(heads) <= {page.contents(record)[0] for record in records}:
            return pattern, []
        narrow = narrowed(page, pattern, records, heads, list(self._fields))
        return (pattern, records) if narrow == pattern else complete_list(page, narrow, heads)

    def _proposals(self, group: list[int]) -> list[tuple[Runs, tuple[int, bool, int]]]:
        """What a record may be, with a rank: higher as more values stand in their record or before it."""
        occurrences = [self._occurrences[index] for index in group]
        distinct = {
            name: len({str(self._examples[index].get(name)) for index in group}) for name in occurrences[0]
        }
        anchors = sorted(occurrences[0], key=lambda name: (-distinct[name], len(occurrences[0][name])))
        first = min(occurrences[0], key=lambda name: occurrences[0][name][0].start)
        anchors = list(dict.fromkeys([*anchors[:_MAX_ANCHORS], first]))
        proposals = dict.fromkeys(
            runs for anchor in anchors for runs in propose(self._page, occurrences, anchor)
        )
        return sorted(
            ((runs, _proposal_rank(runs, occurrences)) for runs in proposals), key=itemgetter(1), reverse=True
        )

    def _try(
        self, pattern: RecordPattern, records: list[Node], group: list[int], heads: Sequence[Node] = ()
    ) -> _CandidateLayout | None:
        page = self._page
        runs = [page.contents(record) for record in records]
        numbers = [number for head in heads for number, run in enumerate(runs) if run[0] is head]
        for index in group[len(numbers) :]:
            free = [number for number in range(len(runs)) if number not in numbers]
            numbers += sorted(free, key=lambda number: -held(runs[number], self._occurrences[index]))[:1]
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
            values = {number: _listed(example.get(name)) for number, example in examples.items()}
            if any(values.values()):
                wanted = FieldExamples(name, values, field.many)
                readers[name], missed = learner.fit(wanted)
                strange |= learner.outliers(wanted, readers[name])
                wrong += [(name, values[number][0]) for number in missed]
        inherited = sum(bool(reader.heading and not reader.heading.once) for reader in readers.values())
        layout = layout_of(page, pattern, learner.slots, readers, examples, self._number)
        score = len(records) - 2 * len(strange) * len(records) // len(sample)
        return _CandidateLayout(layout, records, wrong, inherited, score)


def _proposal_rank(runs: Runs, occurrences: Sequence[Occurrences]) -> tuple[int, bool, int]:
    head = runs[0][0]
    placed = sum(
        any(holds(run, span) or span.start <= run[0].start for span in spans)
        for run, each in zip(runs, occurrences, strict=True)
        for spans in each.values()
    )
    return placed, _in_plain_view(head), sum(map(held, runs, occurrences))


def _in_plain_view(node: Node) -> bool:
    return not (node.is_data or aside_signs(node) or seems_hidden(node))


def _beats(candidate: _CandidateLayout, best: _CandidateLayout) -> bool:
    """Whether a candidate is better. More records win, but must be many more if values stand outside them."""
    if len(candidate.wrong) != len(best.wrong):
        return len(candidate.wrong) < len(best.wrong)
    if _in_plain_view(candidate.records[0]) != _in_plain_view(best.records[0]):
        return _in_plain_view(candidate.records[0])
    if candidate.inherited >= len(candidate.layout.readers):
        return False
    if candidate.inherited < best.inherited:
        return candidate.score * 1.3 > best.score
    return candidate.score > max(
        best.score, best.score * (1.3 if candidate.inherited > best.inherited else 1)
    )


def _with_fields_of(records: Sequence[Record], known: dict[str, RecordField]) -> dict[str, RecordField]:
    fields = dict(known)
    for record in records:
        for name, value in record.items():
            check_field_name(name)
            old = fields.get(name, RecordField(name))
            example = old.example or "; ".join(_listed(value))[:80]
            fields[name] = replace(old, many=old.many or isinstance(value, list), example=example)
    return fields


def _listed(value: Value) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []


def _with_nulls(wrapper: RecordsWrapper, page: ParsedPage, records: list[Record]) -> RecordsWrapper:
    """Make the wrapper reject what it reads where an example says null, and whatever looks like that."""
    rows = [row for row, _ in wrapper.rows(page)]
    fields = {field.name: field for field in wrapper.model.fields}
    for record in records:
        row = next((row for row in rows if _is_row_of(record, row)), {})
        for name, value in record.items():
            if name in row and not value:
                fields[name] = _rejecting(fields[name], row[name], wrapper.model)
            elif value in fields[name].wrong_texts:  # A later example takes an earlier one back.
                kept = tuple(text for text in fields[name].wrong_texts if text != value)
                fields[name] = replace(fields[name], wrong_texts=kept)
    return RecordsWrapper(replace(wrapper.model, fields=tuple(fields.values())))


def _is_row_of(record: Record, row: dict[str, Cell]) -> bool:
    given = {name: value if isinstance(value, str) else value[0] for name, value in record.items() if value}
    return bool(given) and all(
        name in row and plain(row[name].value) == plain(text) for name, text in given.items()
    )


def _rejecting(field: RecordField, mistake: Cell, model: ListModel) -> RecordField:
    usual = {name for layout in model.layouts for name in _names_read(layout, field)}
    strange = [name for node in mistake.nodes for name in node.classes if name not in usual]
    texts, names = (*field.wrong_texts, mistake.value), dict.fromkeys((*field.wrong_names, *strange))
    return replace(field, wrong_texts=texts, wrong_names=tuple(names))


def _names_read(layout: ListLayout, field: RecordField) -> list[str]:
    """The classes of the elements that the layout was taught to read the field from."""
    reader = layout.readers.get(field.name)
    rules = reader.rules if reader and not reader.heading else ()
    return [name for rule in rules for name in (rule.each_name, *layout.columns[rule.column].names)]
