"""Mail, chat, push and SMS, through Apprise. Slow to import."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyType, OverflowMode
from apprise.attachment.memory import AttachMemory
from apprise.plugins import N_MGR, url_to_dict
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.workflows import NotifyWorkflows

from sitesift.errors import InputError
from sitesift.model.history import EventType
from sitesift.notify.channels import Channel
from sitesift.notify.messages import Message
from sitesift.notify.reasons import reason_in
from sitesift.notify.recipients import address_only, recipients_of, separate_copies
from sitesift.notify.refusals import error_for_log
from sitesift.notify.secrets import hinted, is_address, names_a_server, scrubbed
from sitesift.notify.senders import Envelope
from sitesift.notify.smtp import MultipartMail

CONNECT_SECONDS = 10
READ_SECONDS = 15
SEE_THE_FORMS = "see the forms at https://appriseit.com/services/"

# By Apprise's module names. These use this machine's desktop, devices or files, or connect out of our sight.
_LOCAL = {"blink1", "cups", "dbus", "glib", "gnome", "macosx", "syslog", "vapid", "windows", "xmpp"}
_FILE_OPTIONS = {"template", "keyfile", "subfile", "pgpkey", "pgppub", "pgpprv"}
# These pass any JSON on to a flow of the user's own, which may well be reading our webhook's.
_FLOWS = {"workflows", "xmatters"}
_ONE_POST = {"mastodon"}  # Its recipients are mentions in a post that others see too.
_TYPES = {EventType.BROKEN: NotifyType.FAILURE, EventType.RECOVERED: NotifyType.SUCCESS}

# Apprise gives the cause of a failure only in its debug log, beside tokens and passwords.
# So that log is on, for us to read, and goes no further.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


class AppriseTarget:
    """One Apprise target."""

    def __init__(self, url: str, *, trusted: bool) -> None:
        with _refusals_of(url):
            parsed = url_to_dict(url)  # type: ignore[no-untyped-call]
        if not parsed:
            raise InputError(f"Apprise cannot read it: {SEE_THE_FORMS}")
        self._url, self._scheme = url, parsed["schema"]
        self._name = N_MGR[self._scheme].__module__.removeprefix("apprise.plugins.").partition(".")[0]
        options = set(parsed.get("qsd", ()))
        if not trusted and (self._name in _LOCAL or options & _FILE_OPTIONS):
            raise InputError("it uses this machine or its files, so add it on the command line")
        with _refusals_of(url):
            asset = AppriseAsset(app_id="sitesift", app_desc="sitesift", async_mode=False)
            if self._name == "email":
                plugin: NotifyBase | None = MultipartMail(**parsed | {"asset": asset})
            else:
                plugin = Apprise.instantiate(parsed, asset, suppress_exceptions=False)
        if plugin is None:
            raise InputError("Apprise needs another package, or another system, for this service")
        self._plugin: NotifyBase = plugin
        self._channel = Channel(self._name, plugin)
        plugin.overflow_mode = OverflowMode.UPSTREAM  # Apprise's own cut could fall inside a tag.
        # The outbox must hear of each failure: it does the retrying.
        plugin.optional, plugin.retry = False, 0
        plugin.redirects = plugin.redirects and trusted
        separate_copies(plugin)
        if not options & {"cto", "rto"}:  # Its 4 s would take slow servers for dead, and repeat messages.
            plugin.socket_connect_timeout, plugin.socket_read_timeout = CONNECT_SECONDS, READ_SECONDS

    @property
    def server(self) -> tuple[str, int] | None:
        """The host and port that the URL chose. None where its "host" is a token, not for DNS to see."""
        plugin = self._plugin
        host = getattr(plugin, "smtp_host", None) or plugin.host or ""
        if (
            not host
            or not (is_address(host) or names_a_server(self._scheme))
            or getattr(plugin, "mode", "") == "cloud"
        ):
            return None
        return host.strip("[]"), plugin.port or (443 if plugin.secure else 80)

    @property
    def title(self) -> str:
        if isinstance(self._plugin, MultipartMail) and self._plugin.targets:
            return f"E-mail to {hinted(self._plugin.targets[0][1])}"
        return str(self._plugin.service_name)

    @property
    def recipients(self) -> list[str]:
        return [] if self._name in _ONE_POST else recipients_of(self._plugin)

    @property
    def is_flow(self) -> bool:
        return self._name in _FLOWS

    @property
    def is_mail(self) -> bool:
        return self._channel.is_mail

    def card(self, message: Message, event_type: EventType) -> dict[str, Any]:
        """The keys from which a Teams workflow posts a message. Empty for any other service."""
        if not isinstance(self._plugin, NotifyWorkflows):
            return {}
        title, body, _ = self._channel.spell(message)
        return self._plugin.gen_payload(body, title, _TYPES.get(event_type, NotifyType.INFO)) or {}  # type: ignore[no-untyped-call]

    def send(self, envelope: Envelope) -> None:
        message, files = envelope.message, envelope.files
        address_only(self._plugin, envelope.recipient)
        title, body, text = self._channel.spell(message)
        if isinstance(self._plugin, MultipartMail):
            self._plugin.text = text
        elif isinstance(self._plugin, NotifyNtfy):
            self._plugin.click = self._plugin.click or unquote(message.link) or None  # Apprise quotes it.
            # The server compares UTF-8, and Requests encodes as Latin-1.
            self._plugin.password = self._plugin.password and self._plugin.password.encode().decode("latin-1")
        attachments = [AttachMemory(html, name, "text/html") for name, html in files.items()]  # type: ignore[no-untyped-call]
        sender = Apprise()
        sender.add(self._plugin)
        result = sender.notify(
            body,
            title,
            _TYPES.get(envelope.event_type, NotifyType.INFO),
            body_format=self._channel.format,
            attach=attachments or None,
            timeout=envelope.seconds,
            log_level=logging.DEBUG,
        )
        if not result:
            log = [(entry.level, entry.message) for entry in result.logs()]
            raise error_for_log(log)(scrubbed(reason_in(log), self._url))


def schemes() -> list[str]:
    """Of all of Apprise's services."""
    return list(N_MGR.schemas())  # type: ignore[no-untyped-call]


def has_scheme(scheme: str) -> bool:
    return scheme in N_MGR


@contextmanager
def _refusals_of(url: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001  Each service refuses a URL in its own way.
        raise InputError(scrubbed(str(error), url) or "Apprise cannot read it") from None
