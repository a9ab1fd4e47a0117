"""Alerts as news: each with its watch, and with the changes that tell it best."""

from collections.abc import Sequence

from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import Event
from sitesift.model.watches import Watch
from sitesift.service import Service

_SHORT_TEXT = 30  # Less is mostly a menu entry, a date or a label.


def with_their_watches(service: Service, events: Sequence[Event]) -> list[tuple[Event, Watch]]:
    """Less those whose watch has just been removed."""
    watches = {watch.id: watch for watch in service.watches.get_many({event.watch_id for event in events})}
    return [(event, watches[event.watch_id]) for event in events if event.watch_id in watches]


def telling_changes(service: Service, event: Event) -> list[Change]:
    """The two changes of content that say most about an event: what came, and at some length."""
    if not (event.old_version_id and event.new_version_id):
        return []
    watch = service.watches.get(event.watch_id)
    diff = service.history.compare(
        watch, *service.history.pair(watch, event.old_version_id, event.new_version_id)
    )[0]
    content = (change for change in diff.changes if change.kind is Kind.CONTENT)
    by_text = {change.new or change.old or "": change for change in content}

    def dullness(text: str) -> tuple[bool, ...]:
        return text.startswith("[image]"), by_text[text].op is not Op.ADDED, len(text) < _SHORT_TEXT

    return [by_text[text] for text in sorted(by_text, key=dullness)[:2]]
