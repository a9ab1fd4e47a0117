"""What has happened to watches, and which of it has been read."""

from typing import Annotated

from fastapi import APIRouter, Query

from sitesift.model.history import EventType
from sitesift.service import describe_event
from sitesift.web.api.models import Event, Listing, Pagination, RequestBody
from sitesift.web.context import WebService

router = APIRouter(prefix="/events")


class EventEdit(RequestBody):
    read: bool


@router.get("")
def list_events(
    service: WebService,
    pagination: Pagination,
    types: Annotated[list[EventType], Query(alias="type", default_factory=list)],
    watch: int | None = None,
    tag: str | None = None,
    alerts: bool = False,
    unread: bool = False,
) -> Listing[Event]:
    """Newest first. `alerts` keeps those of the inbox, and `unread` those not yet read."""
    found = service.events.search(
        watch_id=None if watch is None else service.watches.get(watch).id,
        tag=tag,
        types=types,
        alerts_only=alerts,
        unread_only=unread,
        limit=pagination.limit,
        offset=pagination.offset,
    )
    completed = map(service.events.completed, found)
    return pagination.listing([Event(**describe_event(event)) for event in completed])


@router.post("/read-all", status_code=204)
def mark_all_events_read(service: WebService) -> None:
    service.events.mark_read()


@router.get("/{event_id}")
def get_event(service: WebService, event_id: int) -> Event:
    return Event(**describe_event(service.events.completed(service.events.get(event_id))))


@router.patch("/{event_id}")
def edit_event(service: WebService, event_id: int, body: EventEdit) -> Event:
    service.events.mark_read([event_id], body.read)
    return get_event(service, event_id)
