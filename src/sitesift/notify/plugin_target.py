"""A plug-in's target. Whatever goes wrong with it counts as an outage, so the message waits for a retry."""

from functools import partial
from urllib.parse import urlsplit

from sitesift.errors import DeliveryError
from sitesift.notify.secrets import is_address, scrubbed
from sitesift.notify.senders import Envelope
from sitesift.notify.webhook import payload_of
from sitesift.plugins import Notification
from sitesift.registry.plugin import Plugin, check_done


class PluginTarget:
    is_mail = False

    def __init__(self, plugin: Plugin, url: str, *, trusted: bool) -> None:
        if not trusted:
            plugin.check_web_safe()
        self.title = plugin.name.capitalize()
        self.recipients: list[str] = []
        self._plugin, self._url, self._scrub = plugin, url, partial(scrubbed, target=url)
        self._target = plugin.create(url, scrub=self._scrub)

    @property
    def server(self) -> tuple[str, int] | None:
        """The host and port, if they are surely that. What looks like a name may be a token, not for DNS."""
        try:
            parts = urlsplit(self._url)
            host, port = parts.hostname or "", parts.port or 0
        except ValueError:
            return None
        return (host, port) if is_address(host) or ":" in host else None

    def send(self, envelope: Envelope) -> None:
        payload = payload_of(envelope)
        notification = Notification(
            title=payload["title"], text=payload["message"], link=payload["link"], events=payload["events"]
        )
        self._plugin.run(
            lambda: check_done(self._target.send(notification)), envelope.seconds, DeliveryError, self._scrub
        )
