"""Response models that several routes share. The command line prints the same JSON."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from sitesift.model.changes import Kind, Op, Record, Span
from sitesift.model.history import EventType
from sitesift.service import State
from sitesift.web.api.models import Time, WatchOptions

Hashes = dict[str, str]


class Mask(BaseModel):
    """Noise that a watch has learned to pass over."""

    id: str
    kind: Kind
    place: str
    reason: str
    undone: bool


class SiteCounts(BaseModel):
    pages: int
    failed: int


class Watch(BaseModel):
    id: int
    name: str
    url: str
    state: State
    tags: list[str]
    every: str
    created_at: Time
    checked_at: Time | None
    changed_at: Time | None
    next_check_at: Time | None
    error: str | None
    moved_to: str | None
    fields: Record
    site: SiteCounts | None
    options: WatchOptions = Field(description="Those that differ from their defaults. Secrets are hidden.")
    masks: list[Mask]


class Change(BaseModel):
    op: Op
    kind: Kind
    old: str | None
    new: str | None
    words: list[Span] | None
    heading: str | None
    item: bool


class Diff(BaseModel):
    kinds: list[Kind]
    changes: list[Change]
    hashes: dict[Literal["old", "new"], Hashes]


class Check(BaseModel):
    id: int = Field(description="Of the watch.")
    name: str
    url: str
    checked_at: Time
    status: Literal["first", "unchanged", "changed", "error"]
    alert: bool
    summary: str
    kinds: list[Kind]
    changes: list[Change]
    fields: Record
    previous_fields: Record
    pages: dict[str, list[str]]
    error: str | None


class Event(BaseModel):
    id: int
    watch_id: int
    at: Time
    type: EventType
    summary: str
    alert: bool
    read: bool
    kinds: list[Kind]
    old_version_id: int | None
    new_version_id: int | None
    fields: Record
    previous_fields: Record
    pages: dict[str, list[str]]


class Version(BaseModel):
    id: int
    watch_id: int
    page_url: str | None = Field(description="Null for the watch's own page.")
    fetched_at: Time
    final_url: str
    content_type: str
    size: int
    hashes: Hashes
    pinned: bool
    has_screenshot: bool


class Notification(BaseModel):
    id: int
    watch_id: int
    name: str
    summary: str
    at: Time
    target: str
    attempts: int
    error: str | None
    held_until: Time | None
    retry_at: Time | None


class Row(BaseModel):
    source: str
    data: Record
    confidence: dict[str, float]
    parsed: dict[str, dict[str, Any]]


class Failure(BaseModel):
    source: str
    error: str
