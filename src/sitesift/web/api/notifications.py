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
    """Those that are held or are being tried again, oldest first."""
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
async def retry_notifications(service: WebService) -> Retried:
    """Try now those that are waiting for their next try. Those held for a digest or quiet hours stay."""
    return Retried(delivered=await service.notifications.deliver(waiting_too=True))


@router.delete("/{notification_id}", status_code=204)
def discard_notification(service: WebService, notification_id: int) -> None:
    """Give up on it. The change stays in the history."""
    service.notifications.discard([notification_id])
