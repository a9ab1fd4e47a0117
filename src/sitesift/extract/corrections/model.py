"""The cells of one column, and what it takes to learn that column again."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from sitesift.document.tree import Node, PageTree
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor
from sitesift.extract.records.rules import comparable
from sitesift.model.changes import Value


class CellId(NamedTuple):
    page: int
    row: int = 0  # `LocatedRow.start`.


class CellValue(NamedTuple):
    value: Value = None
    selector: str = ""  # Of the element that holds it, if that is known.

    def says(self, other: "CellValue") -> bool:
        """Whether the two have the same value, however it is spaced or capitalised."""
        mine, theirs = (list(map(comparable, listed(each.value))) for each in (self, other))
        return set(mine) == set(theirs)

    def node_in(self, tree: PageTree) -> Node | None:
        return next(iter(tree.select(self.selector)), None) if self.selector else None


ColumnValues: TypeAlias = Mapping[CellId, CellValue]


class Relearner(ABC):
    """Learns one field of a wrapper again, and leaves its other fields alone."""

    def __init__(self) -> None:
        self._columns: dict[Extractor, ColumnValues] = {}

    @abstractmethod
    def from_one(self, cell: CellId, example: CellValue) -> Extractor:
        """The wrapper with the field learned from this example alone. InputError if it is not there."""

    @abstractmethod
    def candidates(self, corrections: ColumnValues, wanted: ColumnValues) -> Iterator[Extractor]:
        """Wrappers that may read all of `wanted`, the least changed first. The last correction is new."""

    @abstractmethod
    def cells(self, extractor: Extractor) -> Iterator[tuple[CellId, CellValue]]:
        """What one of those wrappers reads for the field."""

    def column(self, extractor: Extractor) -> ColumnValues:
        """As `cells`, read once for each wrapper."""
        if extractor not in self._columns:
            self._columns[extractor] = dict(self.cells(extractor))
        return self._columns[extractor]
