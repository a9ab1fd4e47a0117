"""A sender's hold on messages of one target. Once another has claimed one, the first cannot alter it."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Delete, Update, select

from sitesift.model.notices import MessageFilter, OutboxMessage
from sitesift.store.columns import key_of
from sitesift.store.database import Database
from sitesift.store.outbox_rows import OLDEST_FIRST, claimable, lock_name, to_message
from sitesift.store.queries import chunks, paged
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import outbox

_UNCLAIMED = {"claimed_until": None, "claimed_by": None}


@retrying_deadlocks
class Lease:
    def __init__(self, database: Database, target: str) -> None:
        self._database = database
        self._holder = secrets.randbits(63)
        self._lock = lock_name(key_of(target))
        self._of_target = outbox.c.target_key == key_of(target)
        self._ours = self._of_target, outbox.c.claimed_by == self._holder

    def claim(
        self,
        now: datetime,
        until: datetime,
        which: MessageFilter,
        *,
        limit: int | None = None,
        recipients: Sequence[str] = (),
    ) -> list[OutboxMessage]:
        """Claim messages, oldest first. A digest message brings all the others, even past the limit.

        Given `recipients`, each message for the whole target first becomes one for each of them.
        """
        query = OLDEST_FIRST.where(self._of_target, claimable(now, which))
        with self._database.writing(self._lock) as connection:
            if recipients:
                self._split(connection, recipients)
                query = query.where(outbox.c.recipient != "")  # One may have been queued just now.
            rows = {row.id: row for row in connection.execute(paged(query, limit))}
            if any(row.digest for row in rows.values()):
                rows |= {row.id: row for row in connection.execute(query.where(outbox.c.digest))}
            claim = outbox.update().values(claimed_until=until, claimed_by=self._holder, retry_at=None)
            self._apply(claim, rows)
        return [to_message(rows[message_id]) for message_id in sorted(rows)]

    def renew(self, until: datetime) -> set[int]:
        """Extend the lease, and return the ids of the messages that it still holds."""
        with self._database.writing(self._lock) as connection:
            connection.execute(outbox.update().where(*self._ours).values(claimed_until=until))
            return set(connection.scalars(select(outbox.c.id).where(*self._ours)))

    def delivered(self, ids: Iterable[int]) -> None:
        """Whoever holds them by now need not send them."""
        self._apply(outbox.delete(), ids)

    def release(self, ids: Iterable[int]) -> None:
        self._give_up(ids)

    def hold(self, ids: Iterable[int], until: datetime) -> None:
        self._give_up(ids, held_until=until)

    def failed(self, ids: Iterable[int], error: str, retry_at: datetime | None, *, refused: bool) -> None:
        """With no time for a retry, the messages are set aside."""
        counts = {"attempts": outbox.c.attempts + 1, "refusals": outbox.c.refusals + int(refused)}
        self._give_up(ids, error=error, retry_at=retry_at, set_aside=retry_at is None, **counts)

    def _give_up(self, ids: Iterable[int], **values: Any) -> None:
        self._apply(outbox.update().where(*self._ours).values(_UNCLAIMED | values), ids)

    def _apply(self, statement: Update | Delete, ids: Iterable[int]) -> None:
        with self._database.writing(self._lock) as connection:
            for chunk in chunks(ids):
                connection.execute(statement.where(outbox.c.id.in_(chunk)))

    def _split(self, connection: Connection, recipients: Sequence[str]) -> None:
        first, *others = recipients
        whole = connection.execute(OLDEST_FIRST.where(self._of_target, outbox.c.recipient == "")).all()
        for row in whole:  # A row at a time, so that the copies' ids keep their order.
            columns = {name: value for name, value in row._mapping.items() if name != "id"}
            connection.execute(outbox.insert(), [columns | {"recipient": other} for other in others])
        self._apply(outbox.update().values(recipient=first), [row.id for row in whole])
