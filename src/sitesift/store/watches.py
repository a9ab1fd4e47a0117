"""The watches: adding, finding, scheduling, editing and removing them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from sys import getsizeof
from typing import Any, Literal, TypedDict, Unpack

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, or_, select

from sitesift.cache import LruCache
from sitesift.errors import InputError, NotFoundError
from sitesift.model.outcomes import NewWatch
from sitesift.model.urls import web_url, without_credentials
from sitesift.model.watches import NEVER, Watch
from sitesift.store.chains import Chains
from sitesift.store.columns import key_of, storable
from sitesift.store.database import Database
from sitesift.store.events import add_events
from sitesift.store.outbox import lock_messages
from sitesift.store.queries import chunks, paged, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.rows import put_rows
from sitesift.store.schema import outbox, tags, watches
from sitesift.store.searching import watch_has, words_of
from sitesift.store.watch_rows import (
    WATCHES,
    checked_columns,
    chosen_columns,
    drop_unused_wrappers,
    keep_wrappers,
    lock_watches,
    read_wrapper,
    to_watch,
    wrapper_key,
)

State = Literal["active", "paused", "broken"]
StateFilter = Literal[State, "failing"]
UpdateOutcomes = dict[int, InputError | None]  # By id: why a watch was refused, or None if it was written.

_WRAPPER_CACHE_BYTES = 16_000_000
_STATES = {
    "paused": and_(watches.c.paused),
    "broken": and_(watches.c.broken, ~watches.c.paused),
    "active": and_(~watches.c.broken, ~watches.c.paused),
    "failing": and_(
        or_(watches.c.error.is_not(None), watches.c.page.contains('"blind_spot":', autoescape=True)),
        ~watches.c.paused,
    ),
}
_BY_IDS = WATCHES.where(watches.c.id.in_(bindparam("ids", expanding=True)))
_UPDATE = watches.update().where(watches.c.id == bindparam("watch_id"))


class WatchFilters(TypedDict, total=False):
    text: str  # Words, in any order.
    in_alerts: bool  # Whether they may also be in a past alert.
    tag: str | None
    # A watch is in one state only: paused, or else broken, or else active. It is also failing, unless it
    # is paused, if its last check gave an error or a warning.
    state: StateFilter | None


@retrying_deadlocks
class WatchStore:
    def __init__(self, database: Database, chains: Chains) -> None:
        self._database = database
        self._chains = chains
        self._wrappers = LruCache[str](_WRAPPER_CACHE_BYTES, getsizeof)

    def add(self, new: Sequence[NewWatch]) -> list[tuple[Watch, bool]]:
        """Add watches. Returns each stored watch, and whether it is new rather than a duplicate."""
        with self._database.writing(lock="watches") as connection:
            return [pair for chunk in chunks(new) for pair in self._add(connection, chunk)]

    def get(self, watch_id: int) -> Watch:
        if found := self.get_many([watch_id]):
            return found[0]
        raise NotFoundError(f"there is no watch {watch_id}: 'sitesift list' shows them all")

    def get_many(self, ids: Iterable[int]) -> list[Watch]:
        """The watches in the order of `ids`, less any that are gone."""
        ids = list(ids)
        with self._database.reading() as connection:
            found = {
                watch.id: watch
                for chunk in chunks(ids)
                for watch in self._load(connection, _BY_IDS, {"ids": chunk})
            }
        return [found[watch_id] for watch_id in ids if watch_id in found]

    def find(self, reference: str) -> list[Watch]:
        """The watch with this id; or else those with this URL or name, in any letter case if need be."""
        reference = reference.strip()
        if re.fullmatch("[0-9]{1,19}", reference) and (found := self.get_many([int(reference)])):
            return found
        if not reference:
            return []
        urls = {reference}
        with suppress(InputError):
            urls.add(web_url(reference))
        name = reference.casefold()
        matches = or_(
            watches.c.folded_url.in_([without_credentials(url).casefold() for url in urls]),
            watches.c.folded_name == name,
            and_(watches.c.folded_name == "", watches.c.folded_title == name),
        )
        with self._database.reading() as connection:
            found = self._load(connection, WATCHES.where(matches).order_by(watches.c.id))
        return [watch for watch in found if watch.url in urls or watch.name == reference] or found

    def search(
        self, *, limit: int | None = None, offset: int = 0, **filters: Unpack[WatchFilters]
    ) -> list[Watch]:
        """Oldest first."""
        query = WATCHES.where(*_filters(**filters)).order_by(watches.c.id)
        with self._database.reading() as connection:
            return self._load(connection, paged(query, limit, offset))

    def ids(self, **filters: Unpack[WatchFilters]) -> list[int]:
        """Oldest first."""
        query = select(watches.c.id).where(*_filters(**filters)).order_by(watches.c.id)
        return [watch_id for (watch_id,) in self._database.rows(query)]

    def count(self, **filters: Unpack[WatchFilters]) -> int:
        query = select(func.count()).select_from(watches).where(*_filters(**filters))
        return self._database.rows(query)[0][0]

    def tags(self) -> dict[str, int]:
        """How many watches have each tag."""
        query = select(func.min(tags.c.tag), func.count()).group_by(tags.c.key)
        return dict(sorted((tag, count) for tag, count in self._database.rows(query)))

    def next_due(self) -> datetime | None:
        query = select(func.min(watches.c.next_check_at)).where(~watches.c.paused)
        with self._database.reading() as connection:
            due = connection.scalars(query).first()
        return None if due == NEVER else due

    def reschedule(self, times: Mapping[int, datetime]) -> None:
        """Set the times of next checks. Revisions stay, so a check that is under way can still commit."""
        if rows := [{"watch_id": watch_id, "next_check_at": times[watch_id]} for watch_id in sorted(times)]:
            with self._database.writing() as connection:
                connection.execute(_UPDATE, rows)

    def update(self, watch: Watch) -> bool:
        """Write the whole watch. False if it is gone, or was written since it was read."""
        outcomes = self.update_many([watch])
        if refusal := outcomes.get(watch.id):
            raise refusal
        return watch.id in outcomes

    def update_many(self, edited: Sequence[Watch]) -> UpdateOutcomes:
        """A watch that is gone, or was written since it was read, has no outcome."""
        with self._database.writing(lock="watches") as connection:
            revisions = lock_watches(connection, (watch.id for watch in edited))
            current = [watch for watch in edited if revisions.get(watch.id) == watch.revision]
            outcomes: UpdateOutcomes = {}
            for chunk in chunks(current):
                outcomes |= _update(connection, chunk)
            return outcomes

    def remove(self, ids: Iterable[int]) -> None:
        """Delete watches, with their history and their undelivered messages."""
        with self._database.writing(lock="watches") as connection:
            found = lock_watches(connection, ids)
            # Deliveries take their messages in another order, and the two could wait for each other.
            lock_messages(connection, outbox.c.watch_id, found)
            for chunk in chunks(found):
                chosen = watches.c.id.in_(chunk)
                wrapper_keys = connection.scalars(select(watches.c.wrapper_key).where(chosen)).all()
                connection.execute(watches.delete().where(chosen))
                drop_unused_wrappers(connection, wrapper_keys)

    def _load(
        self, connection: Connection, query: Select[*tuple[Any, ...]], values: dict[str, Any] | None = None
    ) -> list[Watch]:
        return [
            to_watch(row, row.wrapper_key and self._wrapper(connection, row.wrapper_key))
            for row in connection.execute(query, values).all()
        ]

    def _wrapper(self, connection: Connection, key: str) -> str:
        return self._wrappers.get(key) or self._wrappers.put(key, read_wrapper(connection, key))

    def _add(self, connection: Connection, new: list[NewWatch]) -> list[tuple[Watch, bool]]:
        keys = keep_wrappers(connection, (item.watch.options.wrapper for item in new))
        rows = [chosen_columns(item.watch, keys[item.watch.options.wrapper]) for item in new]
        ids = _ids_by_fingerprint(connection, rows)
        fresh: dict[bytes, int] = {}  # The position of the first with each new fingerprint.
        for position, row in enumerate(rows):
            if row["fingerprint"] not in ids:
                fresh.setdefault(row["fingerprint"], position)
        if fresh:
            whole = [rows[at] | checked_columns(new[at].watch) | {"revision": 0} for at in fresh.values()]
            connection.execute(watches.insert(), whole)
            ids |= _ids_by_fingerprint(connection, whole)
            _add_tags(connection, {ids[key]: new[at].watch for key, at in fresh.items()})
            for key, at in fresh.items():
                self._add_history(connection, ids[key], new[at])
        drop_unused_wrappers(connection, keys.values())
        stored = self.get_many(ids[row["fingerprint"]] for row in rows)
        added = set(fresh.values())
        return [(watch, position in added) for position, watch in enumerate(stored)]

    def _add_history(self, connection: Connection, watch_id: int, new: NewWatch) -> None:
        ids: dict[int | None, int] = {}
        for position, version in enumerate(new.history):
            base_id = ids.get(position - 1)
            ids[position] = self._chains.add(connection, watch_id, "", version, base_id, more_follow=True)
        if ids and new.has_baseline:
            page = replace(new.watch.page, version_id=ids[len(ids) - 1])
            connection.execute(watches.update().filter_by(id=watch_id), {"page": to_json(page.to_json())})
        placed = [
            replace(
                event,
                watch_id=watch_id,
                old_version_id=ids.get(event.old_version_id),
                new_version_id=ids.get(event.new_version_id),
            )
            for event in new.events
        ]
        add_events(connection, placed)
        put_rows(connection, watch_id, new.rows)


def _filters(
    text: str = "", in_alerts: bool = False, tag: str | None = None, state: StateFilter | None = None
) -> Iterable[ColumnElement[bool]]:
    if words := words_of(text):
        yield watch_has(words, in_alerts=in_alerts)
    if tag is not None:
        yield watches.c.id.in_(select(tags.c.watch_id).filter_by(key=key_of(tag)))
    if state is not None:
        yield _STATES[state]


def _update(connection: Connection, edited: Sequence[Watch]) -> UpdateOutcomes:
    rows = {watch.id: chosen_columns(watch, wrapper_key(watch.options.wrapper)) for watch in edited}
    owners = _ids_by_fingerprint(connection, list(rows.values()))
    outcomes: UpdateOutcomes = dict.fromkeys(rows)
    for watch_id, row in rows.items():
        if (owner := owners.setdefault(row["fingerprint"], watch_id)) != watch_id:
            outcomes[watch_id] = InputError(
                f"watch {owner} has that URL and those options already: edit or remove it"
            )
    if accepted := {watch.id: watch for watch in edited if not outcomes[watch.id]}:
        former_keys = connection.scalars(
            select(watches.c.wrapper_key).where(watches.c.id.in_(accepted))
        ).all()
        keep_wrappers(connection, (watch.options.wrapper for watch in accepted.values()))
        whole = [
            rows[watch.id] | checked_columns(watch) | {"watch_id": watch.id, "revision": watch.revision + 1}
            for watch in accepted.values()
        ]
        connection.execute(_UPDATE, whole)
        connection.execute(tags.delete().where(tags.c.watch_id.in_(accepted)))
        _add_tags(connection, accepted)
        drop_unused_wrappers(connection, former_keys)
    return outcomes


def _ids_by_fingerprint(connection: Connection, rows: list[dict[str, Any]]) -> dict[bytes, int]:
    known = watches.c.fingerprint.in_([row["fingerprint"] for row in rows])
    return dict(connection.execute(select(watches.c.fingerprint, watches.c.id).where(known)).all())


def _add_tags(connection: Connection, by_id: Mapping[int, Watch]) -> None:
    rows = [
        {"watch_id": watch_id, "key": key_of(tag), "tag": tag}
        for watch_id, watch in by_id.items()
        for tag in set(map(storable, watch.options.tags))
    ]
    if rows:
        connection.execute(tags.insert(), rows)
