"""Learn a list from a few of its records."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, ValueSpan
from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor, check_field_name
from sitesift.extract.records.columns import Column, Match
from sitesift.extract.records.cuts import EDGES, plain
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import Cell, Layout, Reader, count_filled, landmarks_around
from sitesift.extract.records.locations import aside_marks, seems_hidden
from sitesift.extract.records.patterns import Pattern, Search
from sitesift.extract.records.proposals import (
    Runs,
    Spots,
    headings_among,
    held,
    holds,
    narrowed,
    pattern_of,
    propose,
    settle,
)
from sitesift.extract.records.rule_learning import Fitter, Task
from sitesift.extract.records.rules import is_link_to
from sitesift.extract.records.slots import Slot, sample_of
from sitesift.extract.records.traits import typical
from sitesift.extract.records.wrapper import Field, Lessons, RecordsWrapper
from sitesift.extract.records.wrapper_divs import shells_near
from sitesift.extract.search import Finder
from sitesift.model.changes import Record, Value
from sitesift.model.urls import without_credentials

_EXAMPLES_PLACED = 3  # These say what a record is. Any more only help to choose the rules.
_MAX_ANCHORS = 3
_MAX_TRIED = 8
_MAX_COLUMNS = 80


class _Trial(NamedTuple):
    layout: Layout
    records: list[Node]
    wrong: list[tuple[str, str]]  # The fields and values that it does not reproduce.
    inherited: int
    worth: int  # The records whose values look like the examples, less those whose values do not.


def learn_records(examples: Sequence[tuple[ParsedPage, list[Record]]]) -> Extractor:
    fields: dict[str, Field] = {}
    layouts: list[Layout] = []
    for _, records in examples:
        fields = _with_fields_of(records, fields)
    for page, records in examples:
        if any(any(record.values()) for record in records):
            layouts += _Lesson(page, records, fields, len(layouts)).layouts()
    if blank := [name for name, each in fields.items() if not each.example] if fields else ["field"]:
        raise InputError(f"no example record has a value for {blank[0]!r}: give one that does")
    return RecordsWrapper(Lessons(tuple(fields.values()), tuple(layouts)))


def teach_records(extractor: Extractor, page: ParsedPage, records: list[Record]) -> Extractor:
    """Add the fields that are new, and read pages like this one as its examples say."""
    if not isinstance(extractor, RecordsWrapper) or not any(any(record.values()) for record in records):
        raise InputError("a wrapper of records is taught by records: give the values of one or two")
    old = extractor.lessons
    fields = _with_fields_of(records, {each.name: each for each in old.fields})
    lesson = _Lesson(page, records, fields, max(layout.lesson for layout in old.layouts) + 1)
    layouts = lesson.layouts([layout.pattern for layout in old.layouts])
    return with_nulls(
        RecordsWrapper(Lessons(tuple(fields.values()), (*layouts, *old.layouts))), page, records
    )


def layout_of(
    page: RecordIndex,
    pattern: Pattern,
    slots: Sequence[Slot],
    readers: dict[str, Reader],
    examples: Collection[int] = (0,),
    lesson: int = 0,
) -> Layout:
    """Keeps the columns that are read, and as many of the commonest others as there is room for.

    `examples` are the numbers of the records whose values are known to be wanted.
    """
    records = list(slots[0].members.values())
    used = {rule.column for reader in readers.values() for rule in reader.rules}
    ranked = sorted(range(len(slots)), key=lambda index: (index not in used, -len(slots[index].members)))
    kept = sorted(ranked[: max(_MAX_COLUMNS, len(used))])
    matches = {index: Match(slot, 1.0) for index, slot in enumerate(slots)}

    def finished(reader: Reader) -> Reader:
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
    shells = tuple(sorted(shells_near(page.tree, records)))
    return Layout(pattern, columns, readers, landmarks_around(page, records), shells, lesson)


class _Lesson:
    """The examples of one page."""

    def __init__(
        self, page: ParsedPage, records: list[Record], fields: dict[str, Field], number: int
    ) -> None:
        self._address = without_credentials(page.page.address)
        self._page = RecordIndex(page.tree)
        self._finder = Finder(self._page.tree)
        self._fields, self._number = fields, number
        self._examples = [record for record in records if any(record.values())]
        self._spots = [
            {name: self._find(name, _listed(value)) for name, value in record.items() if value}
            for record in self._examples
        ]

    def layouts(self, known: Sequence[Pattern] = ()) -> list[Layout]:
        everyone = list(range(len(self._examples)))
        for pattern in known:
            listing = Search(pattern, self._page).best()
            if listing and (trial := self._try(pattern, listing.records, everyone)) and not trial.wrong:
                return [trial.layout]
        best = self._best(everyone)
        if best and not best.wrong:
            return [best.layout]
        # The first record may be set apart from the others, in markup of its own.
        apart = [self._best(group) for group in (everyone[:1], everyone[1:])] if everyone[1:] else [None]
        if all(trial and not trial.wrong for trial in apart) and self._are_apart(apart):
            return [trial.layout for trial in apart if trial]
        where = f"on {self._address}" if self._address else "on the page"
        if best:
            name, value = best.wrong[0]
            raise InputError(
                f"{name}: {value[:80]!r} is {where}, but not with the rest of its record: check that example"
            )
        raise InputError(
            f"the example records are {where}, but not as items of one list: give two neighbours"
        )

    def _are_apart(self, trials: Sequence[_Trial | None]) -> bool:
        first, second = ({record.start for record in trial.records} if trial else set() for trial in trials)
        return first.isdisjoint(second) and len(second) > 1

    def _find(self, name: str, values: list[str]) -> list[ValueSpan]:
        """Where the last of the values stands, once it is sure that all are on the page."""
        spans: list[ValueSpan] = []
        for value in values:
            if not (
                spans := self._finder.find(value.strip(EDGES) or value) or self._spelled_otherwise(value)
            ):
                raise self._finder.not_found(name, value, self._address)
        return spans

    def _spelled_otherwise(self, value: str) -> list[ValueSpan]:
        """As a relative link, or with a footnote mark in its middle."""
        page, wanted, spans = self._page, plain(value), []
        for node in page.tree.nodes:
            for name in ("href", "src") if "://" in value else ():
                if is_link_to(node.attribute(name) or "", value):
                    spans.append(ValueSpan(node, node.start, node.start, attribute=name))
            own = (each.text for each in page.tree.segments[node.start : node.end] if each.node is node)
            if node.children and node.end - node.start < 20 and plain("".join(own)) == wanted:
                spans.append(ValueSpan(node, node.start, node.end))
        return spans

    def _best(self, group: list[int]) -> _Trial | None:
        best: _Trial | None = None
        bar, tried = (0, False), set()
        for runs, promise in self._proposals(group[:_EXAMPLES_PLACED])[:_MAX_TRIED]:
            if promise[:2] < bar:
                break
            heads = [run[0] for run in runs]
            if best and self._is_settled_by(best, runs):
                continue
            pattern, records = self._settled(runs, self._spots[group[0]])
            extents = tuple((record.start, record.end) for record in records)
            hopeless = best and not (best.wrong or best.inherited) and len(records) <= best.worth
            if records and not hopeless and (key := (extents, *(head.start for head in heads))) not in tried:
                tried.add(key)
                trial = self._try(pattern, records, group, heads)
                if trial and (best is None or _beats(trial, best)):
                    best, bar = trial, bar if trial.wrong else promise[:2]
        return best

    def _is_settled_by(self, best: _Trial, runs: Runs) -> bool:
        """Whether the runs are records of a list that already reads every example and has no outlier."""
        if best.wrong or best.inherited or best.worth < len(best.records):
            return False
        return set(runs) <= {tuple(self._page.contents(record)) for record in best.records}

    def _settled(self, runs: Runs, spots: Spots) -> tuple[Pattern, list[Node]]:
        """The list that these examples belong to; no records if it would leave one of them out."""
        page, heads = self._page, [run[0] for run in runs]
        pattern = pattern_of(page, runs)
        headings = (typical(page, [node]) for node in headings_among(page, runs[0], spots)[-1:])
        pattern, records = settle(page, replace(pattern, followers=(*pattern.followers, *headings)), heads)
        if not set(heads) <= {page.contents(record)[0] for record in records}:
            return pattern, []
        narrow = narrowed(page, pattern, records, heads, list(self._fields))
        return (pattern, records) if narrow == pattern else settle(page, narrow, heads)

    def _proposals(self, group: list[int]) -> list[tuple[Runs, tuple[int, bool, int]]]:
        """Those first in which the most values stand in their own record, or else before it."""
        spots = [self._spots[index] for index in group]
        distinct = {name: len({str(self._examples[index].get(name)) for index in group}) for name in spots[0]}
        anchors = sorted(spots[0], key=lambda name: (-distinct[name], len(spots[0][name])))
        first = min(spots[0], key=lambda name: spots[0][name][0].start)
        anchors = list(dict.fromkeys([*anchors[:_MAX_ANCHORS], first]))
        proposals = dict.fromkeys(runs for anchor in anchors for runs in propose(self._page, spots, anchor))
        return sorted(((runs, _promise(runs, spots)) for runs in proposals), key=itemgetter(1), reverse=True)

    def _try(
        self, pattern: Pattern, records: list[Node], group: list[int], heads: Sequence[Node] = ()
    ) -> _Trial | None:
        page = self._page
        runs = [page.contents(record) for record in records]
        numbers = [number for head in heads for number, run in enumerate(runs) if run[0] is head]
        for index in group[len(numbers) :]:
            free = [number for number in range(len(runs)) if number not in numbers]
            numbers += sorted(free, key=lambda number: -held(runs[number], self._spots[index]))[:1]
        if len(numbers) < len(group):
            return None
        sample = sample_of(records, numbers)
        fitter = Fitter(page, self._finder, sample)
        examples = {
            sample.index(records[number]): self._examples[index]
            for number, index in zip(numbers, group, strict=True)
        }
        readers, wrong, strange = {}, [], set()
        for name, field in self._fields.items():
            values = {number: _listed(example.get(name)) for number, example in examples.items()}
            if any(values.values()):
                task = Task(name, values, field.many)
                readers[name], missed = fitter.fit(task)
                strange |= fitter.strangers(task, readers[name])
                wrong += [(name, values[number][0]) for number in missed]
        inherited = sum(bool(reader.heading and not reader.heading.once) for reader in readers.values())
        layout = layout_of(page, pattern, fitter.slots, readers, examples, self._number)
        worth = len(records) - 2 * len(strange) * len(records) // len(sample)
        return _Trial(layout, records, wrong, inherited, worth)


def _promise(runs: Runs, spots: Sequence[Spots]) -> tuple[int, bool, int]:
    head = runs[0][0]
    placed = sum(
        any(holds(run, span) or span.start <= run[0].start for span in spans)
        for run, each in zip(runs, spots, strict=True)
        for spans in each.values()
    )
    return placed, _in_plain_view(head), sum(map(held, runs, spots))


def _in_plain_view(node: Node) -> bool:
    return not (node.is_data or aside_marks(node) or seems_hidden(node))


def _beats(trial: _Trial, best: _Trial) -> bool:
    """More records are better, but must be many more to be worth values that stand outside them."""
    if len(trial.wrong) != len(best.wrong):
        return len(trial.wrong) < len(best.wrong)
    if _in_plain_view(trial.records[0]) != _in_plain_view(best.records[0]):
        return _in_plain_view(trial.records[0])
    if trial.inherited >= len(trial.layout.readers):
        return False
    if trial.inherited < best.inherited:
        return trial.worth * 1.3 > best.worth
    return trial.worth > max(best.worth, best.worth * (1.3 if trial.inherited > best.inherited else 1))


def _with_fields_of(records: Sequence[Record], known: dict[str, Field]) -> dict[str, Field]:
    fields = dict(known)
    for record in records:
        for name, value in record.items():
            check_field_name(name)
            old = fields.get(name, Field(name))
            example = old.example or "; ".join(_listed(value))[:80]
            fields[name] = replace(old, many=old.many or isinstance(value, list), example=example)
    return fields


def _listed(value: Value) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []


def with_nulls(wrapper: RecordsWrapper, page: ParsedPage, records: list[Record]) -> RecordsWrapper:
    """The other records may well have the field, so only what looks like the mistake is refused."""
    rows = [row for row, _ in wrapper.rows(page)]
    fields = {field.name: field for field in wrapper.lessons.fields}
    for record in records:
        row = next((row for row in rows if _is_row_of(record, row)), {})
        for name, value in record.items():
            if name in row and not value:
                fields[name] = _refusing(fields[name], row[name], wrapper.lessons)
            elif value in fields[name].wrong_texts:  # A later lesson takes an earlier one back.
                kept = tuple(text for text in fields[name].wrong_texts if text != value)
                fields[name] = replace(fields[name], wrong_texts=kept)
    return RecordsWrapper(replace(wrapper.lessons, fields=tuple(fields.values())))


def _is_row_of(record: Record, row: dict[str, Cell]) -> bool:
    given = {name: value if isinstance(value, str) else value[0] for name, value in record.items() if value}
    return bool(given) and all(
        name in row and plain(row[name].value) == plain(text) for name, text in given.items()
    )


def _refusing(field: Field, mistake: Cell, lessons: Lessons) -> Field:
    usual = {name for layout in lessons.layouts for name in _names_read(layout, field)}
    strange = [name for node in mistake.nodes for name in node.classes if name not in usual]
    texts, names = (*field.wrong_texts, mistake.value), dict.fromkeys((*field.wrong_names, *strange))
    return replace(field, wrong_texts=texts, wrong_names=tuple(names))


def _names_read(layout: Layout, field: Field) -> list[str]:
    """The classes of the elements that the layout was taught to read the field from."""
    reader = layout.readers.get(field.name)
    rules = reader.rules if reader and not reader.heading else ()
    return [name for rule in rules for name in (rule.each_name, *layout.columns[rule.column].names)]
