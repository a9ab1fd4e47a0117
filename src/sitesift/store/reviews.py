"""A language model's reviews of alerts, and the daily budget of its requests."""

from collections.abc import Callable
from datetime import UTC

from sqlalchemy import select

from sitesift.model.notices import OutboxMessage
from sitesift.model.reviews import Review, ReviewRequest
from sitesift.store.database import Database, TableStore
from sitesift.store.events import save_review
from sitesift.store.key_values import KeyValueStore
from sitesift.store.outbox import lock_messages
from sitesift.store.outbox_rows import review_lease, to_message, to_row
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import outbox
from sitesift.store.watch_rows import lock_watches

_REQUESTS = "store.llm_requests"  # Their count, by day in UTC.


@retrying_deadlocks
class ReviewStore(TableStore):
    def __init__(self, database: Database, key_values: KeyValueStore) -> None:
        super().__init__(database)
        self._key_values = key_values

    def save(
        self, request: ReviewRequest, review: Review, revised: Callable[[OutboxMessage], OutboxMessage | None]
    ) -> bool:
        """Put the review in its event, and release its messages as `revised` has them, or drop them.

        False if it is too late, as the plain alert may have gone out and its event must say the same.
        """
        held = select(outbox).filter_by(watch_id=request.watch_id, **review_lease(request.held_until))
        with self._database.writing() as connection:
            lock_watches(connection, [request.watch_id])  # Before its messages, as an edit or a removal does.
            lock_messages(connection, outbox.c.watch_id, [request.watch_id])
            if request.held_until and self._database.clock() >= request.held_until:
                return False
            save_review(connection, request.watch_id, request.at, review)
            for row in connection.execute(held).all():
                if message := revised(to_message(row)):
                    released = to_row(row.watch_id, message) | review_lease(None)
                    connection.execute(outbox.update().filter_by(id=row.id), released)
                else:
                    connection.execute(outbox.delete().filter_by(id=row.id))
        return True

    def requests_today(self) -> int:
        return int(self._key_values.get(_REQUESTS, self._today()) or 0)

    def spend_request(self, budget: int) -> bool:
        """Count one more, unless all processes together have made `budget` today."""
        with self._database.writing(lock="shelf"):
            if (spent := self.requests_today()) >= budget:
                return False
            if not spent:
                self._key_values.remove(_REQUESTS)
            self._key_values.put(_REQUESTS, self._today(), str(spent + 1))
        return True

    def _today(self) -> str:
        return self._database.clock().astimezone(UTC).date().isoformat()
