"""The inbox, which is the home page: alerts, broken watches and undelivered notifications."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import AwareDatetime

from sitesift.model.history import Event, EventType
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.web.context import WebService
from sitesift.web.forms import Text
from sitesift.web.paging import PageNumber, Paging
from sitesift.web.templating import local_path, page, redirect

router = APIRouter()

_MAX_BROKEN_NAMED = 3


@router.get("/")
def inbox(
    request: Request, service: WebService, unread: bool = False, tag: str = "", number: PageNumber = 1
) -> Response:
    search = partial(service.events.search, alerts_only=True, unread_only=unread, tag=tag or None)
    paging, events = Paging.uncounted(search, number)
    return page(
        request,
        "inbox.html",
        inbox_items=_with_present_causes(service, service.events.with_watches(events)),
        until=newest.isoformat() if (newest := _newest_alert_time(service)) else "",
        paging=paging,
        unread=unread,
        unread_count=service.events.count_unread(),
        tag=tag,
        tags=service.watches.tags(),
        watch_count=service.watches.count(),
        broken=service.watches.search(state="broken", limit=_MAX_BROKEN_NAMED),
        broken_count=service.watches.count(state="broken"),
        behind=service.notifications.overdue_targets(),
    )


@router.get("/inbox/arrivals")
def arrivals(request: Request, service: WebService, known: int) -> Response:
    """The number of new alerts, which the inbox polls for so as not to redraw while it is being read."""
    count = service.events.count_unread() - known
    return page(request, "inbox_arrivals.html", count=count)


@router.get("/inbox/{event_id}/excerpt")
def excerpt(request: Request, service: WebService, event_id: int) -> Response:
    """An inbox item's excerpt, loaded when the item scrolls into view, since it costs a comparison."""
    event = service.events.get(event_id)
    changes, watch = service.events.excerpt(event), service.watches.get(event.watch_id)
    response = page(request, "inbox_excerpt.html", changes=changes, watch=watch)
    response.headers["Cache-Control"] = "private, max-age=600"
    return response


@router.post("/inbox/read")
def mark_all_read(
    request: Request,
    service: WebService,
    tag: Text = "",
    back: Text = "/",
    until: Annotated[AwareDatetime | None, Form()] = None,
) -> Response:
    """`until` is the time of the newest alert when the page was drawn. Those that came since stay unread."""
    if tag or (until and until != _newest_alert_time(service)):
        unread = service.events.search(alerts_only=True, unread_only=True, tag=tag or None)
        service.events.mark_read([event.id for event in unread if not until or event.at <= until])
    else:
        service.events.mark_read()
    return redirect(request, local_path(back))


@router.post("/inbox/{event_id}", status_code=204)
def mark_read(service: WebService, event_id: int, read: bool = True) -> None:
    service.events.mark_read([service.events.get(event_id).id], read)


def _newest_alert_time(service: Service) -> datetime | None:
    return next((event.at for event in service.events.search(alerts_only=True, limit=1)), None)


def _with_present_causes(service: Service, items: list[tuple[Event, Watch]]) -> list[tuple[Event, Watch]]:
    """A watch alerts once as it breaks, and may since have begun to fail for another cause."""
    broken = {watch.id for _, watch in items if watch.broken and watch.error}
    outages = {event.id for event in service.events.latest(broken).values() if event.type is EventType.BROKEN}
    return [
        (replace(event, summary=watch.error or "") if event.id in outages else event, watch)
        for event, watch in items
    ]
