"""A wrapper that reads a row for each record of a list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import sqrt
from typing import Any, Self

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, segments_in
from sitesift.errors import MismatchError
from sitesift.extract.extractor import NOTHING, CssPaths, Extractor, FieldValue, Row, check_field_name
from sitesift.extract.records import storage
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.layouts import Cell, ExtractedTable, ListLayout
from sitesift.model.changes import Record


@dataclass(frozen=True)
class RecordField:
    """A field of a list, and what it must not be read from."""

    name: str
    many: bool = False
    example: str = ""  # To show what the field is.
    wrong_texts: tuple[str, ...] = ()  # What was read where an example said null,
    wrong_names: tuple[str, ...] = ()  # and the classes that set its element apart.

    def rejects(self, cell: Cell) -> bool:
        if cell.value in self.wrong_texts:
            return True
        return bool(self.wrong_names) and any(
            name in self.wrong_names for node in cell.nodes for name in node.names
        )


@dataclass(frozen=True)
class ListModel:
    """All that a wrapper of records stores."""

    fields: tuple[RecordField, ...]
    layouts: tuple[ListLayout, ...]  # The latest first.

    def __post_init__(self) -> None:
        for each in self.fields:
            check_field_name(each.name)
        if not (self.fields and self.layouts) or len({each.name for each in self.fields}) < len(self.fields):
            raise ValueError("it needs a layout, and fields with different names")


class RecordsWrapper(Extractor):
    """Reads a list by whichever of its layouts fits the page best."""

    of_records = True

    def __init__(self, model: ListModel) -> None:
        self.model = model

    @property
    def fields(self) -> list[str]:
        return [each.name for each in self.model.fields]

    @property
    def samples(self) -> Record:
        return {each.name: each.example or None for each in self.model.fields}

    def iter_rows(self, page: ParsedPage) -> Iterator[Row]:
        for row, fit in self.rows(page):
            yield {each.name: _found(each, row.get(each.name), fit) for each in self.model.fields}

    def places(self, page: ParsedPage) -> list[CssPaths]:
        return [
            {name: _css_paths(row[name].nodes) if name in row else [] for name in self.fields}
            for row, _ in self.rows(page)
        ]

    def to_json(self) -> dict[str, Any]:
        return dict(storage.to_json(self.model))

    def with_fields(self, names: dict[str, str]) -> Self:
        fields = {each.name: each for each in self.model.fields}
        layouts = (
            replace(
                layout,
                readers={new: layout.readers[old] for old, new in names.items() if old in layout.readers},
            )
            for layout in self.model.layouts
        )
        renamed = tuple(replace(fields[old], name=new) for old, new in names.items())
        return type(self)(ListModel(renamed, tuple(layout for layout in layouts if layout.readers)))

    def rows(self, source: ParsedPage) -> Iterable[tuple[dict[str, Cell], float]]:
        page = RecordIndex(source.tree)
        tables = [(layout, table) for layout in self.model.layouts if (table := layout.read(page))]
        if tables:
            return ((self._accepted(row), fit) for row, fit in _merged(tables))
        if any(layout.is_empty_on(page) for layout in self.model.layouts):
            return []
        raise MismatchError(
            "the page does not match this wrapper: its list is not there; if it is, teach it this page"
        )

    def _accepted(self, row: dict[str, Cell]) -> dict[str, Cell]:
        fields = (each for each in self.model.fields if each.name in row)
        return {each.name: row[each.name] for each in fields if not each.rejects(row[each.name])}


def _merged(tables: list[tuple[ListLayout, ExtractedTable]]) -> Iterator[tuple[dict[str, Cell], float]]:
    """The rows of the layouts that fit best, or were learned last.

    Others supply the fields that those lack.
    """
    best = max(table.fit for _, table in tables)
    main = next(layout for layout, table in tables if table.fit >= best - 0.03)
    rows: dict[Node, tuple[dict[str, Cell], float]] = {}
    for layout, table in sorted(tables, key=lambda each: -len(each[1].rows)):
        if layout.lesson == main.lesson:
            covered = segments_in(rows)
            rows |= {head: (row, table.fit) for head, row in table.rows.items() if head.start not in covered}
    settled = set(main.readers)
    for table in (table for layout, table in tables if layout.lesson != main.lesson):
        by_start = {head.start: row for head, row in table.rows.items()}
        for head, (row, _) in rows.items():
            others = table.rows.get(head) or by_start.get(head.start, {})
            row |= {name: cell for name, cell in others.items() if name not in settled and name not in row}
    # Rows are popped, so that those of a large table are freed as they are read.
    return (rows.pop(head) for head in sorted(rows, key=lambda head: head.start) if rows[head][0])


def _found(field: RecordField, cell: Cell | None, fit: float) -> FieldValue:
    if cell is None:
        return NOTHING
    return FieldValue(
        [cell.value, *cell.more_values] if field.many else cell.value,
        _confidence(cell.confidence, fit),
    )


@lru_cache(maxsize=256)  # All the cells of a column have the same.
def _confidence(column: float, fit: float) -> float:
    return round(sqrt(column * fit), 2)


def _css_paths(nodes: Sequence[Node]) -> list[str]:
    elements = (
        next((above for above in node.lineage() if above.element is not None), node) for node in nodes
    )
    return [path for node in elements if not node.is_data and (path := node.css_path())]
