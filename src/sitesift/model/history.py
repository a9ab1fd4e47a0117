"""What checks leave behind: stored versions, and the events of a watch's timeline."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from sitesift.model.changes import Kind, Record
from sitesift.model.items import ItemChanges
from sitesift.model.masks import Mask
from sitesift.model.options import Scope
from sitesift.model.reviews import Review
from sitesift.model.visual import VisualChange


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """A stored page, less its bytes."""

    id: int
    watch_id: int
    page_url: str  # Empty for the watch's own page; else a page of its site, or a file that it loads.
    fetched_at: datetime
    final_url: str
    content_type: str
    size: int
    hashes: Mapping[str, str]  # SHA-256 by kind, and under "bytes".
    pinned: bool = False
    has_screenshot: bool = False
    scope: Scope = field(default=Scope(), repr=False)  # For working out the hashes that its check left out.


@dataclass(frozen=True, slots=True)
class DiffContext:
    """What it takes, besides the two versions, to compare them again just as their check did."""

    baseline_time: int  # In Unix time.
    scope: Scope
    masks: tuple[Mask, ...]


class EventType(StrEnum):
    FIRST = "first"
    CHANGED = "changed"
    FAILED = "failed"  # Recorded for each new error, until the watch is broken.
    BROKEN = "broken"
    RECOVERED = "recovered"
    NOTE = "note"  # A field disappeared, a selector matches nothing, or the page moved.


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    id: int = 0  # 0 until it is stored.
    watch_id: int
    at: datetime
    type: EventType
    summary: str  # In words: "price 19.99 → 17.49".
    alert: bool = False  # It belongs in the inbox.
    read: bool = False
    kinds: tuple[Kind, ...] = ()
    context: DiffContext | None = field(default=None, repr=False)  # Set while `kinds` may lack some.
    old_version_id: int | None = None
    new_version_id: int | None = None
    fields: Record = field(default_factory=dict)
    previous_fields: Record = field(default_factory=dict)
    pages: dict[str, list[str]] = field(default_factory=dict)  # Of a site: URLs added, removed and changed.
    items: ItemChanges | None = None  # Of a watch that follows a list.
    llm: Review | None = None  # Of an alert that a language model was to read.
    visual: VisualChange | None = None
    # Those that changed. They are stored only for searches, and are not read back.
    texts: tuple[str, ...] = field(default=(), repr=False, compare=False)


def event_path(
    watch_id: int, old_version_id: int | None, new_version_id: int | None, visual: VisualChange | None
) -> str:
    """An event's page in the web app: the comparison of its versions, or else its watch."""
    if visual and new_version_id:
        return f"/watches/{watch_id}/compare?old={visual.old_version_id}&new={new_version_id}&view=visual"
    if old_version_id and new_version_id:
        return f"/watches/{watch_id}/compare?old={old_version_id}&new={new_version_id}"
    return f"/watches/{watch_id}"
