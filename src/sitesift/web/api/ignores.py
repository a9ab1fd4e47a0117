"""Find ways to ignore a change, and try them on past alerts. Nothing is stored: edit the watch for that."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from sitesift.document import check_scope
from sitesift.errors import NotFoundError
from sitesift.service import describe_event
from sitesift.web.api.answers import Event
from sitesift.web.api.shapes import Listing, ScopeOptions, Sent, Window
from sitesift.web.context import NamedWatch, WebService, context_of
from sitesift.web.picker.tuning import ways_to_ignore

router = APIRouter(prefix="/watches/{watch_id}")


class Ignore(BaseModel):
    label: str
    hides: str = Field(description="What it leaves out, in the page's words.")
    options: ScopeOptions = Field(description="To or to edit the watch with.")


class ReplayRequest(Sent):
    options: ScopeOptions


class Replay(BaseModel):
    looked_at: int = Field(description="The newest alerts, as many as there was time for.")
    silenced: list[Event]


@router.get("/ignores")
def list_ways_to_ignore(
    request: Request,
    service: WebService,
    watch: NamedWatch,
    window: Window,
    change: Annotated[int, Query(ge=0, description="Its position in the diff's `changes`.")],
    old: int | None = None,
    new: int | None = None,
) -> Listing[Ignore]:
    """For one change between two versions, by default the last two. The narrowest comes first."""
    comparison = context_of(request).comparisons.fresh(watch, old, new)
    if change >= len(comparison.changes):
        raise NotFoundError(f"these versions have no change {change}: the first in their diff is 0")
    ways = window.cut(ways_to_ignore(service, comparison, comparison.changes[change]))
    return window.listing(
        [Ignore(label=way.label, hides=way.shown, options=way.edit_of(watch)) for way in ways]
    )


@router.post("/replay")
def replay_alerts(service: WebService, watch: NamedWatch, sent: ReplayRequest) -> Replay:
    """Which of the watch's last alerts it would not have raised with these options."""
    check_scope(watch.options.changed(sent.options))
    found = service.events.replay(watch, sent.options)
    return Replay(
        looked_at=found.looked_at, silenced=[Event(**describe_event(each)) for each in found.silenced]
    )
