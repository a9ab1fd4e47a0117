"""Write what a batch of checks found."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam

from sitesift.model.history import Event, EventType
from sitesift.model.notices import OutboxMessage
from sitesift.model.outcomes import Outcome, PageUpdate
from sitesift.model.watches import PageState
from sitesift.store.chains import Chains
from sitesift.store.events import add_events
from sitesift.store.outbox import add_messages
from sitesift.store.pages import put_states
from sitesift.store.rows import put_rows
from sitesift.store.schema import watches
from sitesift.store.watch_rows import checked_columns, lock_watches

_UPDATE = watches.update().where(watches.c.id == bindparam("watch_id"))


def commit(connection: Connection, chains: Chains, outcomes: Sequence[Outcome]) -> list[bool]:
    revisions = lock_watches(connection, (outcome.watch.id for outcome in outcomes))
    accepted, written = [], []
    for outcome in outcomes:
        accepted.append(revisions.get(outcome.watch.id) == outcome.watch.revision)
        if accepted[-1]:
            revisions[outcome.watch.id] += 1
            written.append(_store_pages(connection, chains, outcome))
            if outcome.rows:
                put_rows(connection, outcome.watch.id, outcome.rows)
    rows = [
        checked_columns(outcome.watch)
        | {"watch_id": outcome.watch.id, "revision": outcome.watch.revision + 1}
        for outcome in written
    ]
    if rows:
        connection.execute(_UPDATE, rows)
    add_events(connection, [event for outcome in written for event in outcome.events])
    add_messages(connection, written)
    return accepted


def _store_pages(connection: Connection, chains: Chains, outcome: Outcome) -> Outcome:
    """Store the new versions, and return the outcome with the id of its new version filled in."""
    watch = outcome.watch
    if outcome.pages:
        states = {page.url: _store_page(connection, chains, watch.id, page) for page in outcome.pages}
        put_states(connection, watch.id, states)
    if outcome.version is None:
        return outcome
    version_id = chains.add(connection, watch.id, "", outcome.version, watch.page.version_id)
    return replace(
        outcome,
        watch=replace(watch, page=replace(watch.page, version_id=version_id)),
        events=tuple(_with_version(event, version_id) for event in outcome.events),
        messages=tuple(_naming_version(message, version_id) for message in outcome.messages),
    )


def _store_page(connection: Connection, chains: Chains, watch_id: int, page: PageUpdate) -> PageState | None:
    if page.version is None:
        return page.state
    version_id = chains.add(
        connection, watch_id, page.url, page.version, page.state.version_id if page.state else None
    )
    return page.state and replace(page.state, version_id=version_id)


def _with_version(event: Event, version_id: int) -> Event:
    is_about_it = event.type in (EventType.FIRST, EventType.CHANGED)
    return replace(event, new_version_id=version_id) if is_about_it else event


def _naming_version(message: OutboxMessage, version_id: int) -> OutboxMessage:
    if message.notice.type is not EventType.CHANGED:
        return message
    return replace(message, notice=replace(message.notice, new_version_id=version_id))
