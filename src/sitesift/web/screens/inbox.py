"""The inbox, which is the home page: alerts, broken watches and undelivered notifications."""

from functools import partial

from fastapi import APIRouter, Request, Response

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
        inbox_items=service.events.with_watches(events),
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
    changes = service.events.excerpt(service.events.get(event_id))
    response = page(request, "inbox_excerpt.html", changes=changes)
    response.headers["Cache-Control"] = "private, max-age=600"
    return response


@router.post("/inbox/read")
def mark_all_read(request: Request, service: WebService, tag: Text = "", back: Text = "/") -> Response:
    tagged = service.events.search(alerts_only=True, unread_only=True, tag=tag) if tag else None
    service.events.mark_read(None if tagged is None else [event.id for event in tagged])
    return redirect(request, local_path(back))


@router.post("/inbox/{event_id}", status_code=204)
def mark_read(service: WebService, event_id: int, read: bool = True) -> None:
    service.events.mark_read([service.events.get(event_id).id], read)
