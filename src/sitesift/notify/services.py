"""Mail, chat, push and SMS, through Apprise. Slow to import."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType
from apprise.conversion import convert_between
from apprise.plugins import N_MGR, url_to_dict
from apprise.plugins.ntfy import NotifyNtfy
from apprise.plugins.workflows import NotifyWorkflows

from sitesift.document.text import shorten
from sitesift.errors import InputError
from sitesift.model.history import EventType
from sitesift.notify.messages import Message
from sitesift.notify.recipients import address_only, recipients_of, separate_copies
from sitesift.notify.refusals import error_for_log
from sitesift.notify.secrets import names_a_server, scrubbed

CONNECT_SECONDS = 10
READ_SECONDS = 15

# By Apprise's module names. These use this machine's desktop, devices or files, or connect out of our sight.
_LOCAL = {"blink1", "cups", "dbus", "glib", "gnome", "macosx", "syslog", "vapid", "windows", "xmpp"}
_FILE_OPTIONS = {"template", "keyfile", "subfile", "pgpkey", "pgppub", "pgpprv"}
# These show Markdown even in what Apprise sends them as plain text.
_ALWAYS_MARKDOWN = {"discord", "fluxer", "guilded", "mattermost", "revolt", "ryver", "zulip"}
# These pass any JSON on to a flow of the user's own, which may well be reading our webhook's.
_FLOWS = {"workflows", "xmatters"}
_ONE_POST = {"mastodon"}  # Its recipients are mentions in a post that others see too.
_NTFY_MAX_BYTES = 4095  # Of the body. The server refuses more, or makes an attachment of it.
_NTFY_JSON_OVERHEAD = 200  # The keys, and the topic.
_MARKDOWN = re.compile(r"(?P<url>https?://[^\s<>\[\]]+)|[\\*_~`|\[\]<>#]")
_TYPES = {EventType.BROKEN: NotifyType.FAILURE, EventType.RECOVERED: NotifyType.SUCCESS}
_CAUSE = re.compile(r"\[(?:Errno|SSL|WinError)[^]]*\][^'\")]*|(?:Read |Connection .* )?timed out")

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
            raise InputError("Apprise cannot read it: see the forms at https://appriseit.com/services/")
        self._url, self._scheme = url, parsed["schema"]
        self._name = N_MGR[self._scheme].__module__.removeprefix("apprise.plugins.").partition(".")[0]
        options = set(parsed.get("qsd", ()))
        if not trusted and (self._name in _LOCAL or options & _FILE_OPTIONS):
            raise InputError("it uses this machine or its files, so add it on the command line")
        with _refusals_of(url):
            asset = AppriseAsset(app_id="sitesift", app_desc="sitesift", async_mode=False)
            plugin = Apprise.instantiate(parsed, asset, suppress_exceptions=False)
        if plugin is None:
            raise InputError("Apprise needs another package, or another system, for this service")
        self._plugin: NotifyBase = plugin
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
        is_address = re.fullmatch(r"localhost|\d+(\.\d+){3}|\[.*\]", host)
        if (
            not host
            or not (is_address or names_a_server(self._scheme))
            or getattr(plugin, "mode", "") == "cloud"
        ):
            return None
        return host.strip("[]"), plugin.port or (443 if plugin.secure else 80)

    @property
    def recipients(self) -> list[str]:
        return [] if self._name in _ONE_POST else recipients_of(self._plugin)

    @property
    def is_flow(self) -> bool:
        return self._name in _FLOWS

    def card(self, message: Message, event_type: EventType) -> dict[str, Any]:
        """The keys from which a Teams workflow posts a message. Empty for any other service."""
        if not isinstance(self._plugin, NotifyWorkflows):
            return {}
        message = self._fitted(message)
        title, body = map(self._converted, (message.title, message.body or message.title))
        return self._plugin.gen_payload(body, title, _TYPES.get(event_type, NotifyType.INFO)) or {}  # type: ignore[no-untyped-call]

    def send(self, message: Message, event_type: EventType, seconds: float, recipient: str) -> None:
        address_only(self._plugin, recipient)
        message = self._fitted(message)
        sender = Apprise()
        sender.add(self._plugin)
        result = sender.notify(
            message.body or message.title,
            message.title,
            _TYPES.get(event_type, NotifyType.INFO),
            body_format=NotifyFormat.TEXT,
            timeout=seconds,
            log_level=logging.DEBUG,
        )
        if not result:
            log = [(entry.level, entry.message) for entry in result.logs()]
            raise error_for_log(log)(scrubbed(_reason(log), self._url))

    @property
    def _format(self) -> NotifyFormat:
        return self._plugin.resolve_format(NotifyFormat.TEXT)

    def _fitted(self, message: Message) -> Message:
        if self._plugin.title_maxlen > 0:
            message = replace(message, title=shorten(message.title, self._plugin.title_maxlen))
        return self._escaped(message.cut(self._fits))

    def _converted(self, text: str) -> str:
        return str(convert_between(NotifyFormat.TEXT, self._format, text))  # type: ignore[no-untyped-call]

    def _escaped(self, message: Message) -> Message:
        if self._name not in _ALWAYS_MARKDOWN or self._format != NotifyFormat.TEXT:
            return message
        title, *lines = (
            _MARKDOWN.sub(lambda found: found["url"] or f"\\{found[0]}", line)
            for line in (message.title, *message.lines)
        )
        return replace(message, title=title, lines=tuple(lines))

    def _fits(self, message: Message) -> bool:
        plugin, message = self._plugin, self._escaped(message)
        text = message.body
        if plugin.title_maxlen <= 0 or plugin.overflow_amalgamate_title:
            markup = "" if self._format == NotifyFormat.TEXT else "<b></b>"  # Room for a heading's.
            text = f"{message.title}{markup}\r\n{text}"
        text = self._converted(text)
        if isinstance(plugin, NotifyNtfy) and not _fits_ntfy(text):
            return False
        return bool(len(text) + plugin.overflow_buffer <= plugin.body_maxlen)


def _fits_ntfy(text: str) -> bool:
    """ntfy counts bytes. And Apprise makes an attachment of a long JSON, in which it escapes non-ASCII."""
    as_json = len(json.dumps(text)) + _NTFY_JSON_OVERHEAD
    in_bytes = len(text.encode(errors="replace"))
    return in_bytes <= _NTFY_MAX_BYTES and as_json <= NotifyNtfy.ntfy_json_upstream_size_limit


@contextmanager
def _refusals_of(url: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001  Each service refuses a URL in its own way.
        raise InputError(scrubbed(str(error), url) or "Apprise cannot read it") from None


def _reason(log: list[tuple[str, str]]) -> str:
    """Apprise's first warning, with the network's or the server's own message."""
    warnings = [text for level, text in log if level in ("WARNING", "ERROR")]
    reason = warnings[0].rstrip(".") if warnings else "the service did not take it"
    for _, text in log:
        label, _, detail = text.partition(":")
        if label in ("Socket Exception", "Response Details") and detail.strip() not in ("", "b''"):
            cause = _CAUSE.search(detail) if label == "Socket Exception" else None
            return f"{reason}: {cause[0] if cause else detail}"
    return reason
