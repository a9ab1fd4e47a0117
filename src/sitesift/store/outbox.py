"""Messages that wait to be delivered."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from sqlalchemy import Column, Connection, func, select

from sitesift.model.history import EventType
from sitesift.model.notices import MessageFilter, OutboxMessage
from sitesift.model.outcomes import Outcome
from sitesift.store.backends import BACKENDS
from sitesift.store.database import TableStore
from sitesift.store.leases import Lease
from sitesift.store.outbox_rows import OLDEST_FIRST, claimable, lock_name, review_lease, to_message, to_row
from sitesift.store.queries import chunks, paged
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import outbox


@retrying_deadlocks
class Outbox(TableStore):
    def targets(self, now: datetime, which: MessageFilter) -> list[str]:
        """The targets that have messages to claim, the longest waiting first."""
        firsts = select(func.min(outbox.c.id)).where(claimable(now, which)).group_by(outbox.c.target_key)
        query = select(outbox.c.target).where(outbox.c.id.in_(firsts.correlate(None))).order_by(outbox.c.id)
        return [target for (target,) in self._database.rows(query)]

    def lease(self, target: str) -> Lease:
        return Lease(self._database, target)

    def pending(self, limit: int | None = None, *, set_aside: bool | None = None) -> list[OutboxMessage]:
        """The undelivered messages, oldest first: all, or only those that are or are not set aside."""
        query = OLDEST_FIRST if set_aside is None else OLDEST_FIRST.filter_by(set_aside=set_aside)
        return list(map(to_message, self._database.rows(paged(query, limit))))

    def count(self, *, set_aside: bool | None = None) -> int:
        query = select(func.count()).select_from(outbox)
        return self._database.rows(query if set_aside is None else query.filter_by(set_aside=set_aside))[0][0]

    def watch_ids(self) -> list[int]:
        """Of the watches that have messages."""
        return [watch_id for (watch_id,) in self._database.rows(select(outbox.c.watch_id).distinct())]

    def discard(self, ids: Iterable[int]) -> None:
        ids = list(ids)
        with self._database.writing() as connection:
            lock_messages(connection, outbox.c.id, ids)
            _delete(connection, ids)

    def revise(
        self, watch_ids: Sequence[int], revised: Callable[[OutboxMessage], OutboxMessage | None]
    ) -> list[OutboxMessage]:
        """Rewrite these watches' messages. Those for which `revised` gives None are deleted, and returned."""
        dropped = []
        with self._database.writing() as connection:
            lock_messages(connection, outbox.c.watch_id, watch_ids)
            for chunk in chunks(watch_ids):
                for row in connection.execute(OLDEST_FIRST.where(outbox.c.watch_id.in_(chunk))).all():
                    if (after := revised(before := to_message(row))) is None:
                        dropped.append(before)
                    elif after != before:
                        connection.execute(outbox.update().filter_by(id=row.id), to_row(row.watch_id, after))
            _delete(connection, [message.id for message in dropped])
        return dropped


def add_messages(connection: Connection, outcomes: Sequence[Outcome]) -> None:
    rows = []
    for outcome in outcomes:
        for message in outcome.messages:
            review = outcome.review if message.notice.type is EventType.CHANGED else None
            rows.append(
                to_row(outcome.watch.id, message) | review_lease(review.held_until if review else None)
            )
    if rows:
        connection.execute(outbox.insert(), rows)


def lock_messages(connection: Connection, column: Column[int], values: Iterable[int]) -> None:
    """Keep senders from the messages that have one of these values, until the transaction ends."""
    keys = select(outbox.c.target_key).distinct()
    names = {
        lock_name(key)
        for chunk in chunks(values)
        for key in connection.scalars(keys.where(column.in_(chunk)))
    }
    for name in sorted(names):  # In one order, so that two writers cannot each wait for the other.
        BACKENDS[connection.dialect.name].lock(connection, name)


def _delete(connection: Connection, ids: Iterable[int]) -> None:
    for chunk in chunks(ids):
        connection.execute(outbox.delete().where(outbox.c.id.in_(chunk)))
