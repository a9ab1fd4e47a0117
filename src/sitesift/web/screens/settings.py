"""Where alerts go, what all watches share, how long history is kept, and tokens."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import DeliveryError, InputError
from sitesift.notify.secrets import redacted
from sitesift.render.summary import counted
from sitesift.service.access import TokenScope
from sitesift.service.maintenance import Retention
from sitesift.service.targets import add_target, remove_target, try_target
from sitesift.web.context import WebService, context_of, full_link
from sitesift.web.forms import Posted, Text, posted_options, shown_options, whole_number
from sitesift.web.pages import go_to, page

router = APIRouter(prefix="/settings")

_MAX_MESSAGES_LISTED = 6


@router.get("")
def settings(request: Request, service: WebService, tag: str = "") -> Response:
    defaults = service.defaults.all()
    return page(
        request,
        "settings.html",
        tag=tag,
        tags=sorted({*service.watches.tags(), *defaults, tag} - {""}),
        options=shown_options(service.defaults.get(tag)),
        messages=[
            (message, redacted(message.target)) for message in service.outbox.pending(_MAX_MESSAGES_LISTED)
        ],
        message_count=service.outbox.count(),
        retention=service.maintenance.retention(),
        tokens=context_of(request).tokens.all(),
        add_url=full_link(request, "/add"),
    )


@router.post("/targets")
def add(request: Request, service: WebService, tag: Text = "", target: Text = "") -> Response:
    if not target.strip():
        raise InputError("there is no target: give a URL such as ntfy://my-topic")
    add_target(service, tag, target)
    return _back(request, tag, "The target is added. Send it a test to be sure.")


@router.post("/targets/{position}/test")
def send_a_test(request: Request, service: WebService, position: int, tag: Text = "") -> Response:
    try_target(service, tag, position)
    return _back(request, tag, "The test was delivered.")


@router.post("/targets/{position}/remove")
def remove(request: Request, service: WebService, position: int, tag: Text = "") -> Response:
    remove_target(service, tag, position)
    return _back(request, tag, "The target is removed.")


@router.post("/defaults")
def save_defaults(request: Request, service: WebService, form: Posted) -> Response:
    tag = form.get("tag", "")
    service.defaults.edit(tag, **posted_options(form, service.defaults.get(tag)))
    return _back(request, tag, "Saved.")


@router.post("/outbox/retry")
async def retry(request: Request, service: WebService) -> Response:
    if delivered := await service.deliver(waiting_too=True):
        return _back(request, "", f"Delivered {counted(delivered, 'notification')}.")
    raise DeliveryError("nothing could be delivered just now: sitesift keeps trying")


@router.post("/outbox/{message_id}/discard")
def discard(request: Request, service: WebService, message_id: int) -> Response:
    service.outbox.discard([message_id])
    return _back(request, "", "That notification will not be sent.")


@router.post("/retention")
def save_retention(request: Request, service: WebService, days: Text = "", versions: Text = "") -> Response:
    given = {
        name: whole_number(name, text)
        for name, text in (("days", days), ("versions", versions))
        if text.strip()
    }
    service.maintenance.set_retention(Retention(**given) if given else None)
    return _back(
        request, "", "Saved. Older versions will be dropped." if given else "Saved. Every version is kept."
    )


@router.post("/tokens")
def make_token(request: Request, reach: Annotated[TokenScope, Form()], name: Text = "") -> Response:
    """The one answer that holds the secret."""
    tokens = context_of(request).tokens
    secret = tokens.make(name, reach)
    feed = full_link(request, "/feeds/changes.atom", token=secret) if reach is TokenScope.FEEDS else ""
    return page(request, "settings_tokens.html", tokens=tokens.all(), secret=secret, feed=feed)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, token_id: str) -> Response:
    context_of(request).tokens.revoke(token_id)
    return _back(request, "", "The token no longer works.")


def _back(request: Request, tag: str, told: str) -> Response:
    return go_to(request, f"/settings?{urlencode({'tag': tag})}" if tag else "/settings", told)
