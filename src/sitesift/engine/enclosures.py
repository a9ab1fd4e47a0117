"""What a message gets only as it is sent: the address of the web app, and its redline."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sitesift.errors import InputError, SitesiftError
from sitesift.model.notices import Notice
from sitesift.model.urls import app_url_of, host_of
from sitesift.settings import Settings
from sitesift.store import Store

MAX_REDLINE_BYTES = 5_000_000  # In one mail. Many servers refuse one of 10 MB, and encoding adds a third.
_MAX_REDLINE_SECONDS = 10  # For a digest, none is begun after this.
_SECTION, _KEY = "app", "url"

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Enclosures:
    app_url: str = ""  # With no slash at its end. Empty if it is unknown.
    redline: Callable[[Notice], str] | None = None  # Of a notice that names two versions.

    def files(self, notices: Sequence[Notice]) -> dict[str, str]:
        """The redlines that were asked for, by file name. A mail goes without one that cannot be made."""
        files: dict[str, str] = {}
        room, deadline = MAX_REDLINE_BYTES, time.monotonic() + _MAX_REDLINE_SECONDS
        for notice in notices:
            if self.redline and notice.wants_redline and time.monotonic() < deadline:
                try:
                    html = self.redline(notice)
                except Exception as error:  # noqa: BLE001  Pruned versions, or a fault of ours.
                    reason = error if isinstance(error, SitesiftError) else type(error).__name__
                    log.warning("a mail of watch %d goes without its redline: %s", notice.watch_id, reason)
                    continue
                if (size := len(html.encode())) <= room:
                    room -= size
                    site = host_of(notice.url).encode("idna").decode().replace(":", "-")
                    files[f"redline-{site}-{notice.at:%Y-%m-%d}-{notice.new_version_id}.html"] = html
        return files


def known_app_url(store: Store, settings: Settings) -> str:
    """By this process's setting, or else as `serve` has announced it to all that share its database."""
    try:
        if settings.public_url:
            return app_url_of(settings.public_url)
    except InputError as error:
        log.warning("%s", error)
    return store.key_values.get(_SECTION, _KEY) or ""


def announce_app_url(store: Store, url: str) -> None:
    """An empty one withdraws it."""
    if url:
        store.key_values.put(_SECTION, _KEY, url)
    else:
        store.key_values.remove(_SECTION, _KEY)
