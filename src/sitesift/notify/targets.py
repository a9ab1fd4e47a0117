"""Check a notification target, and send to it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from sitesift.connections import guarded, reason_to_refuse
from sitesift.errors import DeliveryError, InputError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import Notice
from sitesift.model.urls import MAX_URL_LENGTH, server_of, web_url
from sitesift.notify.composing import digest_of
from sitesift.notify.secrets import redacted
from sitesift.notify.senders import Envelope, Sender
from sitesift.notify.templates import messages_for
from sitesift.notify.webhook import Webhook
from sitesift.registry import Registry

if TYPE_CHECKING:
    from sitesift.notify.services import AppriseTarget
    from sitesift.registry.plugin import Plugin

_SenderFactory: TypeAlias = Callable[[str, AddressPolicy | None], Sender]

_WEB_SCHEMES = ("http", "https")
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
        sender_for(url.strip(), policy)
    except InputError as error:
        raise InputError(f"cannot notify {redacted(url)}: {error}") from None


def sender_for(url: str, policy: AddressPolicy | None) -> Sender:
    """Check a target, and return what sends to it."""
    if len(url) > MAX_URL_LENGTH or "://" not in url or not url.isprintable():
        raise InputError("give one URL, such as mailto://me:PASSWORD@example.com or https://example.com/hook")
    if (scheme := scheme_of(url)) in TARGETS.built_in or TARGETS.has_plugin(scheme):
        return TARGETS.get(scheme)(url, policy)
    from sitesift.notify.services import SEE_THE_FORMS

    raise InputError(f"no installed plug-in has its scheme, and Apprise cannot read it: {SEE_THE_FORMS}")


def scheme_of(target: str) -> str:
    return target.strip().partition("://")[0].lower()


def _web_target(url: str, policy: AddressPolicy | None) -> Sender:
    """The service that lives at this address, or else our JSON webhook."""
    if _NO_WEBHOOK.match(url):
        return _apprise_target(url, policy)
    _check_server(server := _web_server(url), policy)
    if _PUBLIC_NAME.search(server[0]):
        trigger = _IFTTT_TRIGGER.fullmatch(url)
        with suppress(InputError):
            service = _apprise_target(trigger.expand(r"ifttt://\2@\1") if trigger else url, policy)
            return Webhook(url, service) if service.is_flow else service
    return Webhook(url)


def _apprise_target(url: str, policy: AddressPolicy | None) -> "AppriseTarget":
    from sitesift.notify.services import AppriseTarget

    service = AppriseTarget(url, trusted=policy is None)
    _check_server(service.server, policy)
    return service


def _plugin_target(plugin: "Plugin", url: str, policy: AddressPolicy | None) -> Sender:
    from sitesift.notify.plugin_target import PluginTarget

    target = PluginTarget(plugin, url, trusted=policy is None)
    _check_server(target.server, policy)
    return target


class _BuiltInTargets(Mapping[str, _SenderFactory]):
    """By scheme. Apprise is slow to import, so it is asked only about those that are not the web's."""

    def __getitem__(self, scheme: str) -> _SenderFactory:
        if scheme in _WEB_SCHEMES:
            return _web_target
        from sitesift.notify.services import has_scheme

        if has_scheme(scheme):
            return _apprise_target
        raise KeyError(scheme)

    def __iter__(self) -> Iterator[str]:
        from sitesift.notify.services import schemes

        return iter([*_WEB_SCHEMES, *schemes()])

    def __len__(self) -> int:
        return sum(1 for _ in self)


TARGETS: Registry[_SenderFactory] = Registry(
    "target",
    _BuiltInTargets(),
    group="sitesift.targets",
    method="send",
    adapt=lambda plugin: partial(_plugin_target, plugin),
)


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
    sender = _readable_sender(target)
    return sender.recipients if sender else []


def title_of(target: str) -> str:
    """What kind of target it is, in a few words that hold no secret."""
    sender = _readable_sender(target)
    return sender.title if sender else "Webhook" if scheme_of(target) in _WEB_SCHEMES else "Target"


def is_mail(target: str) -> bool:
    sender = _readable_sender(target)
    return bool(sender and sender.is_mail)


def _readable_sender(target: str) -> Sender | None:
    try:
        return sender_for(target.strip(), None)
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
            sender = sender_for(target, policy)
            messages = messages_for(notices, app_url)
            message, event_type = messages[0], notices[0].type
            if len(notices) > 1:
                message = digest_of(messages, len({notice.watch_id for notice in notices}), app_url)
                event_type = EventType.CHANGED
            sender.send(
                Envelope(
                    message=message,
                    event_type=event_type,
                    notices=notices,
                    recipient=recipient,
                    files=files or {},
                    app_url=app_url,
                    seconds=SEND_SECONDS,
                )
            )
    except InputError as error:
        raise DeliveryError(str(error)) from None
