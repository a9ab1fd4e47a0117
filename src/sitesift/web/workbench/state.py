"""The workbench after one step: a few pages, the fields found on them, and which of those are wanted."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from sitesift.errors import InputError
from sitesift.extract import dump, load
from sitesift.extract.corrections import CellId, CellValue, ColumnValues
from sitesift.extract.extractor import Extractor, LocatedRow
from sitesift.extract.rows import ExtractedRow, flatten
from sitesift.extract.search import fold
from sitesift.model.changes import Value
from sitesift.model.urls import without_credentials
from sitesift.tables.cells import as_text
from sitesift.web.workbench.pages import DraftPage, PageReading

Combine = Literal["union", "intersection"]


@dataclass(frozen=True, slots=True)
class Choice:
    key: str  # The field's name in the state's extractor, which never changes.
    name: str
    on: bool = True
    found: bool = False  # It came from comparing the pages, rather than from a person.
    folded: bool = False  # It is among the less likely fields, which are out of sight while they are off.
    corrections: ColumnValues = field(default_factory=dict)  # The latest last.


@dataclass(frozen=True)
class DraftState:
    pages: tuple[DraftPage, ...]
    text: str = ""  # The wrapper file of every field, on or off.
    choices: tuple[Choice, ...] = ()
    combine: Combine = "union"
    rows: str = ""  # The name of the `RowChoice` that the fields were found by, if they were.
    step: str = ""  # What led here, in words.

    @property
    def extractor(self) -> Extractor | None:
        return _loaded(self.text) if self.text else None

    @property
    def of_records(self) -> bool:
        return bool(self.extractor and self.extractor.of_records)

    @cached_property
    def names(self) -> dict[str, str]:
        """The names of the fields that are on, by key."""
        return {choice.key: choice.name for choice in self.choices if choice.on and self.is_offered(choice)}

    def choice(self, key: str) -> Choice:
        for choice in self.choices:
            if choice.key == key:
                return choice
        raise InputError("that field is gone: reload this page")

    def page(self, number: int) -> DraftPage:
        if not 0 <= number < len(self.pages):
            raise InputError("there is no such page here: reload")
        return self.pages[number]

    def is_offered(self, choice: Choice) -> bool:
        return self.combine == "union" or not choice.found or self._is_in_intersection(choice)

    def _is_in_intersection(self, choice: Choice) -> bool:
        """Whether every page has it, and differs in it from the first."""
        readings = (page.read_by(self.extractor) for page in self.pages)
        first, *others = (
            fold(as_text(each.rows[0].data[choice.key])) if each.rows else "" for each in readings
        )
        return all((first, *others)) and first not in others

    def wrapper(self) -> Extractor:
        """The fields that are on, under their names."""
        if not self.names:
            raise InputError("no field is on: click a value on a page")
        return _chosen(self.text, tuple(self.names.items()))

    def readings(self) -> list[PageReading]:
        """What `wrapper` reads. Fields bear on each other, so this may differ from what all of them read."""
        return [page.read_by(self.wrapper() if self.names else None) for page in self.pages]

    def cells(self, choice: Choice) -> Iterator[tuple[CellId, LocatedRow, str]]:
        """The field's cells, each with its row and the field's name in that row."""
        is_on = choice.key in self.names
        for number, page in enumerate(self.pages):
            for row in page.read_by(self.wrapper() if is_on else self.extractor).rows:
                yield CellId(number, row.start), row, choice.name if is_on else choice.key

    def column(self, choice: Choice) -> dict[CellId, CellValue]:
        return {
            cell: CellValue(row.data[name], "" if self.of_records else "".join(row.places(name)[:1]))
            for cell, row, name in self.cells(choice)
        }

    def sample(self, choice: Choice) -> Value:
        values = (self.pages[cell.page].absolute(row.data[name]) for cell, row, name in self.cells(choice))
        return next(filter(None, values), None)

    def table(self) -> tuple[list[str], Iterator[dict[str, Any]]]:
        rows = (
            ExtractedRow(
                without_credentials(page.source),
                {name: page.absolute(value) for name, value in row.data.items()},
                {},
                {},
            )
            for page, reading in zip(self.pages, self.readings(), strict=True)
            for row in reading.rows
        )
        return flatten(list(self.names.values()), rows, parsed=False, confidence=False, source=True)

    def with_choice(self, changed: Choice) -> "DraftState":
        return replace(
            self, choices=tuple(changed if each.key == changed.key else each for each in self.choices)
        )


# Both are read back from their files, so that the screen shows what a download or a watch would read.
_loaded = lru_cache(maxsize=4)(load)


@lru_cache(maxsize=4)
def _chosen(text: str, names: tuple[tuple[str, str], ...]) -> Extractor:
    return load(dump(_loaded(text).with_fields(dict(names))))
