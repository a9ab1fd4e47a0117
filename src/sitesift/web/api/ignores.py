"""Find ways to ignore a change, and try them on past alerts. Nothing is stored: edit the watch for that."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from sitesift.document import check_scope
from sitesift.errors import NotFoundError
from sitesift.service import describe_event
from sitesift.web.api.models import Event, Listing, Pagination, RequestBody, ScopeOptions
from sitesift.web.context import NamedWatch, WebService, context_of
from sitesift.web.picker.ignoring import ignores_for

router = APIRouter(prefix="/watches/{watch_id}")


class Ignore(BaseModel):
    label: str
    hides: str = Field(description="What it leaves out, in the page's words.")
    options: ScopeOptions = Field(description="To replay, or to edit the watch with.")


class ReplayRequest(RequestBody):
    options: ScopeOptions


class Replay(BaseModel):
    looked_at: int = Field(description="The newest alerts, as many as there was time for.")
    silenced: list[Event]


@router.get("/ignores")
def list_ways_to_ignore(
    request: Request,
    service: WebService,
    watch: NamedWatch,
    pagination: Pagination,
    change: Annotated[int, Query(ge=0, description="Its position in the diff's `changes`.")],
    old: int | None = None,
    new: int | None = None,
) -> Listing[Ignore]:
    """For one change between two versions, by default the last two. The narrowest comes first."""
    comparison = context_of(request).comparisons.fresh(watch, old, new)
    if change >= len(comparison.changes):
        raise NotFoundError(f"these versions have no change {change}: the first in their diff is 0")
    ignores = pagination.cut(ignores_for(service, comparison, comparison.changes[change]))
    return pagination.listing(
        [Ignore(label=ignore.label, hides=ignore.shown, options=ignore.edit_of(watch)) for ignore in ignores]
    )


@router.post("/replay")
def replay_alerts(service: WebService, watch: NamedWatch, body: ReplayRequest) -> Replay:
    """Which of the watch's last alerts it would not have raised with these options."""
    check_scope(watch.options.changed(body.options))
    found = service.events.replay(watch, body.options)
    silenced = [Event(**describe_event(event)) for event in found.silenced]
    return Replay(looked_at=found.looked_at, silenced=silenced)
