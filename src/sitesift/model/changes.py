"""What differs between two pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Self, TypeAlias

# A piece of a changed block. Kept and removed pieces spell the old text; kept and added, the new.
Span: TypeAlias = tuple[Literal["kept", "removed", "added"], str]
# A field's value is the page's own text: one, many, or none.
Value: TypeAlias = str | list[str] | None
Record: TypeAlias = dict[str, Value]

OFFER_FIELDS = ("price", "currency", "stock")  # What `--price` follows.


def has_offer(fields: Record) -> bool:
    return all(name in fields for name in OFFER_FIELDS)


class Kind(StrEnum):
    CONTENT = "content"
    STRUCTURAL = "structural"
    COSMETIC = "cosmetic"
    BEHAVIORAL = "behavioral"


class Op(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"


@dataclass(frozen=True, slots=True)
class Place:
    """Where a change is, among the segments of its kind."""

    old_index: int | None = None
    new_index: int | None = None
    before: str = ""  # The nearest segment on each side that both pages have.
    after: str = ""


@dataclass(frozen=True, slots=True)
class Change:
    op: Op
    kind: Kind
    old: str | None
    new: str | None
    words: tuple[Span, ...] | None = None
    heading: str | None = None  # The heading that the block stands under.
    item: bool = False  # The block is (part of) a list item, a table row, a feed entry or a record.
    place: Place = field(default=Place(), compare=False, repr=False)
    old_heading: str | None = None  # Of a block that moved under another heading.

    def to_json(self) -> dict[str, Any]:
        return {
            "op": self.op.value,
            "kind": self.kind.value,
            "old": self.old,
            "new": self.new,
            "words": None if self.words is None else [list(span) for span in self.words],
            "heading": self.heading,
            "item": self.item,
            "old_heading": self.old_heading,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        words = None if data["words"] is None else tuple((op, text) for op, text in data["words"])
        op, kind = Op(data["op"]), Kind(data["kind"])
        old, new, old_heading = data["old"], data["new"], data.get("old_heading")
        return cls(op, kind, old, new, words, data["heading"], data["item"], old_heading=old_heading)


@dataclass(frozen=True, slots=True)
class Diff:
    """The changes from one page to another. It is false when there are none."""

    changes: tuple[Change, ...] = ()
    old_hashes: Mapping[str, str] = field(default_factory=dict)  # SHA-256 by kind, and under "bytes".
    new_hashes: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.changes)

    @property
    def kinds(self) -> list[Kind]:
        found = {change.kind for change in self.changes}
        return [kind for kind in Kind if kind in found]

    def to_json(self) -> dict[str, Any]:
        return {
            "kinds": [kind.value for kind in self.kinds],
            "changes": [change.to_json() for change in self.changes],
            "hashes": {"old": dict(self.old_hashes), "new": dict(self.new_hashes)},
        }
