"""The end of a check: what is written, and what the caller is told."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sitesift.model.changes import Change, Kind, Record
from sitesift.model.history import Event
from sitesift.model.items import ItemChanges, RowUpdate
from sitesift.model.notices import OutboxMessage
from sitesift.model.options import Scope
from sitesift.model.pages import FetchResult
from sitesift.model.reviews import Review, ReviewRequest
from sitesift.model.times import timestamp
from sitesift.model.visual import VisualChange
from sitesift.model.watches import PageState, Watch


@dataclass(frozen=True, slots=True)
class NewVersion:
    fetched: FetchResult
    hashes: dict[str, str]  # SHA-256 by kind. The store adds that of the bytes.
    scope: Scope = field(default=Scope())  # The part of the page that they cover.


@dataclass(frozen=True, slots=True)
class PageUpdate:
    """News of a site's page, or of a script or style sheet."""

    url: str
    state: PageState | None  # None forgets the page and keeps its versions.
    version: NewVersion | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Outcome:
    """All that one check writes, in one transaction.

    A new version is a delta on its state's `version_id`, and then takes that place. It also becomes the
    `new_version_id` of each "first" or "changed" event.
    """

    watch: Watch  # As it is to be, with the revision that the check started from.
    version: NewVersion | None = None
    pages: tuple[PageUpdate, ...] = ()
    rows: tuple[RowUpdate, ...] = ()
    events: tuple[Event, ...] = ()
    messages: tuple[OutboxMessage, ...] = ()
    review: ReviewRequest | None = None  # The messages of its change wait for this.


@dataclass(frozen=True, slots=True)
class NewWatch:
    """A watch to add, with any history that it brings, oldest first."""

    watch: Watch
    history: tuple[NewVersion, ...] = ()
    has_baseline: bool = False  # The last version is the page as fetched, so the next check compares with it.
    events: tuple[Event, ...] = ()  # Their version ids are positions in `history`.
    rows: tuple[RowUpdate, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckResult:
    id: int
    name: str
    url: str
    checked_at: datetime
    status: Literal["first", "unchanged", "changed", "error"]
    alert: bool = False
    summary: str = ""
    kinds: tuple[Kind, ...] = ()
    changes: tuple[Change, ...] = ()
    fields: Record = field(default_factory=dict)
    previous_fields: Record = field(default_factory=dict)
    pages: dict[str, list[str]] = field(default_factory=dict)
    items: ItemChanges | None = None  # Of a watch of items or records.
    error: str | None = None
    warning: str | None = None  # As `Watch.warning`.
    llm: Review | None = None  # If it has set the change aside, `alert` is false.
    visual: VisualChange | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__ if name not in ("items", "visual")} | {
            "checked_at": timestamp(self.checked_at),
            "kinds": [kind.value for kind in self.kinds],
            "changes": [change.to_json() for change in self.changes],
            "llm": self.llm and self.llm.to_json(),
            **({} if self.items is None else {"items": self.items.to_json()}),
            **({} if self.visual is None else {"visual": self.visual.to_json()}),
        }
