"""All watches: search them, and act on several at once."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import InputError
from sitesift.render.summary import counted
from sitesift.service import StateFilter
from sitesift.web.bulk_actions import Action, act_on
from sitesift.web.context import WebService
from sitesift.web.forms import Text
from sitesift.web.paging import PAGE_SIZE, PageNumber, Paging
from sitesift.web.templating import local_path, page, redirect

router = APIRouter(prefix="/watches")

ChosenState = Literal["", StateFilter]


@router.get("")
def listing(
    request: Request,
    service: WebService,
    q: str = "",
    tag: str = "",
    state: ChosenState = "",
    number: PageNumber = 1,
) -> Response:
    filters = _filters(q, tag, state)
    paging = Paging.of(service.watches.count(**filters), number)
    watches = service.watches.search(**filters, limit=PAGE_SIZE, offset=paging.offset) if paging.total else []
    ids = [watch.id for watch in watches]
    return page(
        request,
        "watches.html",
        watches=watches,
        latest=service.events.latest(ids),
        found=service.events.latest(ids, text=q) if q.strip() else {},
        mutes=service.defaults.mutes(watches),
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
    matching: Annotated[int | None, Form()] = None,
    q: Text = "",
    with_tag: Text = "",
    state: Annotated[ChosenState, Form()] = "",
    tag: Text = "",
    back: Text = "/watches",
) -> Response:
    """On the watches `ids`; or, given how many were `matching` when they were chosen, on all that match."""
    if matching is None:
        watches = service.watches.get_many(dict.fromkeys(ids or ()))
    else:
        watches = service.watches.search(**_filters(q, with_tag, state))
        if action == "delete" and len(watches) != matching:
            now = counted(len(watches), "watch matches", "watches match")
            raise InputError(f"nothing was deleted: {now} now, not {matching:,}. Reload, and choose again")
    if not watches:
        is_stale = ids or matching
        raise InputError(
            "those watches are no longer here: reload" if is_stale else "no watch is chosen: tick one or more"
        )
    return redirect(request, local_path(back), *act_on(service, watches, action, tag))


def _filters(text: str, tag: str, state: ChosenState) -> dict[str, Any]:
    return {"text": text, "tag": tag or None, "state": state or None, "in_alerts": True}
