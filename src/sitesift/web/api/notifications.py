"""Notifications that have not been delivered yet, and the test of a target."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from sitesift.errors import InputError
from sitesift.service import describe_message
from sitesift.web.api.models import Listing, Notification, Pagination, RequestBody
from sitesift.web.context import WebService

router = APIRouter(prefix="/notifications")


class Trial(RequestBody):
    """One of the two."""

    target: str | None = Field(default=None, description="An Apprise URL, or the http(s) URL of a webhook.")
    watch_id: int | None = Field(default=None, description="Every target that this watch has or inherits.")


class Retried(BaseModel):
    delivered: int


@router.get("")
def list_notifications(service: WebService, pagination: Pagination) -> Listing[Notification]:
    """Those that are held, are being tried again or are set aside, oldest first."""
    messages = pagination.cut(service.notifications.pending(pagination.offset + pagination.limit))
    return pagination.listing([Notification(**describe_message(message)) for message in messages])


@router.post("/test", status_code=204)
def send_test_notification(service: WebService, body: Trial) -> None:
    if body.target is not None and body.watch_id is None:
        service.notifications.target(body.target).send_test()
    elif body.watch_id is not None and body.target is None:
        service.notifications.test_targets_of(service.watches.get(body.watch_id))
    else:
        raise InputError("give either 'target' or 'watch_id'")


@router.post("/retry")
async def retry_notifications(service: WebService, held: bool = False) -> Retried:
    """Try now those that wait for their next try, and with `held` those held for a digest or quiet hours."""
    return Retried(delivered=await service.notifications.deliver(waiting_too=True, held_too=held))


@router.post("/{notification_id}/resend", status_code=204)
async def resend_notification(service: WebService, notification_id: int) -> None:
    """Send one that is set aside. If that fails, the error says why, and it stays set aside."""
    await service.notifications.resend([notification_id])


@router.delete("/{notification_id}", status_code=204)
def discard_notification(service: WebService, notification_id: int) -> None:
    """Give up on it. The change stays in the history."""
    service.notifications.discard([notification_id])
