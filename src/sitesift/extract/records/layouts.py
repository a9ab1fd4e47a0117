"""One way in which a site lays out its list: how to find the records, and each field in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from sitesift.extract.outline import Box
from sitesift.extract.records.columns import Column, Match, match_columns
from sitesift.extract.records.headings import Heading
from sitesift.extract.records.patterns import Pattern, Search
from sitesift.extract.records.places import Place, header_overlap
from sitesift.extract.records.rules import Rule
from sitesift.extract.records.sheet import Sheet
from sitesift.extract.records.slots import slots_of
from sitesift.extract.records.traits import is_name, lasting

_MOST_LANDMARKS = 24
_NOTHING_FOUND = re.compile(
    r"\b(?:no|0|keine?|aucune?|sin|nessun[ao]?|nenhum[a]?|geen)\b(?: \w+)? "
    r"(?:results?|items?|matches|products?|records?|entries|ergebnisse|treffer|r[eé]sultats?|resultados?|"
    r"risultat[oi]|resultaten)\b|\bnothing (?:was )?(?:found|match)",
    re.IGNORECASE,
)


class Cell(NamedTuple):
    values: list[str]
    boxes: list[Box]
    confidence: float


class Table(NamedTuple):
    rows: dict[Box, dict[str, Cell]]  # By the record's head.
    fit: float


@dataclass(frozen=True)
class Reader:
    """How one field is read: by the first of its rules that finds anything."""

    rules: tuple[Rule, ...]
    heading: Heading | None = None  # If set, the rules read this and not their columns.
    ditto: bool = False  # A record that leaves it blank means the value of the record before.

    def cells(self, sheet: Sheet, records: Sequence[Box], matches: dict[int, Match]) -> dict[int, Cell]:
        above = self.heading and Match(self.heading.slot(sheet, records), 0.9)
        cells: dict[int, Cell] = {}
        for rule in self.rules:
            if match := above or matches.get(rule.column):
                for number, box in match.slot.members.items():
                    if number not in cells and (values := rule.values(sheet, box)):
                        cells[number] = Cell(values, rule.holders(sheet, box), match.score)
        for number in range(1, len(records)) if self.ditto else ():
            if number not in cells and number - 1 in cells:
                cells[number] = cells[number - 1]
        return cells


@dataclass(frozen=True)
class Layout:
    pattern: Pattern
    columns: tuple[Column, ...]
    readers: dict[str, Reader]
    landmarks: tuple[str, ...] = ()  # Texts around the list, by which its template is known.
    lesson: int = 0  # Layouts that were learned from one page together make one list.

    def __post_init__(self) -> None:
        rules = (rule for reader in self.readers.values() if not reader.heading for rule in reader.rules)
        if not all(0 <= rule.column < len(self.columns) for rule in rules):
            raise ValueError("a rule reads a column that is not there")

    def read(self, sheet: Sheet) -> Table | None:
        """None if the page does not have this list."""
        listing = Search(self.pattern, sheet).best()
        if not listing or not listing.records:
            return None
        records = listing.records
        matches = match_columns(self.columns, sheet, slots_of(sheet, records))
        fit = listing.fit * self._columns_fit(matches) * self._names_fit(sheet)
        # The more of the page around it is familiar, the more the list itself may have changed.
        if fit < 0.6 - 0.2 * self._kinship(sheet):
            return None
        cells = {name: reader.cells(sheet, records, matches) for name, reader in self.readers.items()}
        rows = {}
        for number, record in enumerate(records):
            row = {name: column[number] for name, column in cells.items() if number in column}
            if any(not (self.readers[name].heading or self.readers[name].ditto) for name in row or ()) or (
                row and self._all_inherited
            ):
                rows[sheet.contents(record)[0]] = row
        return Table(rows, fit) if rows else None

    def is_empty_on(self, sheet: Sheet) -> bool:
        """Whether a page with no records is still the list's page, as when a search finds nothing."""
        place, kinship = self.pattern.place, self._kinship(sheet)
        if kinship >= 0.5 and any(_NOTHING_FOUND.search(each.text) for each in sheet.outline.segments):
            return True
        boxes = sheet.outline.boxes
        if place.headers:
            tables = (Place.of(sheet, box).headers for box in boxes if box.tag == "table")
            if any(header_overlap(place.headers, headers) >= 0.8 for headers in tables):
                return True
        size = max(self.pattern.size, 2)
        vacant = (box for box in boxes if box.path == place.path and box.end - box.start <= size)
        is_named = bool(place.names) or place.path.endswith(("/ul", "/ol", "/dl", "/tbody"))
        return (
            kinship >= 0.5
            and is_named
            and any(Place.of(sheet, box) == place and not _has_form(sheet, box) for box in vacant)
        )

    @property
    def _all_inherited(self) -> bool:
        return all(reader.heading or reader.ditto for reader in self.readers.values())

    def _columns_fit(self, matches: dict[int, Match]) -> float:
        """By the fields that records always have. A column that a page lacks costs less than a poor match."""
        used = {
            reader.rules[0].column for reader in self.readers.values() if reader.rules and not reader.heading
        }
        usual = [index for index in used if self.columns[index].always] or list(used)
        scores = [matches[index].score for index in usual if index in matches]
        return fmean(scores) * (len(scores) / len(usual)) ** 0.5 if scores else float(not usual)

    def _names_fit(self, sheet: Sheet) -> float:
        """Classes that are all gone may mean a redesign, but may as well mean another site."""
        traits = self.pattern.traits
        return 0.85 if any(map(is_name, traits)) and not any(map(is_name, lasting(traits, sheet))) else 1.0

    def _kinship(self, sheet: Sheet) -> float:
        if not self.landmarks:
            return 0.5
        texts = {_landmark(segment.text) for segment in sheet.outline.segments}
        return sum(text in texts for text in self.landmarks) / len(self.landmarks)


def landmarks_around(sheet: Sheet, records: Sequence[Box]) -> tuple[str, ...]:
    segments = sheet.outline.segments
    outside = [
        each for each in (*segments[: records[0].start], *segments[records[-1].end :]) if not each.box.is_data
    ]
    texts = list(dict.fromkeys(_landmark(each.text) for each in outside if 3 <= len(each.text) <= 40))
    texts = [text for text in texts if any(map(str.isalpha, text))]
    return tuple(texts[:: len(texts) // _MOST_LANDMARKS + 1])


def _landmark(text: str) -> str:
    return re.sub(r"\d+", "0", text[:60])


def _has_form(sheet: Sheet, box: Box) -> bool:
    return any(inner.tag in ("form", "input", "h1") for inner in sheet.descendants(box))
