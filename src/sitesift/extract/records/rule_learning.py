"""Given the records of a page and the values of a few, find the rules that read each field."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz

from sitesift.document.tree import Node, overlaps
from sitesift.extract.records.columns import Column, SlotMatch
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.layouts import FieldReader, Heading
from sitesift.extract.records.locations import seems_hidden
from sitesift.extract.records.rules import ValueRule, comparable, is_link_to, rules_for
from sitesift.extract.records.slots import Slot, slots_of
from sitesift.extract.records.variants import variants_of
from sitesift.extract.records.weights import RecordLearningWeights as Weights
from sitesift.extract.search import ValueFinder
from sitesift.extract.shapes import likeness

_RECORDS_SAMPLED = 40
_MAX_WEIGHED = 40
_MAX_HEADINGS = 4
_MAX_HEADING_TEXT_RUNS = 6
_MAX_DEPTH = 6
_HEADER_TAGS = HEADINGS | {"dt", "th", "td"}


class FieldExamples(NamedTuple):
    """The values that the user gave for one field."""

    name: str
    values: dict[int, list[str]]  # By the number of the record. Empty where the record lacks the field.
    many: bool
    pointed: Mapping[int, Node] = {}  # The element that was clicked, where the record has the text twice.

    def may_be_in(self, slot: Slot, number: int) -> bool:
        node, pointed = slot.members.get(number), self.pointed.get(number)
        return not (node and pointed) or overlaps(node, pointed)


class _CandidateRule(NamedTuple):
    """A rule on a slot, and the example records that it reads correctly."""

    rule: ValueRule
    slot: Slot
    right: frozenset[int]
    heading: Heading | None = None


class RuleLearner:
    """Learns a reader for each field of one list."""

    def __init__(self, page: RecordIndex, finder: ValueFinder, records: Sequence[Node]) -> None:
        self._page, self._finder, self._records = page, finder, records
        self.slots = slots_of(page, records, spans=True)

    def fit(self, wanted: FieldExamples) -> tuple[FieldReader, list[int]]:
        """The field's reader, and the records whose example it does not reproduce."""
        given = {number for number, values in wanted.values.items() if values}
        options = list(self._options_in_slots(wanted, cutting=False))
        if not any(given <= option.right for option in options):
            options += self._options_in_slots(wanted, cutting=True)
        reader, right = self._cover(wanted, options, given)
        if missing := given - right:
            if right and all(self._is_ditto(wanted, reader, number) for number in missing):
                return replace(reader, ditto=True), []
            above = self._best(wanted, list(self._options_in_headings(wanted)), set())
            if above and len(above.right & given) > len(right):
                return FieldReader((above.rule,), above.heading), sorted(given - above.right)
        return self._with_variants(wanted, reader), sorted(missing)

    def _with_variants(self, wanted: FieldExamples, reader: FieldReader) -> FieldReader:
        """The reader, with rules for the records that are built otherwise than the examples."""
        rules = list(reader.rules)
        settled = {*wanted.values, *(number for rule in rules for number in self.slots[rule.column].members)}
        for rule in reader.rules:
            column = Column.of(self._page, self.slots[rule.column], len(self._records))
            for slot, _ in variants_of(self._page, column, self.slots, settled, rule.attribute):
                rules.append(replace(rule, column=self.slots.index(slot)))
                settled.update(slot.members)
        return replace(reader, rules=tuple(rules))

    def outliers(self, wanted: FieldExamples, reader: FieldReader) -> set[int]:
        """The records whose value is of quite another form than the examples."""
        matches = {index: SlotMatch(slot, 1.0) for index, slot in enumerate(self.slots)}
        examples = [text for values in wanted.values.values() for text in values]
        cells = reader.cells(self._page, self._records, matches)
        values = {number: cell.value for number, cell in enumerate(cells) if cell}
        alike = {number: max(likeness(value, each) for each in examples) for number, value in values.items()}
        return {number for number in alike if alike[number] < Weights.max_outlier_likeness}

    def _cover(
        self, wanted: FieldExamples, options: list[_CandidateRule], given: set[int]
    ) -> tuple[FieldReader, set[int]]:
        """The best rule, further rules for the examples that it misses, and the records that they read."""
        chosen: list[_CandidateRule] = []
        right: set[int] = set()
        while best := self._best(wanted, [each for each in options if each.right & given - right], right):
            options = [each for each in options if each is not best]
            gained = best.right & given - right
            blocked = any(self._read(each.rule, each.slot, number) for each in chosen for number in gained)
            if not (
                blocked and any(self._read(best.rule, best.slot, number) for number in right - best.right)
            ):
                chosen.insert(0 if blocked else len(chosen), best)
                right |= best.right & given
            elif len(options) > _MAX_WEIGHED:
                options = [each for each in options if each.slot is not best.slot]
        return FieldReader(tuple(option.rule for option in chosen)), right

    def _best(
        self, wanted: FieldExamples, options: list[_CandidateRule], settled: set[int]
    ) -> _CandidateRule | None:
        most = max((len(option.right - settled) for option in options), default=0)
        equals = [option for option in options if len(option.right - settled) == most]
        likely = sorted(equals, key=lambda option: -option.rule.prior)[:_MAX_WEIGHED]
        return max(likely, key=lambda option: self._score(wanted, option), default=None)

    def _options_in_slots(self, wanted: FieldExamples, *, cutting: bool) -> Iterator[_CandidateRule]:
        for column, slot in enumerate(self.slots):
            if not (cutting and self._holds_examples(wanted, slot.children)):
                yield from self._options(wanted, slot, column, cutting)

    def _holds_examples(self, wanted: FieldExamples, slots: Sequence[Slot]) -> bool:
        """Whether one of the slots holds all the examples. A cut is learned in the innermost that does."""
        examples = [(number, comparable(values[0])) for number, values in wanted.values.items() if values]
        children = (child.members for child in slots if child.tag != TEXT)
        return not wanted.many and any(
            all(n in nodes and text in comparable(self._page.text(nodes[n])) for n, text in examples)
            for nodes in children
        )

    def _options(
        self, wanted: FieldExamples, slot: Slot, column: int, cutting: bool
    ) -> Iterator[_CandidateRule]:
        rules = {
            replace(rule, column=column): None
            for number, values in wanted.values.items()
            if values and number in slot.members
            for rule in rules_for(self._page, slot.members[number], values, many=wanted.many, cutting=cutting)
        }
        for rule in rules:
            right = (n for n, values in wanted.values.items() if _agree(self._read(rule, slot, n), values))
            yield _CandidateRule(rule, slot, frozenset(n for n in right if wanted.may_be_in(slot, n)))

    def _options_in_headings(self, wanted: FieldExamples) -> Iterator[_CandidateRule]:
        """The rules that read the value from an element above the records, such as a date over a group."""
        number, values = next((number, values) for number, values in wanted.values.items() if values)
        start = self._records[number].start
        found = self._finder.find(values[0])
        spans = [span for span in found if span.node.start <= start and not span.node.is_data]
        for span in sorted(spans, key=lambda each: -each.start)[:_MAX_HEADINGS]:
            earlier = (node for node in span.node.lineage() if node.end <= start)
            around = [node for node in earlier if node.size <= _MAX_HEADING_TEXT_RUNS][:3]
            for node in around or ([span.node] if span.attribute or span.end <= start else []):
                heading = Heading.of(self._page, node)
                distinct = set(heading.slot(self._page, self._records).members.values())
                is_common = len(distinct) >= Weights.min_own_heading_share * len(self._records)
                is_own = is_common and node.tag not in _HEADER_TAGS
                may_be_once = is_own or not all(wanted.values.values())
                for each in [replace(heading, once=True), heading] if may_be_once else [heading]:
                    options = self._options(wanted, each.slot(self._page, self._records), 0, cutting=True)
                    yield from (option._replace(heading=each) for option in options)

    def _is_ditto(self, wanted: FieldExamples, reader: FieldReader, number: int) -> bool:
        rule = reader.rules[0]
        earlier = (self._read(rule, self.slots[rule.column], before) for before in range(number, -1, -1))
        return _agree(next(filter(None, earlier), []), wanted.values[number])

    def _read(self, rule: ValueRule, slot: Slot, number: int) -> list[str]:
        return rule.values(self._page, slot.members[number]) if number in slot.members else []

    def _score(self, wanted: FieldExamples, option: _CandidateRule) -> float:
        """Among rules that read the examples equally well, how likely this one is to read the rest."""
        rule, slot, count = option.rule, option.slot, len(self._records)
        examples = [text for values in wanted.values.values() for text in values][:6]
        readings = [self._read(rule, slot, at) for at in range(0, count, count // _RECORDS_SAMPLED + 1)]
        alike = [max(likeness(values[0], example) for example in examples) for values in readings if values]
        filled = len(alike) / len(readings)
        node = slot.first
        lineage = slot.lineage()
        is_cell = node.tag in ("td", "th")
        is_partial = bool(rule.cut) or rule.line is not None or bool(rule.each)
        return (
            rule.prior
            + Weights.slot_alike * fmean(alike or [0.0])
            + Weights.slot_filled * filled
            + Weights.slot_named * _name_similarity(wanted.name, slot)
            + Weights.slot_hidden * any(each.first.looks_hidden for each in lineage[1:])
            + Weights.slot_loose_text * (node.tag == TEXT)
            + Weights.slot_cell * is_cell
            + Weights.slot_whole_cell * (is_cell and rule == ValueRule(rule.column) and _has_only_lines(slot))
            + Weights.slot_classed * bool(node.names)
            + Weights.slot_each_classed * bool(rule.each_name)
            + Weights.slot_depth * min(len(lineage), _MAX_DEPTH) * is_partial  # Safest in the smallest node.
            + Weights.slot_second_copy * self._is_second_copy(wanted, slot)
            + Weights.slot_whole_record * (slot.parent is None and not option.heading)
        )

    def _is_second_copy(self, wanted: FieldExamples, slot: Slot) -> bool:
        """Whether an example's record shows the same text earlier, in an element with the same classes."""
        number = next((number for number in wanted.values if number in slot.members), None)
        if number is None:
            return False
        node, tree = slot.members[number], self._page.tree
        earlier = tree.text_runs[self._records[number].start : node.start]
        copies = (each.node for each in earlier if each.text == tree.text_of(node))
        return any(copy.kind == node.kind and not seems_hidden(copy) for copy in copies)


def _has_only_lines(cell: Slot) -> bool:
    """Whether what a cell holds beyond its first line is more of the same, and no badge or note."""
    return len({slot.first.kind for slot in cell.children if slot.first.has_text}) <= 1


def _agree(found: list[str], typed: list[str]) -> bool:
    found, typed = list(dict.fromkeys(found)), list(dict.fromkeys(typed))
    same = (comparable(a) == comparable(b) or is_link_to(a, b) for a, b in zip(found, typed, strict=True))
    return len(found) == len(typed) and all(same)


def _name_similarity(name: str, slot: Slot) -> float:
    """How closely the page's name for the slot matches the field's: "Rnk" is close to "rank"."""
    captions = [each.header or each.label for each in slot.lineage()]
    captions += re.findall("[A-Za-z]{3,}", " ".join(slot.first.names))
    words = (word.lower() for text in captions for word in (text, *text.split()))
    best = max((fuzz.ratio(name.lower(), word) for word in words), default=0)
    return best / 100 if best >= 100 * Weights.min_name_likeness else 0.0
