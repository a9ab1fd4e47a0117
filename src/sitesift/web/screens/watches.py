"""All watches: search them, and act on several at once."""

from hashlib import sha256
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import InputError
from sitesift.model.watches import Watch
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
    matched = service.watches.ids(**filters)
    paging = Paging.of(len(matched), number)
    ids = matched[paging.offset : paging.offset + PAGE_SIZE]
    watches = service.watches.get_many(ids)
    return page(
        request,
        "watches.html",
        watches=watches,
        latest=service.events.latest(ids),
        found=service.events.latest(ids, text=q) if q.strip() else {},
        mutes=service.defaults.mutes(watches),
        paging=paging,
        matched=_digest(matched),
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
    matched: Text = "",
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
        if action == "delete":
            _check_same(watches, matching, matched)
    if not watches:
        is_stale = ids or matching
        raise InputError(
            "those watches are no longer here: reload" if is_stale else "no watch is chosen: tick one or more"
        )
    return redirect(request, local_path(back), *act_on(service, watches, action, tag))


def _filters(text: str, tag: str, state: ChosenState) -> dict[str, Any]:
    return {"text": text, "tag": tag or None, "state": state or None, "in_alerts": True}


def _check_same(watches: list[Watch], count: int, digest: str) -> None:
    """As many may match and yet be others, as when one watch recovers and another fails."""
    if len(watches) != count:
        now = counted(len(watches), "watch matches", "watches match")
        raise InputError(f"nothing was deleted: {now} now, not {count:,}. Reload, and choose again")
    if _digest([watch.id for watch in watches]) != digest:
        raise InputError("nothing was deleted: other watches match now. Reload, and choose again")


def _digest(ids: list[int]) -> str:
    return sha256(repr(ids).encode()).hexdigest()
