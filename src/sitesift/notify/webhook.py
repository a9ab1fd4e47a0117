"""The JSON webhook: an http or https target gets the structured changes."""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from typing import TYPE_CHECKING, Any
from urllib import request
from urllib.error import URLError
from urllib.parse import quote, unquote_to_bytes, urlsplit

from sitesift.errors import DeliveryError
from sitesift.model.notices import Notice
from sitesift.model.urls import without_credentials
from sitesift.notify.cutting import cut
from sitesift.notify.markups import PlainText
from sitesift.notify.reasons import plain_cause
from sitesift.notify.refusals import error_for_status
from sitesift.notify.secrets import scrubbed
from sitesift.notify.senders import Envelope

if TYPE_CHECKING:
    from sitesift.notify.services import AppriseTarget

FORMAT_VERSION = 1
READ_SECONDS = 15
MAX_MESSAGE_CHARACTERS = 100_000

_PLAIN_KEYS = ("type", "at", "summary", "changes", "changes_left_out", "fields", "previous_fields", "pages")
# An event's id covers only what the first release sent, so that a retry after an upgrade keeps it.
_KEYS_OF_A_CHANGE_IN_ID = ("op", "kind", "old", "new", "words", "heading", "item")


class Webhook:
    is_mail = False

    def __init__(self, url: str, flow: "AppriseTarget | None" = None) -> None:
        """`flow` is the service at that URL, if it passes any JSON on. Some show nothing without a card."""
        self._url, self._flow = url, flow
        self.title = flow.title if flow else "Webhook"
        self.recipients: list[str] = []

    def send(self, envelope: Envelope) -> None:
        card = self._flow.card(envelope.message, envelope.event_type) if self._flow else {}
        _post(self._url, card | payload_of(envelope))


def payload_of(envelope: Envelope) -> dict[str, Any]:
    text = PlainText().body
    message = cut(envelope.message, lambda shorter: len(text(shorter)) <= MAX_MESSAGE_CHARACTERS)
    notices = (each for notice in envelope.notices for each in _with_its_notes(notice))
    return {
        "version": FORMAT_VERSION,
        "title": message.title,
        "message": text(message),
        "link": message.link or None,
        "events": [_event(notice, envelope.app_url) for notice in notices],
    }


def _post(url: str, payload: Mapping[str, Any]) -> None:
    opener = request.OpenerDirector()  # Without the usual handlers, it follows no redirect.
    opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPSHandler() if urlsplit(url).scheme == "https" else request.HTTPHandler())
    opener.add_handler(request.UnknownHandler())
    try:
        with opener.open(_request(url, json.dumps(payload).encode()), timeout=READ_SECONDS) as reply:
            status, reason = reply.status, reply.reason
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        raise DeliveryError(scrubbed(plain_cause(str(cause)), url)) from None
    if not 200 <= status < 300:
        advice = ": redirects are not followed, so give the final address" if 300 <= status < 400 else ""
        raise error_for_status(status)(f"HTTP {status} {scrubbed(reason, url)}{advice}")


def _with_its_notes(notice: Notice) -> Iterator[Notice]:
    """People read a check's notes along with its change. To programs, each is an event."""
    yield notice
    yield from map(notice.as_note, notice.notes)


def _event(notice: Notice, app_url: str) -> dict[str, Any]:
    data = notice.to_json()
    watch = {
        "id": notice.watch_id,
        "name": without_credentials(notice.name),
        "url": without_credentials(notice.url),
    }
    event = {"watch": watch} | {name: data[name] for name in _PLAIN_KEYS}
    changes = [{key: change[key] for key in _KEYS_OF_A_CHANGE_IN_ID} for change in data["changes"]]
    identity = json.dumps(event | {"changes": changes}, sort_keys=True)
    return {
        "id": hashlib.sha256(identity.encode()).hexdigest()[:32],
        **event,
        "items": data["items"],
        "items_left_out": notice.items_left_out,
        "llm": data.get("llm"),
        **({"visual": data["visual"]} if notice.visual else {}),
        "link": app_url + notice.path if app_url else None,
    }


def _request(url: str, body: bytes) -> request.Request:
    parts = urlsplit(url)
    credentials, _, server = parts.netloc.rpartition("@")
    headers = {"Content-Type": "application/json", "User-Agent": "sitesift"}
    if credentials:
        pair = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
        headers["Authorization"] = f"Basic {base64.b64encode(pair).decode()}"
    address = parts._replace(netloc=server.encode("idna").decode(), fragment="").geturl()
    return request.Request(quote(address, safe="%/:?=&@+,;$!*'()[]"), body, headers)
