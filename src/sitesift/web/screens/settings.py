"""Where alerts go, what all watches share, and tokens."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import DeliveryError, InputError, NotFoundError
from sitesift.render.summary import counted
from sitesift.service import Service, Target, TokenScope
from sitesift.web.context import WebService, full_link
from sitesift.web.forms import PostedForm, Text, posted_options, shown_options
from sitesift.web.templating import page, redirect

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
        messages=service.notifications.pending(_MAX_MESSAGES_LISTED, set_aside=False),
        message_count=service.notifications.count(set_aside=False),
        set_aside=service.notifications.pending(_MAX_MESSAGES_LISTED, set_aside=True),
        set_aside_count=service.notifications.count(set_aside=True),
        retention=service.maintenance.retention(),
        tokens=service.tokens.all(),
        add_url=full_link(request, "/add"),
    )


@router.post("/targets")
def add(request: Request, service: WebService, tag: Text = "", target: Text = "") -> Response:
    if not target.strip():
        raise InputError("there is no target: give a URL such as ntfy://my-topic")
    service.defaults.add_target(tag, target)
    return _back(request, tag, "The target is added. Send it a test to be sure.")


@router.post("/targets/{position}/test")
def send_test(request: Request, service: WebService, position: int, tag: Text = "") -> Response:
    _target(service, tag, position).send_test()
    return _back(request, tag, "The test was delivered.")


@router.post("/targets/{position}/remove")
def remove(request: Request, service: WebService, position: int, tag: Text = "") -> Response:
    _target(service, tag, position)
    said = ["The target is removed."]
    service.defaults.remove_target(tag, position, said.append)
    return _back(request, tag, " ".join(said))


@router.post("/defaults")
def save_defaults(request: Request, service: WebService, form: PostedForm) -> Response:
    tag = form.get("tag", "")
    service.defaults.edit(tag, **posted_options(form, service.defaults.get(tag)))
    return _back(request, tag, "Saved.")


@router.post("/outbox/retry")
async def retry(request: Request, service: WebService) -> Response:
    if delivered := await service.notifications.deliver(waiting_too=True, held_too=True):
        return _back(request, "", f"Delivered {counted(delivered, 'notification')}.")
    raise DeliveryError("nothing could be delivered just now: sitesift keeps trying")


@router.post("/outbox/resend")
async def resend_all(request: Request, service: WebService) -> Response:
    return _back(request, "", f"Delivered {counted(await service.notifications.resend(), 'notification')}.")


@router.post("/outbox/{message_id}/resend")
async def resend(request: Request, service: WebService, message_id: int) -> Response:
    await service.notifications.resend([message_id])
    return _back(request, "", "That notification was delivered.")


@router.post("/outbox/{message_id}/discard")
def discard(request: Request, service: WebService, message_id: int) -> Response:
    service.notifications.discard([message_id])
    return _back(request, "", "That notification will not be sent.")


@router.post("/tokens")
def make_token(
    request: Request, service: WebService, scope: Annotated[TokenScope, Form()], name: Text = ""
) -> Response:
    """Make a token. This is the only response that ever holds its secret."""
    secret = service.tokens.make(name, scope)
    feed = full_link(request, "/feeds/changes.atom", token=secret) if scope is TokenScope.FEEDS else ""
    return page(request, "settings_tokens.html", tokens=service.tokens.all(), secret=secret, feed=feed)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, service: WebService, token_id: str) -> Response:
    service.tokens.revoke(token_id)
    return _back(request, "", "The token no longer works.")


def _target(service: Service, tag: str, position: int) -> Target:
    """Forms name a target by its position, since its URL is secret."""
    targets = service.notifications.default_targets(tag)
    if not 0 <= position < len(targets):
        raise NotFoundError("that target is gone: reload the page")
    return targets[position]


def _back(request: Request, tag: str, message: str) -> Response:
    return redirect(request, f"/settings?{urlencode({'tag': tag})}" if tag else "/settings", message)
