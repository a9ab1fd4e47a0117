"""Check a notification target, and send to it."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sitesift.connections import guarded, reason_to_refuse
from sitesift.errors import DeliveryError, InputError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import Notice
from sitesift.model.urls import MAX_URL_LENGTH, server_of, web_url
from sitesift.notify.composing import digest_of
from sitesift.notify.secrets import redacted
from sitesift.notify.templates import messages_for
from sitesift.notify.webhook import post

if TYPE_CHECKING:
    from sitesift.notify.services import AppriseTarget

# These show nothing of our JSON, so an address there that Apprise cannot read is a mistake.
_NO_WEBHOOK = re.compile(
    r"https://(?:discord(?:app)?\.com/api/webhooks|hooks\.slack\.com|chat\.googleapis\.com|ntfy\.sh"
    r"|maker\.ifttt\.com/use)/",
    re.I,
)
# Apprise posts to this form, and does not read it. The one with /json/ takes any JSON.
_IFTTT_TRIGGER = re.compile(r"https?://maker\.ifttt\.com/trigger/([\w-]+)/with/key/([\w-]+)/?", re.I)
_PUBLIC_NAME = re.compile(r"\.[a-z]+$")  # No service lives at a bare address, or at a name with no dot.
SEND_SECONDS = 30.0  # After this, nothing more of a message leaves the machine.


def check_target(url: str, policy: AddressPolicy | None) -> None:
    """With no policy the owner named the target, and it may lead anywhere."""
    try:
        service_for(url.strip(), policy)
    except InputError as error:
        raise InputError(f"cannot notify {redacted(url)}: {error}") from None


def service_for(url: str, policy: AddressPolicy | None) -> "AppriseTarget | None":
    """Check a target, and return its Apprise service, or None for an address that Apprise does not know."""
    if len(url) > MAX_URL_LENGTH or "://" not in url or not url.isprintable():
        raise InputError("give one URL, such as mailto://me:PASSWORD@example.com or https://example.com/hook")
    if not _is_web_address(url) or _NO_WEBHOOK.match(url):
        return _apprise_target(url, policy)
    _check_server(server := _web_server(url), policy)
    if _PUBLIC_NAME.search(server[0]):
        trigger = _IFTTT_TRIGGER.fullmatch(url)
        with suppress(InputError):
            return _apprise_target(trigger.expand(r"ifttt://\2@\1") if trigger else url, policy)
    return None


def _is_web_address(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _apprise_target(url: str, policy: AddressPolicy | None) -> "AppriseTarget":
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


def recipients_in(target: str) -> list[str]:
    """The recipients that each need a message of their own. Empty if one message serves the target."""
    recipients = all_recipients_in(target)
    return recipients if len(recipients) > 1 else []


def all_recipients_in(target: str) -> list[str]:
    """Also a sole one. Empty if they cannot be told apart."""
    service = _readable_service(target)
    return service.recipients if service and not _gets_json(target.strip(), service) else []


def title_of(target: str) -> str:
    """What kind of target it is, in a few words that hold no secret."""
    service = _readable_service(target)
    return service.title if service else "Webhook" if _is_web_address(target.strip()) else "Target"


def is_mail(target: str) -> bool:
    service = _readable_service(target)
    return bool(service and service.is_mail)


def _readable_service(target: str) -> "AppriseTarget | None":
    try:
        return service_for(target.strip(), None)
    except InputError:  # Sending will say so.
        return None


def send(
    target: str,
    notices: Sequence[Notice],
    policy: AddressPolicy | None,
    recipient: str = "",
    is_too_late: Callable[[], bool] = lambda: False,
    *,
    app_url: str = "",
    files: Mapping[str, str] | None = None,
) -> None:
    """Several notices go as one digest. A DeliveryError gives the reason, without naming the target.

    Nothing more leaves the machine once `is_too_late` says so. `files` are pages of HTML to attach, by name.
    """
    target = target.strip()
    try:
        with guarded(policy, SEND_SECONDS, is_too_late, failure=DeliveryError):
            service = service_for(target, policy)
            messages = messages_for(notices, app_url)
            message, event_type = messages[0], notices[0].type
            if len(notices) > 1:
                message = digest_of(messages, len({notice.watch_id for notice in notices}), app_url)
                event_type = EventType.CHANGED
            if service and not _gets_json(target, service):
                service.send(message, event_type, SEND_SECONDS, recipient, files or {})
            else:
                post(target, message, notices, app_url, service.card(message, event_type) if service else {})
    except InputError as error:
        raise DeliveryError(str(error)) from None


def _gets_json(url: str, service: "AppriseTarget") -> bool:
    return service.is_flow and _is_web_address(url)
