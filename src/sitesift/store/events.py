"""The events of every watch's timeline, which are also the inbox."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, TypedDict, Unpack

from sqlalchemy import ColumnElement, Connection, Row, func, select

from sitesift.errors import NotFoundError
from sitesift.model.changes import Kind
from sitesift.model.history import DiffContext, Event, EventType
from sitesift.model.items import ItemChanges
from sitesift.model.masks import Mask
from sitesift.model.options import Scope
from sitesift.model.reviews import Review
from sitesift.model.visual import VisualChange
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.queries import chunks, from_json, paged, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import events, tags, watches
from sitesift.store.searching import alert_has, folded_text, words_of

_AS_THEY_ARE = ("watch_id", "at", "summary", "alert", "old_version_id", "new_version_id")
_DETAILS = ("kinds", "fields", "previous_fields", "pages")
_NEWEST_FIRST = (events.c.at.desc(), events.c.id.desc())


class EventFilters(TypedDict, total=False):
    watch_id: int | None
    tag: str | None
    alerts_only: bool
    unread_only: bool
    types: Sequence[EventType]
    since: datetime | None


@retrying_deadlocks
class EventStore(TableStore):
    def search(
        self, *, limit: int | None = None, offset: int = 0, **filters: Unpack[EventFilters]
    ) -> list[Event]:
        """Newest first."""
        query = select(events).where(*_conditions(**filters)).order_by(*_NEWEST_FIRST)
        return list(map(_event, self._database.rows(paged(query, limit, offset))))

    def count(self, **filters: Unpack[EventFilters]) -> int:
        query = select(func.count()).select_from(events).where(*_conditions(**filters))
        return self._database.rows(query)[0][0]

    def get(self, event_id: int) -> Event:
        if rows := self._database.rows(select(events).filter_by(id=event_id)):
            return _event(rows[0])
        raise NotFoundError(f"there is no event {event_id}: 'sitesift history' lists a watch's events")

    def latest(self, watch_ids: Iterable[int], text: str = "") -> dict[int, Event]:
        """The last alert of each watch that has had one, or the last that a search for `text` finds."""
        last = select(events.c.id).where(events.c.watch_id == watches.c.id, events.c.alert)
        if words := words_of(text):
            last = last.where(alert_has(words, watches))
        last_ids = select(last.order_by(*_NEWEST_FIRST).limit(1).correlate(watches).scalar_subquery())
        found: dict[int, Event] = {}
        with self._database.reading() as connection:
            for chunk in chunks(watch_ids):
                query = select(events).where(events.c.id.in_(last_ids.where(watches.c.id.in_(chunk))))
                found |= {row.watch_id: _event(row) for row in connection.execute(query)}
        return found

    def add(self, new: Sequence[Event]) -> None:
        """Record what happened outside a check."""
        with self._database.writing() as connection:
            add_events(connection, new)

    def note_details(self, event: Event) -> None:
        """Save details that were worked out later. On SQLite this raises rather than wait for a writer."""
        with self._database.reading() as connection:
            save_details(connection, event)

    def mark_read(self, ids: Iterable[int] | None = None, read: bool = True) -> None:
        """Mark these events, or with None all of them."""
        statement = events.update().filter_by(seen=not read).values(seen=read)
        with self._database.writing() as connection:
            if ids is None:
                connection.execute(statement)
            for chunk in chunks(ids or ()):
                connection.execute(statement.where(events.c.id.in_(chunk)))


def add_events(connection: Connection, new: Sequence[Event]) -> None:
    if new:
        connection.execute(
            events.insert(), [_row(event) | {"folded_text": folded_text(event)} for event in new]
        )


def save_details(connection: Connection, event: Event) -> None:
    """A review that was saved since the event was read is kept."""
    if row := connection.execute(select(events).filter_by(id=event.id)).first():
        details = _row(replace(event, llm=_event(row).llm))["details"]
        connection.execute(
            events.update().filter_by(id=event.id).values(summary=event.summary, details=details)
        )


def save_review(connection: Connection, watch_id: int, at: datetime, review: Review) -> None:
    """In the change alert of the check at that time. Once it is set aside, it is no alert."""
    query = select(events).filter_by(watch_id=watch_id, alert=True, at=at, type=str(EventType.CHANGED))
    if row := connection.execute(query.order_by(*_NEWEST_FIRST)).first():
        values = {"details": _row(replace(_event(row), llm=review))["details"]}
        values |= {"alert": False, "folded_text": None} if review.set_aside else {}
        connection.execute(events.update().filter_by(id=row.id), values)


def partial_events(connection: Connection, watch_id: int, ids: set[int]) -> list[Event]:
    """The events that may lack some kinds of change, and need one of these versions to find them."""
    query = select(events).filter_by(watch_id=watch_id).where(events.c.old_version_id.is_not(None))
    rows = [row for row in connection.execute(query) if {row.old_version_id, row.new_version_id} & ids]
    return [event for event in map(_event, rows) if event.context]


def _conditions(
    watch_id: int | None = None,
    tag: str | None = None,
    alerts_only: bool = False,
    unread_only: bool = False,
    types: Sequence[EventType] = (),
    since: datetime | None = None,
) -> Iterator[ColumnElement[bool]]:
    if watch_id is not None:
        yield events.c.watch_id == watch_id
    if tag is not None:
        yield events.c.watch_id.in_(select(tags.c.watch_id).filter_by(key=key_of(tag)))
    if alerts_only:
        yield events.c.alert
    if unread_only:
        yield ~events.c.seen
    if since:
        yield events.c.at >= since
    if types:
        yield events.c.type.in_(sorted(set(map(str, types))))


def _row(event: Event) -> dict[str, Any]:
    details = {name: value for name in _DETAILS if (value := getattr(event, name))}
    if event.items is not None:
        details["items"] = event.items.to_json()
    if event.llm:
        details["llm"] = event.llm.to_json()
    if event.visual:
        details["visual"] = event.visual.to_json()
    if context := event.context:
        stated = {"scope": context.scope.to_json(), "masks": list(map(asdict, context.masks))}
        details["context"] = {"time": context.baseline_time} | {
            name: value for name, value in stated.items() if value
        }
    converted = {"type": str(event.type), "seen": event.read, "details": to_json(details)}
    return {name: getattr(event, name) for name in _AS_THEY_ARE} | converted


def _event(row: Row[*tuple[Any, ...]]) -> Event:
    details = from_json(row.details)
    details["kinds"] = tuple(map(Kind, details.get("kinds", ())))
    if "items" in details:
        details["items"] = ItemChanges.from_json(details["items"])
    if "llm" in details:
        details["llm"] = Review(**details["llm"])
    if "visual" in details:
        details["visual"] = VisualChange(**details["visual"])
    if context := details.get("context"):
        masks = tuple(map(Mask.from_json, context.get("masks", ())))
        details["context"] = DiffContext(context["time"], Scope.from_json(context.get("scope", {})), masks)
    plain = {name: getattr(row, name) for name in _AS_THEY_ARE}
    return Event(id=row.id, type=EventType(row.type), read=row.seen, **plain, **details)
