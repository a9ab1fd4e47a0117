"""The Settings screen: what all watches share, the outbox, and tokens."""

from asyncio import to_thread
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from sitesift.errors import DeliveryError
from sitesift.render.summary import counted
from sitesift.service import TokenScope
from sitesift.web.context import WebService, full_link
from sitesift.web.forms import PostedForm, Text, shown_options
from sitesift.web.option_forms import options_changes, options_snapshot
from sitesift.web.screens.retention import retention_snapshot
from sitesift.web.screens.targets import settings_path
from sitesift.web.templating import NOTHING_CHANGED, page, redirect

router = APIRouter(prefix="/settings")

_MAX_MESSAGES_LISTED = 6


@router.get("")
def settings(request: Request, service: WebService, tag: str = "") -> Response:
    defaults, options = service.defaults.all(), service.defaults.get(tag)
    return page(
        request,
        "settings.html",
        tag=tag,
        tags=sorted({*service.watches.tags(), *defaults, tag} - {""}),
        options=shown_options(options),
        snapshot=options_snapshot(service, options),
        targets=service.targets.of(tag),
        target_forms=service.targets.forms(),
        messages=service.notifications.pending(_MAX_MESSAGES_LISTED, set_aside=False),
        message_count=service.notifications.count(set_aside=False),
        set_aside=service.notifications.pending(_MAX_MESSAGES_LISTED, set_aside=True),
        set_aside_count=service.notifications.count(set_aside=True),
        retention=retention_snapshot(service.maintenance.retention()),
        tokens=service.tokens.all(),
        add_url=full_link(request, "/add"),
    )


@router.post("/defaults")
def save_defaults(request: Request, service: WebService, form: PostedForm) -> Response:
    before = service.defaults.get(tag := form.get("tag", ""))
    said = ["Saved."]
    if service.defaults.edit(tag, said.append, **options_changes(service, form, before)) == before:
        return redirect(request, settings_path(tag), NOTHING_CHANGED, "info")
    return redirect(request, settings_path(tag), " ".join(said))


@router.post("/outbox/retry")
async def retry(request: Request, service: WebService) -> Response:
    if not await to_thread(service.notifications.count, set_aside=False):
        return redirect(request, "/settings", "No notification is waiting any more.", "info")
    if not (delivered := await service.notifications.deliver(waiting_too=True, held_too=True)):
        left = await to_thread(service.notifications.pending, _MAX_MESSAGES_LISTED, set_aside=False)
        causes = (f" (“{message.target_name}”: {message.error})" for message in left if message.error)
        raise DeliveryError(f"nothing could be delivered just now{next(causes, '')}")
    said = f"Delivered {counted(delivered, 'notification')}."
    # Counted anew, since a message becomes one for each recipient.
    if undelivered := await to_thread(service.notifications.count, set_aside=False):
        return redirect(request, "/settings", f"{said} {undelivered:,} could not be.", "warn")
    return redirect(request, "/settings", said)


@router.post("/outbox/resend")
async def resend_all(request: Request, service: WebService) -> Response:
    if delivered := await service.notifications.resend():
        return redirect(request, "/settings", f"Delivered {counted(delivered, 'notification')}.")
    return redirect(request, "/settings", "No notification is set aside any more.", "info")


@router.post("/outbox/{message_id}/resend")
async def resend(request: Request, service: WebService, message_id: int) -> Response:
    await service.notifications.resend([message_id])
    return redirect(request, "/settings", "That notification was delivered.")


@router.post("/outbox/{message_id}/discard")
def discard(request: Request, service: WebService, message_id: int) -> Response:
    service.notifications.discard([message_id])
    return redirect(request, "/settings", "That notification will not be sent.")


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
    return redirect(request, "/settings", "The token no longer works.")
