"""One way in which a site lays out its list: how to find the records, and each field in or above them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from math import sqrt
from statistics import fmean
from typing import NamedTuple, Self, TypeAlias

from sitesift import lexicon
from sitesift.document.tree import Node, PageTree
from sitesift.extract.extractor import SALE_CONFIDENCE
from sitesift.extract.records.columns import Column, SlotMatch, match_columns
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.records.locations import ListLocation, header_overlap
from sitesift.extract.records.members import candidate_lists
from sitesift.extract.records.patterns import FoundList, RecordPattern
from sitesift.extract.records.prices import guessed_role, is_old_price, price_to_pay
from sitesift.extract.records.rules import ValueRule
from sitesift.extract.records.slots import Slot, sample_of, slots_of
from sitesift.extract.records.variants import variants_of
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.records.wrapper_divs import has_new_wrappers, unwrapped
from sitesift.extract.sales import PriceRole, may_have_sale
from sitesift.extract.shapes import has_letters

_MAX_LANDMARKS = 24
_NOTHING_FOUND = r"\b(?:0|<list.none>)\b(?: \w+)? <list.results>\b|\b<list.nothing_found>"


@dataclass(frozen=True)
class Heading:
    """A stored description of the element above a group of records that holds a value for all of them."""

    tag: str
    place: ListLocation
    names: tuple[str, ...] = ()
    cells: int = 0  # In its row, if it is in a table.
    once: bool = False  # It belongs to the next record alone.

    @classmethod
    def of(cls, page: RecordIndex, node: Node, *, once: bool = False) -> Self:
        return cls(node.tag, ListLocation.of(page, node), node.classes, _cells(node), once)

    def slot(self, page: RecordIndex, records: Sequence[Node]) -> Slot:
        """For each record, the nearest such heading before it, within the same section."""
        starts = [record.start for record in records]
        headings = self._nodes(page, records)
        slot = Slot()
        for heading, following in zip_longest(headings, headings[1:]):
            first = bisect_left(starts, heading.start)
            section = next((node for node in heading.lineage() if _holds_any(node, starts)), heading)
            end = min(section.end, following.start) if following else section.end
            for number in range(first, bisect_left(starts, end))[: 1 if self.once else None]:
                slot.members[number] = heading
        return slot

    def _nodes(self, page: RecordIndex, records: Sequence[Node]) -> list[Node]:
        heads = {page.contents(record)[0] for record in records}
        lasting = {name for name in self.names if page.has(name)}
        scores = {
            node: self.place.likeness(ListLocation.of(page, node), page)
            for node in page.tree.nodes
            if node.tag == self.tag != TEXT
            and node.start <= records[-1].start
            and _cells(node) == self.cells
            and (not lasting or not lasting.isdisjoint(node.names))
            and heads.isdisjoint(node.lineage())
        }
        best = max(scores.values(), default=0.0)
        bar = max(best - Weights.heading_path_margin, Weights.min_heading_likeness)
        paths = {node.path for node, score in scores.items() if score >= bar}
        return [
            node
            for node, score in scores.items()
            if node.path in paths and score >= best - Weights.heading_margin
        ]


def _holds_any(node: Node, starts: Sequence[int]) -> bool:
    return bisect_left(starts, node.start) < bisect_left(starts, node.end)


def _cells(node: Node) -> int:
    row = next((above for above in islice(node.lineage(), 4) if above.tag == "tr"), None)
    return len(row.children) if row else 0


@dataclass(slots=True)
class Cell:
    """A field's values in one record. Most cells have one, which is kept outside a tuple to save memory."""

    value: str
    node: Node
    confidence: float
    more_values: tuple[str, ...]
    more_nodes: tuple[Node, ...]

    @property
    def nodes(self) -> tuple[Node, ...]:
        return self.node, *self.more_nodes


Cells: TypeAlias = list[Cell | None]  # One field, for each record.


class ExtractedTable(NamedTuple):
    """The rows that a layout read on a page, and how well the page fits the layout."""

    rows: dict[Node, dict[str, Cell]]  # By the record's head. Empty where a record has no value of its own.
    fit: float
    unread: int  # How many records a sample left out.


@dataclass(frozen=True)
class FieldReader:
    """How one field is read: by the first of its rules that finds anything."""

    rules: tuple[ValueRule, ...]
    heading: Heading | None = None  # If set, the rules read this and not their columns.
    ditto: bool = False  # A record that leaves it blank means the value of the record before.
    usual: bool = False  # Nearly every record had it.
    shown_only: bool = False  # Its examples were shown, so text that a record hides is left out.
    price: PriceRole | None = None  # Set if its examples were prices.
    variants: bool = (
        False  # It is looked for in records that are built otherwise, but never in a hidden copy.
    )

    def cells(self, page: RecordIndex, records: Sequence[Node], matches: dict[int, SlotMatch]) -> Cells:
        above = self.heading and SlotMatch(self.heading.slot(page, records), Weights.heading_fit)
        cells: Cells = [None] * len(records)
        for rule in self.rules:
            if match := above or matches.get(rule.column):
                self.fill(cells, page, records, rule, match)
        for number in range(1, len(records)) if self.ditto else ():
            cells[number] = cells[number] or cells[number - 1]
        return cells

    def fill(
        self, cells: Cells, page: RecordIndex, records: Sequence[Node], rule: ValueRule, match: SlotMatch
    ) -> None:
        """Read the slot into the cells that are still empty."""
        for number, node in match.slot.members.items():
            view = page.without_hidden if self._hides_text(page, records[number], node) else page
            if cells[number] is None and (values := rule.values(view, node)):
                first, *more = rule.holders(page, node)
                cells[number] = Cell(values[0], first, match.score, tuple(values[1:]), tuple(more))

    def _hides_text(self, page: RecordIndex, record: Node, node: Node) -> bool:
        """Whether the node has hidden text to leave out. A record in a closed tab is read whole."""
        return (
            self.shown_only
            and not page.tree.is_shown(node.start, node.end)
            and not page.tree.is_hidden(record)
        )


@dataclass(frozen=True)
class ListLayout:
    """One form of a list: the pattern of its records, their columns, and a reader for each field."""

    pattern: RecordPattern
    columns: tuple[Column, ...]
    readers: dict[str, FieldReader]
    landmarks: tuple[str, ...] = ()  # Texts around the list, which identify its template.
    shells: tuple[str, ...] = ()  # The kinds of wrapper `div` that the example page had.
    lesson: int = 0  # Equal for layouts that were learned from one page, and together make one list.
    subdocuments: bool = False  # The example page had some, so their text is read.

    def __post_init__(self) -> None:
        if not all(0 <= column < len(self.columns) for column in self._columns_read()):
            raise ValueError("a rule reads a column that is not there")

    def read(self, page: RecordIndex, *, sample: bool = False) -> ExtractedTable | None:
        """The list's rows, or None if the page lacks it. With `sample`, a long list gives only some."""
        table = self._read(page, sample)
        fits_well = table and table.fit > Weights.confident_fit
        if table and fits_well and not has_new_wrappers(page.tree, list(table.rows), self.shells):
            return table
        bare = self._read(RecordIndex(unwrapped(page.tree, self.shells)), sample)
        # Joining members finds the wrapped records too, but not a wrapped heading, so it loses a tie.
        tables = (bare, table) if self.pattern.joins_members else (table, bare)
        return max(filter(None, tables), key=_table_score, default=None)

    def _read(self, page: RecordIndex, sample: bool) -> ExtractedTable | None:
        tables = (self._read_list(page, found, sample) for found in candidate_lists(page, self.pattern))
        return next(filter(None, tables), None)

    def _read_list(self, page: RecordIndex, found_list: FoundList, sample: bool) -> ExtractedTable | None:
        records = sample_of(found_list.records) if sample else found_list.records
        slots = slots_of(page, records, self._unread_headers(), spans=self.pattern.spans)
        matches = match_columns(self.columns, page, slots)
        cells = {name: reader.cells(page, records, matches) for name, reader in self.readers.items()}
        for name, reader in self.readers.items():
            if reader.variants and not all(cells[name]):
                for rule, match in self._variants(page, reader, slots, matches):
                    reader.fill(cells[name], page, records, rule, match)
            self._follow_sales(page.tree, records, reader, cells[name])
        if not (real := self._real_records(cells)):
            return None
        fit = found_list.fit * self._fields_fit(cells, len(real))
        fit *= 1.0 if self.pattern.has_its_classes(page) else Weights.unknown_classes
        # A poorer fit is accepted where the landmarks match. One or two records without headers need
        # a better fit, since any page has a few nodes that look like them.
        few = len(real) < 3 and not self.pattern.place.headers
        bar = Weights.min_fit + Weights.few_records_bar * few
        if fit < bar and fit < bar - Weights.landmark_allowance * self._landmark_overlap(page):
            return None
        rows: dict[Node, dict[str, Cell]] = {page.contents(record)[0]: {} for record in records}
        for number, row in enumerate(rows.values()):
            if number in real:
                row |= {name: cell for name, column in cells.items() if (cell := column[number])}
        return ExtractedTable(rows, fit, len(found_list.records) - len(records))

    def _variants(
        self, page: RecordIndex, reader: FieldReader, slots: Sequence[Slot], matches: dict[int, SlotMatch]
    ) -> Iterator[tuple[ValueRule, SlotMatch]]:
        """The slots that hold the field in records of a build that the example page did not have."""
        own = {rule.column for rule in reader.rules}
        if not self.pattern.has_its_classes(page):  # Nothing is left to tell a variant from an advert.
            return
        settled = {number for column in own & matches.keys() for number in matches[column].slot.members}
        read = self._columns_read()
        others = {
            slot for at, (slot, score) in matches.items() if at in read or score >= Weights.min_other_column
        }
        free = [slots[0], *(slot for slot in slots[1:] if slot not in others)]
        for rule in reader.rules:
            for match in variants_of(page, self.columns[rule.column], free, settled, rule.attribute):
                settled.update(match.slot.members)
                yield rule, match

    def _follow_sales(
        self, tree: PageTree, records: Sequence[Node], reader: FieldReader, cells: Cells
    ) -> None:
        """Put the price to pay in each cell that a sale has made wrong, or left empty."""
        if reader.heading or not reader.rules or reader.rules[0].attribute:
            return
        readings = [(cell.value, cell.node) if cell else None for cell in cells]
        column = self.columns[reader.rules[0].column]
        role = reader.price or guessed_role(tree, column, list(filter(None, readings)))
        if role is None or role.struck or not (role.on_sale or may_have_sale(tree)):
            return
        for number, read in enumerate(readings):
            if (read or reader.usual) and (span := price_to_pay(tree, records[number], read, role)):
                cells[number] = Cell(span.value(tree), span.node, SALE_CONFIDENCE, (), ())
            elif read and reader.variants and role.on_sale and is_old_price(tree, records[number], read):
                cells[number] = None  # The old price is all that is left.

    def _columns_read(self) -> set[int]:
        readers = (reader for reader in self.readers.values() if not reader.heading)
        return {rule.column for reader in readers for rule in reader.rules}

    def _unread_headers(self) -> set[str]:
        read = {self.columns[column].header for column in self._columns_read()}
        return set() if "" in read else {column.header for column in self.columns} - read - {""}

    def _real_records(self, cells: dict[str, Cells]) -> set[int]:
        """The records with a value of their own, and with at least half of the usual fields."""
        own = [name for name, reader in self.readers.items() if not (reader.heading or reader.ditto)]
        filled = {number for name in own or cells for number, cell in enumerate(cells[name]) if cell}
        usual = [cells[name] for name in own if self.readers[name].usual]
        usual = [column for column in usual if count_filled(column) > len(filled) / 2]
        return {at for at in filled if 2 * count_filled(column[at] for column in usual) >= len(usual)}

    def is_empty_on(self, page: RecordIndex) -> bool:
        """Whether a page with no records is still the list's page, as when a search finds nothing."""
        place, nodes = self.pattern.place, page.tree.nodes
        tables = (ListLocation.of(page, node).headers for node in nodes if node.tag == "table")
        if place.headers and any(
            header_overlap(place.headers, headers) >= Weights.min_empty_headers for headers in tables
        ):
            return True
        if self._landmark_overlap(page) < Weights.min_empty_landmarks:
            return False
        vacant = (node for node in nodes if node.path == place.path and node.size <= (node.tag != "p"))
        if any(ListLocation.of(page, node) == place for node in vacant):
            return True
        nothing_found = lexicon.pattern(_NOTHING_FOUND, re.IGNORECASE)
        return any(nothing_found.search(each.text) for each in page.tree.text_runs)

    def _fields_fit(self, cells: dict[str, Cells], records: int) -> float:
        """How well the fields that records nearly always have were found."""
        usual = [name for name, reader in self.readers.items() if reader.usual] or list(self.readers)
        present = [
            cells[name] for name in usual if count_filled(cells[name]) > Weights.min_present_share * records
        ]
        if not present:
            return 0.0
        scores = (max(cell.confidence for cell in column if cell) for column in present)
        strictness = Weights.table_strictness if self.pattern.place.headers else Weights.card_strictness
        return float(fmean(scores) * (len(present) / len(usual)) ** strictness)

    def _landmark_overlap(self, page: RecordIndex) -> float:
        if not self.landmarks:
            return 0.5
        texts = {_landmark(text_run.text) for text_run in page.tree.text_runs}
        return sum(text in texts for text in self.landmarks) / len(self.landmarks)


def count_filled(cells: Iterable[Cell | None]) -> int:
    return sum(cell is not None for cell in cells)


def _table_score(table: ExtractedTable) -> float:
    return sum(cell.confidence for row in table.rows.values() for cell in row.values()) * sqrt(table.fit)


def landmarks_around(page: RecordIndex, records: Sequence[Node]) -> tuple[str, ...]:
    text_runs = page.tree.text_runs
    outside = (*text_runs[: records[0].start], *text_runs[records[-1].end :])
    short = (each.text for each in outside if 3 <= len(each.text) <= 40 and not each.node.is_data)
    texts = list(filter(has_letters, dict.fromkeys(map(_landmark, short))))
    return tuple(texts[:: len(texts) // _MAX_LANDMARKS + 1])


def _landmark(text: str) -> str:
    return re.sub(r"\d+", "0", text[:60])
