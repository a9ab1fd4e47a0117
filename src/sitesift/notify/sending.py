"""Send one message to one target."""

from collections.abc import Sequence

from sitesift.errors import DeliveryError, InputError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import Notice
from sitesift.notify.connections import guarded
from sitesift.notify.messages import digest_of
from sitesift.notify.targets import service_for
from sitesift.notify.templates import worded
from sitesift.notify.webhook import post

SEND_SECONDS = 30.0  # After this, nothing more of a message leaves the machine.


def send(target: str, notices: Sequence[Notice], policy: AddressPolicy | None) -> None:
    """Several notices go as one digest. A DeliveryError gives the reason, without naming the target."""
    target = target.strip()
    try:
        with guarded(policy, SEND_SECONDS):
            service = service_for(target, policy)
            messages = worded(notices)
            message, about = messages[0], notices[0].type
            if len(notices) > 1:
                message = digest_of(messages, len({notice.watch_id for notice in notices}))
                about = EventType.CHANGED
            if service:
                service.send(message, about, SEND_SECONDS)
            else:
                post(target, message, notices)
    except InputError as error:
        raise DeliveryError(str(error)) from None
