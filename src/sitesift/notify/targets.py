"""Check a notification target, and send to it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitesift.errors import DeliveryError, InputError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import Notice
from sitesift.model.urls import MAX_URL_LENGTH, server_of, web_url
from sitesift.notify.connections import guarded, reason_to_refuse
from sitesift.notify.messages import digest_of
from sitesift.notify.secrets import redacted
from sitesift.notify.templates import messages_for
from sitesift.notify.webhook import post

if TYPE_CHECKING:
    from sitesift.notify.services import AppriseTarget

# People paste these as the chat gives them. Each wants a JSON of its own, which Apprise knows.
_CHAT_WEBHOOK = re.compile(
    r"https://(?:discord(?:app)?\.com/api/webhooks|hooks\.slack\.com|chat\.googleapis\.com|ntfy\.sh)/", re.I
)
SEND_SECONDS = 30.0  # After this, nothing more of a message leaves the machine.


def check_target(url: str, policy: AddressPolicy | None) -> None:
    """With no policy the owner named the target, and it may lead anywhere."""
    try:
        service_for(url.strip(), policy)
    except InputError as error:
        raise InputError(f"cannot notify {redacted(url)}: {error}") from None


def service_for(url: str, policy: AddressPolicy | None) -> "AppriseTarget | None":
    """Check a target, and return its Apprise service, or None for a JSON webhook."""
    if len(url) > MAX_URL_LENGTH or "://" not in url or not url.isprintable():
        raise InputError("give one URL, such as mailto://me:PASSWORD@example.com or https://example.com/hook")
    if url.lower().startswith(("http://", "https://")) and not _CHAT_WEBHOOK.match(url):
        _check_server(_web_server(url), policy)
        return None
    from sitesift.notify.services import AppriseTarget

    service = AppriseTarget(url, trusted=policy is None)
    _check_server(service.server, policy)
    return service


def _web_server(url: str) -> tuple[str, int]:
    try:
        return server_of(web_url(url))
    except InputError:  # Its message repeats the URL.
        raise InputError(
            "its host or port cannot be read: write a / or # in a password as %2F or %23"
        ) from None


def _check_server(server: tuple[str, int] | None, policy: AddressPolicy | None) -> None:
    """Refuse a private server early. Each connection is checked again, except behind a proxy."""
    if policy and server and (refusal := reason_to_refuse(policy, *server)):
        raise InputError(refusal)


def send(target: str, notices: Sequence[Notice], policy: AddressPolicy | None) -> None:
    """Several notices go as one digest. A DeliveryError gives the reason, without naming the target."""
    target = target.strip()
    try:
        with guarded(policy, SEND_SECONDS):
            service = service_for(target, policy)
            messages = messages_for(notices)
            message, event_type = messages[0], notices[0].type
            if len(notices) > 1:
                message = digest_of(messages, len({notice.watch_id for notice in notices}))
                event_type = EventType.CHANGED
            if service:
                service.send(message, event_type, SEND_SECONDS)
            else:
                post(target, message, notices)
    except InputError as error:
        raise DeliveryError(str(error)) from None
