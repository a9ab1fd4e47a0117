"""The interface of a wrapper, whether it reads one row from a page or many."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any, NamedTuple, Self, TypeAlias

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.errors import InputError
from sitesift.model.changes import Record, Value


class FieldValue(NamedTuple):
    """What was read for one field of one row."""

    value: Value
    confidence: float  # From 0 to 1, to two decimals. It is 0 where the value is null.


NOTHING = FieldValue(None, 0.0)
SALE_CONFIDENCE = 0.9  # Of a price that was read beside a struck-out one, in a field or a record.
FIRST_FIELDS = 12  # So many columns fit a screen. Those found with no examples are ordered for it.

Row: TypeAlias = dict[str, FieldValue]


class LocatedRow(NamedTuple):
    """A row, and where on its page it was read."""

    start: int  # The text run at which its record starts, which tells it from the page's other rows.
    end: int
    data: Record
    nodes: Mapping[str, Sequence[Node]]  # Those that hold each field's values.

    def places(self, name: str) -> list[str]:
        """The CSS path of each element that holds one of the field's values. Embedded data has none."""
        return css_paths(self.nodes.get(name, ()))


class Extractor(ABC):
    """A wrapper, of fields or of records. It never changes: an edit returns a new one."""

    of_records: bool
    by_name: Mapping[str, object]  # Each field's definition.

    @property
    def fields(self) -> list[str]:
        return list(self.by_name)

    @property
    @abstractmethod
    def samples(self) -> Record:
        """An example value of each field, to show what it is."""

    @property
    @abstractmethod
    def reads_scripts(self) -> bool:
        """Whether any of its values come from the data of a page's scripts."""

    def read(self, page: ParsedPage) -> list[Row]:
        """The page's rows, each with every field. MismatchError if the page is of another template."""
        return list(self.iter_rows(page))

    @abstractmethod
    def iter_rows(self, page: ParsedPage) -> Iterable[Row]:
        """As `read`, for a caller that need not hold all the rows at once."""

    def read_some(self, page: ParsedPage) -> tuple[list[Row], int]:
        """For a preview: the first rows and some later ones, and how many records were left unread."""
        return self.read(page), 0

    @abstractmethod
    def locate(self, page: ParsedPage) -> list[LocatedRow]:
        """As `read`, with the elements that hold each row's values."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]: ...

    @abstractmethod
    def with_fields(self, names: dict[str, str]) -> Self:
        """Only the fields that are keys of `names`, in that order, each under the name that it maps to."""

    def renamed(self, old: str, new: str) -> Self:
        self._require(old)
        check_field_name(new)
        if new != old and new in self.fields:
            raise InputError(f"there is a field {new!r} already: choose another name, or drop that one first")
        return self.with_fields({name: new if name == old else name for name in self.fields})

    def without(self, name: str) -> Self:
        self._require(name)
        if self.fields == [name]:
            raise InputError(f"{name!r} is the wrapper's only field: add another before you drop it")
        return self.with_fields({kept: kept for kept in self.fields if kept != name})

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled and copied as its file, since a page that it has just learned from holds a DOM."""
        from sitesift.extract.files import dump, load

        return load, (dump(self),)

    def _require(self, name: str) -> None:
        if name not in self.fields:
            raise InputError(f"the wrapper has no field {name!r}: its fields are {', '.join(self.fields)}")


def record_of(row: Row) -> Record:
    """The row's values, without their confidences."""
    return {name: found.value for name, found in row.items()}


def css_paths(nodes: Iterable[Node]) -> list[str]:
    """The path of each node's element. Data that no element shows has none."""
    holders = (node.parent if node.element is None else node for node in nodes)
    elements = (node.element for node in holders if node and not node.is_data)
    return [element.css_path() for element in elements if element is not None]


def unused_name(name: str, taken: Container[str]) -> str:
    """`name`, or else the first of `name_2`, `name_3` and so on that is not taken."""
    numbered = (f"{name}_{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def check_field_name(name: object) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"{name!r} cannot name a field: give a word such as price")
