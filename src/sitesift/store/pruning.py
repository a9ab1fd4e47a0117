"""Drop old versions, and rebase the deltas that depended on them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, func, select

from sitesift.model.history import Event
from sitesift.store.backups import Progress, no_progress
from sitesift.store.chains import LINK, DamagedVersionError, Link, packing, rebuild
from sitesift.store.database import Database
from sitesift.store.events import partial_events, save_details
from sitesift.store.queries import chunks, from_json
from sitesift.store.schema import events, pages, versions, watches
from sitesift.store.watch_rows import lock_watches

_LINKS = LINK.add_columns(*versions.c["page_key", "base_id", "fetched_at", "pinned"])


@dataclass(frozen=True, slots=True)
class Pruned:
    versions: int = 0
    damaged_watches: tuple[int, ...] = ()  # Not pruned, since a version that must stay cannot be read.


def prune(
    database: Database,
    *,
    keep: int,
    before: datetime,
    complete: Callable[[Event], Event],
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Pruned:
    """Drop versions older than `before`, except each page's newest `keep` and those pinned or in use."""
    prunable = (
        select(versions.c.watch_id)
        .group_by(versions.c.watch_id, versions.c.page_key)
        .having(func.count() > keep, func.min(versions.c.fetched_at) < before)
    )
    with database.reading() as connection:
        watch_ids = sorted(set(connection.scalars(prunable)))
    dropped, damaged = 0, []
    for done, watch_id in enumerate(watch_ids, 1):
        with database.reading() as connection:
            ids = _droppable(connection, watch_id, keep, before)
            partial = [] if dry_run else partial_events(connection, watch_id, ids)
        completed = list(map(complete, partial))  # While their versions exist, and before any lock is held.
        try:
            if not dry_run:
                with database.writing() as connection:  # A watch at a time, so that checks go on in between.
                    if lock_watches(connection, [watch_id]):
                        ids &= _droppable(connection, watch_id, keep, before)  # One may be pinned by now.
                        _drop(connection, watch_id, ids, completed)
            dropped += len(ids)
        except DamagedVersionError:
            damaged.append(watch_id)
        progress(done, len(watch_ids))
    return Pruned(dropped, tuple(damaged))


def _links(connection: Connection, watch_id: int) -> dict[int, Link]:
    query = _LINKS.filter_by(watch_id=watch_id).order_by(versions.c.page_key, versions.c.id.desc())
    return {link.id: link for link in connection.execute(query)}


def _droppable(connection: Connection, watch_id: int, keep: int, before: datetime) -> set[int]:
    return {
        link.id
        for _, newest_first in groupby(_links(connection, watch_id).values(), attrgetter("page_key"))
        for link in list(newest_first)[keep:]
        if link.fetched_at < before and not link.pinned
    } - _in_use(connection, watch_id)


def _in_use(connection: Connection, watch_id: int) -> set[int | None]:
    """The baselines, and the versions that the last alert reported."""
    own = connection.execute(select(watches.c.page, watches.c.state).filter_by(id=watch_id)).first() or ()
    others = connection.scalars(select(pages.c.state).filter_by(watch_id=watch_id))
    states = map(from_json, (*own, *others))
    names = ("version_id", "alerted_version_id", "visual_version_id")
    return {state.get(name) for state in states for name in names}


def _nearest_kept(link: Link, links: Mapping[int, Link], dropped: set[int]) -> Link | None:
    base_id = link.base_id
    while base_id in dropped:
        base_id = links[base_id].base_id
    return links.get(base_id)


def _rebase(connection: Connection, link: Link, base: Link | None) -> None:
    """Store a version as a delta on `base`, which is further up its chain, so no chain grows longer."""
    columns = packing(rebuild(connection, link), base, rebuild(connection, base) if base else b"")
    connection.execute(versions.update().filter_by(id=link.id), columns)


def _drop(connection: Connection, watch_id: int, ids: set[int], completed: list[Event]) -> None:
    links = _links(connection, watch_id)
    for event in completed:
        save_details(connection, event)
    for link in links.values():
        if link.base_id in ids and link.id not in ids:
            _rebase(connection, link, _nearest_kept(link, links, ids))
    for chunk in chunks(ids):
        for column in (events.c.old_version_id, events.c.new_version_id):
            referring = events.update().filter_by(watch_id=watch_id).where(column.in_(chunk))
            connection.execute(referring.values({column: None}))
        connection.execute(versions.delete().where(versions.c.id.in_(chunk)))
