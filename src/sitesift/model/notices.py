"""What is to be told, and its place in the outbox."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import zip_longest
from typing import Any, Literal, Self, TypeAlias

from sitesift.model.changes import Change, Record
from sitesift.model.history import EventType, event_path
from sitesift.model.items import ItemChanges
from sitesift.model.reviews import Review
from sitesift.model.times import timestamp
from sitesift.model.visual import VisualChange

# What a message does with a column of items. An "obvious" one, such as a price, is shown without its name.
# A "loose" one changes by itself, as a teaser does. A "passing" one, such as a counter, is left out.
ColumnUse: TypeAlias = Literal["title", "link", "obvious", "named", "loose", "passing"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """All that a message says, so that it can be sent long after the check."""

    type: EventType
    watch_id: int
    name: str
    url: str
    tags: tuple[str, ...] = ()
    at: datetime
    summary: str
    changes: tuple[Change, ...] = ()
    changes_left_out: int = 0
    fields: Record = field(default_factory=dict)
    previous_fields: Record = field(default_factory=dict)
    pages: dict[str, list[str]] = field(default_factory=dict)
    items: ItemChanges | None = None  # Of a watch that follows a list.
    items_left_out: int = 0
    columns: dict[str, ColumnUse] = field(default_factory=dict)  # Of those items.
    visual: VisualChange | None = None
    notes: tuple[str, ...] = ()  # The summaries of the same check's notes, which are told along with it.
    llm: Review | None = None  # Filled in once a language model has read it.
    old_version_id: int | None = None
    new_version_id: int | None = None  # Filled in as the version is stored.
    template: str | None = None
    attach_redline: bool = False
    quiet_hours: str | None = None  # For retries: the first try is held already.
    timezone: str | None = None

    @property
    def path(self) -> str:
        """Its page in the web app. A test message is from no watch."""
        versions = self.old_version_id, self.new_version_id
        return event_path(self.watch_id, *versions, self.visual) if self.watch_id else "/"

    @property
    def wants_redline(self) -> bool:
        return bool(self.attach_redline and self.old_version_id and self.new_version_id)

    def as_note(self, summary: str) -> Self:
        """A note of the same check, with nothing of its change."""
        kept = ("watch_id", "name", "url", "tags", "at", "quiet_hours", "timezone")
        return type(self)(
            type=EventType.NOTE, summary=summary, **{name: getattr(self, name) for name in kept}
        )

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__ if name not in ("llm", "visual")} | {
            "type": self.type.value,
            "at": timestamp(self.at),
            "changes": [change.to_json() for change in self.changes],
            "links": [change.url for change in self.changes],
            "items": None if self.items is None else self.items.to_json(),
            **({"llm": self.llm.to_json()} if self.llm else {}),
            **({"visual": self.visual.to_json()} if self.visual else {}),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        stored = dict(data)
        changes = zip_longest(map(Change.from_json, data["changes"]), stored.pop("links", ()))
        parsed: dict[str, Any] = {
            "type": EventType(data["type"]),
            "at": datetime.fromisoformat(data["at"]),
            "changes": tuple(replace(change, url=url) for change, url in changes),
            "items": ItemChanges.from_json(data["items"]) if data.get("items") else None,
            "visual": VisualChange(**data["visual"]) if data.get("visual") else None,
            "tags": tuple(data.get("tags", ())),
            "notes": tuple(data.get("notes", ())),
            "llm": Review(**data["llm"]) if "llm" in data else None,
        }
        return cls(**stored | parsed)


@dataclass(frozen=True, slots=True, kw_only=True)
class OutboxMessage:
    """One notice on its way to one target. It leaves the outbox only once it is delivered."""

    id: int = 0  # 0 until it is stored.
    notice: Notice
    target: str = field(repr=False)
    target_name: str = ""  # Not stored: it is looked up for a listing.
    recipient: str = field(default="", repr=False)  # One of several that the target names. Empty for all.
    trusted: bool = False  # The owner named the target, so it may be private.
    digest: bool = False  # It is sent together with the target's other digest messages.
    held_until: datetime | None = None  # By quiet hours or a digest.
    retry_at: datetime | None = None
    attempts: int = 0
    error: str | None = None
    refusals: int = 0  # The attempts in which the target refused it for what it holds.
    set_aside: bool = False  # It was refused too often, and is sent again only on request.

    @property
    def queue(self) -> tuple[int, str, bool]:
        """Among its target's messages, those with the same queue keep their order."""
        return self.notice.watch_id, self.recipient, self.digest


@dataclass(frozen=True, slots=True, kw_only=True)
class MessageFilter:
    """Which messages to send. By default, those that are due."""

    waiting_too: bool = False  # Also those that wait for their next try.
    held_too: bool = False  # Also those that are held for a digest or quiet hours.
    set_aside: bool = False  # Only those that are set aside: the ones in `ids`, or else all.
    ids: tuple[int, ...] = ()
