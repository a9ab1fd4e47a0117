"""Watches and their history as JSON for the command line and the API. No secret is in it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sitesift.model.history import Event, Version
from sitesift.model.items import ListState
from sitesift.model.masks import Mask
from sitesift.model.notices import OutboxMessage
from sitesift.model.times import timestamp
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.service.redaction import describe_options


def describe_watch(watch: Watch, masks: Sequence[Mask] | None = None) -> dict[str, Any]:
    return {
        "id": watch.id,
        "name": watch.name,
        "url": watch.url,
        "state": "paused" if watch.paused else "broken" if watch.broken else "active",
        "tags": list(watch.options.tags),
        "every": watch.options.every,
        "created_at": timestamp(watch.created_at),
        "checked_at": _time(watch.checked_at),
        "changed_at": _time(watch.changed_at),
        "next_check_at": _time(watch.due_at),
        "error": watch.error,
        "warning": watch.warning,
        "moved_to": watch.state.moved_to and without_credentials(watch.state.moved_to),
        "fields": watch.fields,
        "site": {name: watch.state.site[name] for name in ("pages", "failed")} if watch.state.site else None,
        "following": _describe_list(watch.state.listing),
        "options": describe_options(watch.options),
        "masks": list(map(_describe_mask, watch.page.masks if masks is None else masks)),
    }


def _describe_list(listing: ListState | None) -> dict[str, Any] | None:
    if not (listing and listing.source):
        return None
    return {"count": listing.count, "heading": listing.marks.get("heading")}


def _describe_mask(mask: Mask) -> dict[str, Any]:
    return {
        "id": mask.id,
        "kind": mask.kind.value,
        "place": mask.place,
        "reason": mask.reason,
        "undone": mask.disabled,
    }


def describe_event(event: Event) -> dict[str, Any]:
    plain = {name: getattr(event, name) for name in event.__slots__ if name not in ("context", "texts")}
    return plain | {
        "at": timestamp(event.at),
        "type": event.type.value,
        "kinds": [kind.value for kind in event.kinds],
        "items": None if event.items is None else event.items.to_json(),
        "llm": event.llm and event.llm.to_json(),
        "visual": event.visual and event.visual.to_json(),
    }


def describe_version(version: Version) -> dict[str, Any]:
    plain = {name: getattr(version, name) for name in version.__slots__ if name != "scope"}
    return plain | {
        "fetched_at": timestamp(version.fetched_at),
        "page_url": version.page_url or None,
        "final_url": without_credentials(version.final_url),
        "hashes": dict(version.hashes),
    }


def describe_message(message: OutboxMessage) -> dict[str, Any]:
    """For a message from `Notifications.pending`, whose target and recipient are redacted."""
    return {
        "id": message.id,
        "watch_id": message.notice.watch_id,
        "name": message.notice.name,
        "summary": message.notice.summary,
        "at": timestamp(message.notice.at),
        "target": message.target,
        "target_name": message.target_name,
        "recipient": message.recipient or None,
        "attempts": message.attempts,
        "error": message.error,
        "held_until": _time(message.held_until),
        "retry_at": _time(message.retry_at),
        "set_aside": message.set_aside,
    }


def _time(moment: datetime | None) -> str | None:
    return timestamp(moment) if moment else None
