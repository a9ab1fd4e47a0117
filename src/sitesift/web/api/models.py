"""The models, pagination and option schemas that routes share. The command line prints the same JSON."""

from dataclasses import fields
from typing import Annotated, Any, Generic, Literal, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema, with_config
from typing_extensions import TypedDict  # Before Python 3.12, pydantic takes no other.

from sitesift.model import options
from sitesift.model.changes import Importance, Kind, Op, Record, Span, Value
from sitesift.model.history import EventType
from sitesift.service import State
from sitesift.tables import TABLE_FORMATS
from sitesift.web.context import link, route_path
from sitesift.web.downloads import BUILT_IN_DOWNLOADS, TableFormat

MAX_ITEMS = 500
_DEFAULT_LIMIT = 50
_STRICT = ConfigDict(extra="forbid", strict=True)

Item = TypeVar("Item")
Time = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Hashes = dict[str, str]


class RequestBody(BaseModel):
    """A request's body. A misspelt key is refused rather than passed over."""

    model_config = _STRICT


class Problem(BaseModel):
    detail: str = Field(description="One line: the cause, and what to do.")


class Listing(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The path and query of the next page. Null on the last.")


class _Pagination:
    """The part of a list that a request asks for."""

    def __init__(
        self,
        request: Request,
        limit: Annotated[int, Query(ge=1, le=MAX_ITEMS)] = _DEFAULT_LIMIT,
        offset: Annotated[int, Query(ge=0)] = 0,
    ) -> None:
        self._request = request
        self.offset = offset
        self.limit = limit + 1  # One more than is shown tells whether a page follows.

    def cut(self, everything: list[Item]) -> list[Item]:
        return everything[self.offset : self.offset + self.limit]

    def listing(self, found: list[Item]) -> Listing[Item]:
        """`found` holds up to `limit` items from `offset` on."""
        shown, sent = found[: self.limit - 1], self._request.query_params
        query: dict[str, object] = {name: sent.getlist(name) for name in sent}
        query["offset"] = self.offset + len(shown)
        following = link(self._request, route_path(self._request), **query)
        return Listing(items=shown, next=following if len(found) == self.limit else None)


Pagination = Annotated[_Pagination, Depends()]


def file_of(*media_types: str) -> dict[str, Any]:
    """The keyword arguments that document a route as a download."""
    content: dict[str, Any] = {media_type: {} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content, "description": "A download"}}}


AskedFormat = Annotated[
    TableFormat, Query(alias="format", description=f"{', '.join(BUILT_IN_DOWNLOADS)}, or a plug-in's name.")
]
TABLE_FILE = file_of(*(TABLE_FORMATS.get(name).media_type for name in BUILT_IN_DOWNLOADS))


def _options_schema(name: str, *kinds: type[options.Options]) -> GetPydanticSchema:
    """A dict of any of these options. One that is null has its default."""
    types: dict[str, Any] = {option.name: option.type for kind in kinds for option in fields(kind)}
    keys = {key: (list[str] if type_ == tuple[str, ...] else type_) | None for key, type_ in types.items()}
    shape = with_config(_STRICT)(TypedDict(name, keys, total=False))  # type: ignore[operator]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(shape))


WatchOptions = Annotated[dict[str, Any], _options_schema("WatchOptions", options.WatchOptions)]
DefaultOptions = Annotated[dict[str, Any], _options_schema("DefaultOptions", options.Defaults)]
FetchOptions = Annotated[dict[str, Any], _options_schema("FetchOptions", options.FetchOptions)]
ScopeOptions = Annotated[dict[str, Any], _options_schema("ScopeOptions", options.Scope)]
DiffOptions = Annotated[dict[str, Any], _options_schema("DiffOptions", options.Scope, options.FetchOptions)]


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


class FollowedList(BaseModel):
    count: int
    heading: str | None


class ItemChanges(BaseModel):
    added: list[Record] = Field(description="Items that the watch has never seen before.")
    changed: list[dict[str, Value | Record]] = Field(
        description="Each has its former values under `previous`."
    )
    removed: list[Record]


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
    warning: str | None = Field(description="Set while a selector or a field matches nothing.")
    moved_to: str | None
    fields: Record
    site: SiteCounts | None
    following: FollowedList | None = Field(description="The list that a watch of items follows.")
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
    old_heading: str | None
    importance: Importance
    in_frame: bool
    section: str | None


class Diff(BaseModel):
    kinds: list[Kind]
    changes: list[Change]
    hashes: dict[Literal["old", "new"], Hashes]


class Review(BaseModel):
    """What a language model made of an alert. Trust its `summary` and `reason` no more than the page."""

    summary: str | None
    set_aside: bool = Field(description="It found the change not to be what the watch is `about`: no alert.")
    reason: str | None
    error: str | None = Field(description="Why its answer, or a part of it, is missing.")


class VisualChange(BaseModel):
    """Set when the screenshot changed by the option `visual` or more."""

    share: float = Field(description="Of the screenshot, from 0 to 1.")
    old_version_id: int = Field(description="The version that it is counted from: that of the last alert.")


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
    items: ItemChanges | None = None
    visual: VisualChange | None = None
    error: str | None
    warning: str | None
    llm: Review | None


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
    items: ItemChanges | None
    llm: Review | None
    visual: VisualChange | None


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
    target_name: str
    recipient: str | None = Field(description="A hint at which it is for, if the target names several.")
    attempts: int
    error: str | None
    held_until: Time | None
    retry_at: Time | None
    set_aside: bool = Field(description="The target kept refusing it, so it is sent again only on request.")


class Row(BaseModel):
    source: str
    data: Record
    confidence: dict[str, float]
    parsed: dict[str, dict[str, Any]]


class Failure(BaseModel):
    source: str
    error: str
