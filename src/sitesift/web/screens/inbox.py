"""The first page: what changed, and what needs attention."""

from fastapi import APIRouter, Request, Response

from sitesift.monitor.remote.targets import targets_behind
from sitesift.monitor.viewing.comparisons import telling_changes
from sitesift.web.context import WebService
from sitesift.web.forms import Text
from sitesift.web.pages import go_to, local_path, page
from sitesift.web.paging import PAGE_SIZE, PageNumber, Paging

router = APIRouter()

_MOST_BROKEN_NAMED = 3


@router.get("/")
def inbox(
    request: Request, service: WebService, unread: bool = False, tag: str = "", number: PageNumber = 1
) -> Response:
    paging = Paging.of(service.events.count(alerts_only=True, unread_only=unread, tag=tag or None), number)
    events = service.events.search(
        alerts_only=True, unread_only=unread, tag=tag or None, limit=PAGE_SIZE, offset=paging.offset
    )
    watches = {watch.id: watch for watch in service.watches.get_many({event.watch_id for event in events})}
    return page(
        request,
        "inbox.html",
        stories=[(event, watches[event.watch_id]) for event in events if event.watch_id in watches],
        paging=paging,
        unread=unread,
        unread_count=service.events.count(alerts_only=True, unread_only=True),
        tag=tag,
        tags=service.watches.tags(),
        watch_count=service.watches.count(),
        broken=service.watches.search(state="broken", limit=_MOST_BROKEN_NAMED),
        broken_count=service.watches.count(state="broken"),
        behind=targets_behind(service),
    )


@router.get("/inbox/arrivals")
def arrivals(request: Request, service: WebService, known: int) -> Response:
    """The inbox asks now and then. It does not redraw itself under someone who is reading it."""
    count = service.events.count(alerts_only=True, unread_only=True) - known
    return page(request, "inbox_arrivals.html", count=count)


@router.get("/inbox/{event_id}/excerpt")
def excerpt(request: Request, service: WebService, event_id: int) -> Response:
    """Asked for when its story scrolls into view, since it costs a comparison."""
    response = page(
        request, "inbox_excerpt.html", changes=telling_changes(service, service.events.get(event_id))
    )
    response.headers["Cache-Control"] = "private, max-age=600"
    return response


@router.post("/inbox/read")
def mark_all_read(
    request: Request,
    service: WebService,
    tag: Text = "",
    back: Text = "/",
) -> Response:
    tagged = service.events.search(alerts_only=True, unread_only=True, tag=tag) if tag else None
    service.events.mark_read(None if tagged is None else [event.id for event in tagged])
    return go_to(request, local_path(back))


@router.post("/inbox/{event_id}", status_code=204)
def mark_read(service: WebService, event_id: int, read: bool = True) -> None:
    service.events.mark_read([service.events.get(event_id).id], read)
