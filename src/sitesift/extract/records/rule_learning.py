"""Given the records of a page and the values of a few, find the rules that read each field."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz

from sitesift.document.tree import Node
from sitesift.extract.records.columns import SlotMatch
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.layouts import FieldReader, Heading
from sitesift.extract.records.rules import ValueRule, comparable, is_link_to, rules_for
from sitesift.extract.records.slots import Slot, slots_of
from sitesift.extract.search import ValueFinder
from sitesift.extract.shapes import likeness

_RECORDS_SAMPLED = 40
_MAX_WEIGHED = 40
_MAX_HEADINGS = 4
_MAX_HEADING_TEXT_RUNS = 6
_HEADER_TAGS = HEADINGS | {"dt", "th", "td"}
_MAX_OUTLIER_LIKENESS = 0.55  # A price and a name are less alike than this, and two names are more.


class FieldExamples(NamedTuple):
    """The values that the user gave for one field."""

    name: str
    values: dict[int, list[str]]  # By the number of the record. Empty where the record lacks the field.
    many: bool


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
        self.slots = slots_of(page, records)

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
        return reader, sorted(missing)

    def outliers(self, wanted: FieldExamples, reader: FieldReader) -> set[int]:
        """The records whose value is of quite another form than the examples."""
        matches = {index: SlotMatch(slot, 1.0) for index, slot in enumerate(self.slots)}
        examples = [text for values in wanted.values.values() for text in values]
        cells = reader.cells(self._page, self._records, matches)
        values = {number: cell.value for number, cell in enumerate(cells) if cell}
        alike = {number: max(likeness(value, each) for each in examples) for number, value in values.items()}
        return {number for number in alike if alike[number] < _MAX_OUTLIER_LIKENESS}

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
            if not (cutting and self._has_it_deeper(wanted, slot)):
                yield from self._options(wanted, slot, column, cutting)

    def _has_it_deeper(self, wanted: FieldExamples, slot: Slot) -> bool:
        """Whether a child slot holds the examples too. If so, cuts are learned there instead."""
        examples = [(number, comparable(values[0])) for number, values in wanted.values.items() if values]
        children = (child.members for child in slot.children if child.tag != TEXT)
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
            yield _CandidateRule(rule, slot, frozenset(right))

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
                is_own = len(distinct) >= 0.7 * len(self._records) and node.tag not in _HEADER_TAGS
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
        score = rule.prior + 0.5 * fmean(alike or [0.0]) + 0.25 * filled
        score += 0.3 * _name_similarity(wanted.name, slot)
        score -= 0.2 * any(each.first.looks_hidden for each in lineage[1:])
        score -= 0.06 * (node.tag == TEXT)
        score += 0.05 * (node.tag in ("td", "th")) + 0.01 * bool(node.names) + 0.02 * bool(rule.each_name)
        if rule.cut or rule.line is not None or rule.each:  # These are safest in the smallest node.
            score += 0.01 * min(len(lineage), 6)
        return score - 0.15 * (slot.parent is None and not option.heading)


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
    return best / 100 if best >= 75 else 0.0
