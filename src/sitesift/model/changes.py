"""What differs between two pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, Self, TypeAlias

# A piece of a changed block. Kept and removed pieces spell the old text; kept and added, the new.
Span: TypeAlias = tuple[Literal["kept", "removed", "added"], str]
# A field's value is the page's own text: one, many, or none.
Value: TypeAlias = str | list[str] | None
Record: TypeAlias = dict[str, Value]

OFFER_FIELDS = ("price", "currency", "stock")  # What `--price` follows.


def sides_of(spans: Sequence[Span]) -> tuple[str, str]:
    """The text as it was, and as it is."""
    was = "".join(text for op, text in spans if op != "added")
    return was, "".join(text for op, text in spans if op != "removed")


def has_offer(fields: Record) -> bool:
    return all(name in fields for name in OFFER_FIELDS)


def is_bare_price(value: Value) -> bool:
    """Whether a price is spelled as `--price` does. A wrapper's may have its sign."""
    return isinstance(value, str) and value.replace(".", "", 1).isdecimal()


MAY_HAVE_CHANGED = "The page may have changed"  # Opens the text of a change that could not be worked out.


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


class Importance(StrEnum):
    """How much a change matters to a reader."""

    MINOR = "minor"  # Typography, numbering, a date stamp, a counter, an image, markup, or the site's frame.
    NORMAL = "normal"
    MAJOR = "major"  # A prohibition, an obligation, a negation, a period, a deadline or a price.

    @property
    def level(self) -> int:
        return _LEVELS[self]


_LEVELS = {importance: level for level, importance in enumerate(Importance)}


class Trivium(StrEnum):
    """A change of content that leaves what the page says as it was. The value is its name for people."""

    TYPOGRAPHY = "typography"
    NUMBERING = "numbering"
    DATE_STAMP = "date stamp"
    COUNTER = "counter"
    IMAGE = "image"


@dataclass(frozen=True, slots=True)
class Gist:
    """What a headline needs to know of a change. It is not stored."""

    weight: float = 0  # Ranks changes of one importance.
    spans: tuple[Span, ...] = ()  # The edit that weighs most, between the text before and after it.
    trivium: Trivium | None = None
    label: str = ""  # What it is about: its section, unless that is the whole page, or a value's name.
    is_rewrite: bool = False  # The edit is one side of a replacement that is too long to quote.
    point: str = ""  # Its words that forbid, or else its period or price, in lower case.
    lead_in: str = ""  # The line that opens its list, if that forbids: "You may not:".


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
    importance: Importance = Importance.NORMAL
    in_frame: bool = False  # The block is in the site's frame, and not in the page's main content.
    section: str | None = None  # As `heading`, but a bold line counts too, and a heading is in its own.
    url: str | None = field(default=None, compare=False, repr=False)  # Where it leads. It is not stored.
    gist: Gist = field(default=Gist(), compare=False, repr=False)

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
            "importance": self.importance.value,
            "in_frame": self.in_frame,
            "section": self.section,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            Op(data["op"]),
            Kind(data["kind"]),
            data["old"],
            data["new"],
            None if data["words"] is None else tuple((op, text) for op, text in data["words"]),
            data["heading"],
            data["item"],
            old_heading=data.get("old_heading"),
            importance=Importance(data.get("importance", Importance.NORMAL)),
            in_frame=data.get("in_frame", False),
            section=data.get("section", data["heading"]),
        )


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
