"""Messages that wait to be delivered.

The messages of one watch to one target form a queue: none can be claimed unless all before it can.
Digest messages have a queue of their own, so a message that is to go at once never waits for a digest.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Delete,
    FromClause,
    Row,
    Update,
    and_,
    exists,
    func,
    or_,
    select,
)

from sitesift.model.notices import Notice, OutboxMessage
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.queries import chunks, from_json, paged, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import outbox

_PLAIN_COLUMNS = ("target", "trusted", "digest", "held_until", "retry_at", "attempts", "error")
_OLDEST_FIRST = select(outbox).order_by(outbox.c.id)
_earlier = outbox.alias("earlier")
_ONE_AHEAD = exists().where(
    _earlier.c.watch_id == outbox.c.watch_id,
    _earlier.c.target_key == outbox.c.target_key,
    _earlier.c.digest == outbox.c.digest,
    _earlier.c.id < outbox.c.id,
)


@retrying_deadlocks
class Outbox(TableStore):
    def targets(self, now: datetime, *, waiting_too: bool = False) -> list[str]:
        """The targets that have messages to claim, the longest waiting first."""
        claimable = _claimable(now, waiting_too)
        firsts = select(func.min(outbox.c.id)).where(claimable).group_by(outbox.c.target_key)
        query = select(outbox.c.target).where(outbox.c.id.in_(firsts.correlate(None))).order_by(outbox.c.id)
        return [target for (target,) in self._database.rows(query)]

    def claim(
        self,
        now: datetime,
        lease: timedelta,
        *,
        waiting_too: bool = False,
        limit: int | None = None,
        target: str | None = None,
    ) -> list[OutboxMessage]:
        """Lease due messages, oldest first. Nobody else gets them until the lease ends.

        `waiting_too` includes those whose `retry_at` has not come. A digest message brings all the due
        digest messages of its target, even past the limit.
        """
        due = _OLDEST_FIRST.where(_claimable(now, waiting_too))
        if target is not None:
            due = due.where(outbox.c.target_key == key_of(target))
        with self._database.writing(lock="outbox") as connection:
            rows = {row.id: row for row in connection.execute(paged(due, limit))}
            for targets in chunks({row.target_key for row in rows.values() if row.digest}):
                digests = due.where(outbox.c.digest, outbox.c.target_key.in_(targets))
                rows |= {row.id: row for row in connection.execute(digests)}
            self._apply(outbox.update().values(claimed_until=now + lease, retry_at=None), rows)
        return [_message(rows[message_id]) for message_id in sorted(rows)]

    def renew(self, ids: Iterable[int], until: datetime) -> None:
        """Extend the lease of those that are still claimed."""
        claimed = outbox.update().where(outbox.c.claimed_until.is_not(None))
        self._apply(claimed.values(claimed_until=until), ids)

    def hold(self, ids: Iterable[int], until: datetime) -> None:
        self._apply(outbox.update().values(held_until=until, claimed_until=None), ids)

    def delivered(self, ids: Iterable[int]) -> None:
        self._apply(outbox.delete(), ids)

    discard = delivered

    def failed(self, ids: Iterable[int], error: str, retry_at: datetime) -> None:
        values = {
            "error": error,
            "retry_at": retry_at,
            "claimed_until": None,
            "attempts": outbox.c.attempts + 1,
        }
        self._apply(outbox.update().values(values), ids)

    def pending(self, limit: int | None = None) -> list[OutboxMessage]:
        """The undelivered messages, oldest first."""
        return list(map(_message, self._database.rows(paged(_OLDEST_FIRST, limit))))

    def count(self) -> int:
        return self._database.rows(select(func.count()).select_from(outbox))[0][0]

    def _apply(self, statement: Update | Delete, ids: Iterable[int]) -> None:
        with self._database.writing(lock="outbox") as connection:
            for chunk in chunks(ids):
                connection.execute(statement.where(outbox.c.id.in_(chunk)))


def add_messages(connection: Connection, messages: Sequence[tuple[int, OutboxMessage]]) -> None:
    """Queue each message under the id of its watch."""
    if messages:
        connection.execute(outbox.insert(), [_row(watch_id, message) for watch_id, message in messages])


def _claimable(now: datetime, waiting_too: bool) -> ColumnElement[bool]:
    blocked = _ONE_AHEAD.where(~_ready(_earlier, now, waiting_too))
    return and_(_ready(outbox, now, waiting_too), ~blocked)


def _ready(table: FromClause, now: datetime, waiting_too: bool) -> ColumnElement[bool]:
    times = ["held_until", "claimed_until"] if waiting_too else ["held_until", "claimed_until", "retry_at"]
    return and_(*(or_(table.c[name].is_(None), table.c[name] <= now) for name in times))


def _row(watch_id: int, message: OutboxMessage) -> dict[str, Any]:
    return {name: getattr(message, name) for name in _PLAIN_COLUMNS} | {
        "watch_id": watch_id,
        "target_key": key_of(message.target),
        "created_at": message.notice.at,
        "notice": to_json(message.notice.to_json()),
    }


def _message(row: Row[*tuple[Any, ...]]) -> OutboxMessage:
    plain = {name: getattr(row, name) for name in _PLAIN_COLUMNS}
    return OutboxMessage(id=row.id, notice=Notice.from_json(from_json(row.notice)), **plain)
