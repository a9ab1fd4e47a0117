"""All watches: search them, and act on several at once."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import InputError
from sitesift.model.watches import Watch
from sitesift.render.summary import counted
from sitesift.service import Service
from sitesift.web.context import WebService
from sitesift.web.forms import Text
from sitesift.web.paging import PAGE_SIZE, PageNumber, Paging
from sitesift.web.templating import local_path, page, redirect

router = APIRouter(prefix="/watches")

Action = Literal["check", "pause", "resume", "mute", "unmute", "tag", "untag", "delete"]
_DONE = {
    "pause": "Paused",
    "resume": "Resumed",
    "mute": "Muted",
    "unmute": "Unmuted",
    "tag": "Tagged",
    "untag": "Untagged",
    "delete": "Deleted",
}


@router.get("")
def listing(
    request: Request,
    service: WebService,
    q: str = "",
    tag: str = "",
    state: Literal["", "active", "broken", "paused"] = "",
    number: PageNumber = 1,
) -> Response:
    paging = Paging.of(service.watches.count(text=q, tag=tag or None, state=state or None), number)
    watches = service.watches.search(
        text=q, tag=tag or None, state=state or None, limit=PAGE_SIZE, offset=paging.offset
    )
    return page(
        request,
        "watches.html",
        watches=watches,
        latest=service.events.latest(watch.id for watch in watches),
        paging=paging,
        tags=service.watches.tags(),
        q=q,
        tag=tag,
        state=state,
    )


@router.post("")
def act(
    request: Request,
    service: WebService,
    action: Annotated[Action, Form()],
    ids: Annotated[list[int] | None, Form()] = None,
    tag: Text = "",
    back: Text = "/watches",
) -> Response:
    if not (watches := service.watches.get_many(ids or ())):
        raise InputError("no watch is chosen: tick one or more")
    if action in ("tag", "untag") and not tag.strip():
        raise InputError("there is no tag: type one beside the button")
    if action == "check":
        return redirect(request, local_path(back), _checked(service, watches))
    dropped: list[str] = []
    with service.transaction():
        for watch in watches:
            _apply(service, watch, action, tag.strip(), dropped.append)
    which = f"“{watches[0].name}”" if len(watches) == 1 else counted(len(watches), "watch", "watches")
    return redirect(request, local_path(back), " ".join([f"{_DONE[action]} {which}.", *dropped]))


def _checked(service: Service, watches: list[Watch]) -> str:
    statuses = [result.status for result in service.check_now(watches)]
    found = f"{statuses.count('changed')} changed, {statuses.count('error')} failed"
    rest = " The others are still being checked." if len(statuses) < len(watches) else ""
    return f"Checked {counted(len(statuses), 'watch', 'watches')}: {found}.{rest}"


def _apply(service: Service, watch: Watch, action: Action, tag: str, report: Callable[[str], None]) -> None:
    match action:
        case "pause" | "resume":
            service.watches.pause(watch, action == "pause")
        case "mute" | "unmute":
            service.watches.edit(watch, None, {"muted": action == "mute"})
        case "tag":
            service.watches.edit(watch, None, {"tags": [*watch.options.tags, tag]})
        case "untag":
            service.watches.edit(
                watch, None, {"tags": [each for each in watch.options.tags if each != tag]}, report
            )
        case "delete":
            service.watches.remove([watch])
