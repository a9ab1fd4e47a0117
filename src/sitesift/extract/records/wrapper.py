"""A wrapper that reads a row for each record of a list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import sqrt
from typing import Any, NamedTuple, Self, TypeAlias

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import SCRIPT_PATH, Node, text_runs_in
from sitesift.errors import MismatchError
from sitesift.extract.extractor import (
    NOTHING,
    Extractor,
    FieldValue,
    LocatedRow,
    Row,
    check_field_name,
    record_of,
)
from sitesift.extract.records import storage
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import Cell, ExtractedTable, ListLayout
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.model.changes import Record

_Tables: TypeAlias = list[tuple[ListLayout, ExtractedTable]]


class _FittedRow(NamedTuple):
    head: Node
    cells: dict[str, Cell]
    fit: float  # How well the page fits the row's layout.


@dataclass(frozen=True)
class RecordField:
    """A field of a list, and what it must not be read from."""

    name: str
    many: bool = False
    example: str = ""  # To show what the field is.
    wrong_texts: tuple[str, ...] = ()  # What was read where an example said null,
    wrong_names: tuple[str, ...] = ()  # and the classes that set its element apart.

    def __post_init__(self) -> None:
        check_field_name(self.name)

    def rejects(self, cell: Cell) -> bool:
        has_wrong_name = any(name in node.names for name in self.wrong_names for node in cell.nodes)
        return has_wrong_name or cell.value in self.wrong_texts


class RecordsWrapper(Extractor):
    """Reads a list by whichever of its layouts fits the page best."""

    of_records = True

    def __init__(self, fields: Iterable[RecordField], layouts: Iterable[ListLayout]) -> None:
        self.by_name: dict[str, RecordField] = {field.name: field for field in fields}
        self.layouts = tuple(layouts)  # The latest first.

    @property
    def samples(self) -> Record:
        return {name: field.example or None for name, field in self.by_name.items()}

    @property
    def reads_scripts(self) -> bool:
        return any(map(_is_in_scripts, self.layouts))

    def iter_rows(self, page: ParsedPage) -> Iterator[Row]:
        return map(self._row, self.rows(page))

    def read_some(self, page: ParsedPage) -> tuple[list[Row], int]:
        tables = self._tables(page, sample=True)
        unread = max((table.unread for _, table in tables), default=0)
        return list(map(self._row, self._accepted(tables))), unread

    def locate(self, page: ParsedPage) -> list[LocatedRow]:
        return list(map(self._located, self.rows(page)))

    def to_json(self) -> dict[str, Any]:
        return dict(storage.to_json({"fields": tuple(self.by_name.values()), "layouts": self.layouts}))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        fields = storage.from_json(tuple[RecordField, ...], data["fields"])
        wrapper = cls(fields, storage.from_json(tuple[ListLayout, ...], data["layouts"]))
        if not (wrapper.layouts and 0 < len(fields) == len(wrapper.fields)):
            raise ValueError("it needs a layout, and fields with different names")
        return wrapper

    def with_fields(self, names: dict[str, str]) -> Self:
        layouts = []
        for layout in self.layouts:
            if readers := {new: layout.readers[old] for old, new in names.items() if old in layout.readers}:
                layouts.append(replace(layout, readers=readers))
        return type(self)((replace(self.by_name[old], name=new) for old, new in names.items()), layouts)

    def rows(self, source: ParsedPage) -> Iterator[_FittedRow]:
        return self._accepted(self._tables(source))

    def _tables(self, source: ParsedPage, *, sample: bool = False) -> _Tables:
        pages = self.indexes(source)
        read = ((layout, layout.read(page, sample=sample)) for layout, page in pages)
        tables = [(layout, table) for layout, table in read if table]
        if tables or any(layout.is_empty_on(page) for layout, page in pages):
            return tables
        raise MismatchError(
            "the page does not match this wrapper: its list is not there; if it is, teach it this page"
        )

    def indexes(self, source: ParsedPage) -> list[tuple[ListLayout, RecordIndex]]:
        """Each layout with the view of the page that it was learned from."""
        has_subdocuments = any(layout.subdocuments for layout in self.layouts)

        @cache
        def index(in_scripts: bool) -> RecordIndex:
            if in_scripts:
                return RecordIndex(source.script_tree)
            return RecordIndex(source.tree if has_subdocuments else source.tree_without_subdocuments, source)

        return [(layout, index(_is_in_scripts(layout))) for layout in self.layouts]

    def _accepted(self, tables: _Tables) -> Iterator[_FittedRow]:
        def accepts(name: str, cell: Cell) -> bool:
            return name in self.by_name and not self.by_name[name].rejects(cell)

        for head, cells, fit in _merged(tables) if tables else ():
            yield _FittedRow(head, {name: cell for name, cell in cells.items() if accepts(name, cell)}, fit)

    def _row(self, row: _FittedRow) -> Row:
        return {name: _found(field, row.cells.get(name), row.fit) for name, field in self.by_name.items()}

    def _located(self, row: _FittedRow) -> LocatedRow:
        nodes = {name: cell.nodes for name, cell in row.cells.items()}
        end = max([row.head.end, *(cell.nodes[-1].end for cell in row.cells.values())])
        return LocatedRow(row.head.start, end, record_of(self._row(row)), nodes)


def _is_in_scripts(layout: ListLayout) -> bool:
    return layout.pattern.place.path.startswith(SCRIPT_PATH)


def _merged(tables: _Tables) -> Iterator[_FittedRow]:
    """The rows of the latest layouts that fit best. Other layouts supply the fields that those lack."""
    best = max(table.fit for _, table in tables)
    main = next(layout for layout, table in tables if table.fit >= best - Weights.layout_margin)
    rows: dict[Node, _FittedRow] = {}
    for layout, table in sorted(tables, key=lambda each: -len(each[1].rows)):
        if layout.lesson == main.lesson:
            covered = text_runs_in(rows)
            fresh = (head for head in table.rows if head.start not in covered)
            rows |= {head: _FittedRow(head, table.rows[head], table.fit) for head in fresh}
    settled = set(main.readers)
    for table in (table for layout, table in tables if layout.lesson != main.lesson):
        by_start = {head.start: row for head, row in table.rows.items()}
        for head, row, _ in rows.values():
            others = table.rows.get(head) or by_start.get(head.start, {})
            row |= {name: cell for name, cell in others.items() if name not in settled and name not in row}
    # Rows are popped, so that those of a large table are freed as they are read.
    return (rows.pop(head) for head in sorted(rows, key=lambda head: head.start) if rows[head].cells)


def _found(field: RecordField, cell: Cell | None, fit: float) -> FieldValue:
    if cell is None:
        return NOTHING
    value = [cell.value, *cell.more_values] if field.many else cell.value
    return FieldValue(value, _confidence(cell.confidence, fit))


@lru_cache(maxsize=256)  # All the cells of a column have the same.
def _confidence(column: float, fit: float) -> float:
    return round(sqrt(column * fit), 2)
