"""The items of a list, as a watch remembers them and as an alert tells of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from sitesift.model.changes import Record

# How many rows a watch remembers besides those now in its list. The longest gone are forgotten first.
MAX_GONE_ROWS = 10_000
MAX_UNSEEN_ROWS = 10_000  # That may still be in a list which is read only in part.


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """What a watch remembers of one item or record."""

    key: str  # The same through all its changes.
    data: Record  # Its last known values.
    at: datetime  # When it got them.
    first_seen_at: datetime
    gone_at: datetime | None = None  # Set while the list lacks it.


@dataclass(frozen=True, slots=True)
class RowUpdate:
    """A row to write. Only one with new values adds a line to its history."""

    row: Row
    has_new_values: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class ListState:
    """What a watch knows of its list as a whole."""

    source: str = ""  # A digest of how its rows were read. Empty until they are remembered.
    count: int = 0
    marks: dict[str, str] = field(default_factory=dict)  # What the list is found again by: `lists.following`.
    # By key, for the rows that have changed since the last alert: what the rule's columns were then.
    alerted: dict[str, Record] = field(default_factory=dict)
    is_expanded: bool = False  # A browser tried to load all of it.
    reach: int = 0  # The most rows that a check has read, while none has come to the list's end.

    def to_json(self) -> dict[str, Any]:
        return {name: value for name in self.__slots__ if (value := getattr(self, name))}


@dataclass(frozen=True, slots=True)
class ChangedItem:
    data: Record
    previous: Record


@dataclass(frozen=True, slots=True)
class ItemChanges:
    """How a list differs from what its watch remembered, with the most important first."""

    added: tuple[Record, ...] = ()  # Never seen before.
    changed: tuple[ChangedItem, ...] = ()
    removed: tuple[Record, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)

    def to_json(self) -> dict[str, Any]:
        return {
            "added": list(self.added),
            "changed": [item.data | {"previous": item.previous} for item in self.changed],
            "removed": list(self.removed),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        changed = (
            ChangedItem({name: value for name, value in item.items() if name != "previous"}, item["previous"])
            for item in data["changed"]
        )
        return cls(tuple(data["added"]), tuple(changed), tuple(data["removed"]))
