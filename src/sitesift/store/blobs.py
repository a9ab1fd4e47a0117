"""Large values that should outlive a restart, such as drafts and gathered tables. The oldest make room."""

from collections.abc import Mapping
from datetime import datetime
from itertools import accumulate
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from sitesift.errors import InputError, StoreError
from sitesift.store import deltas
from sitesift.store.columns import key_of
from sitesift.store.database import Database
from sitesift.store.queries import from_json, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import blobs

MAX_BYTES = 100_000_000  # Of one kind, compressed.


class BlobEntry(NamedTuple):
    name: str
    saved_at: datetime
    about: dict[str, Any]


@retrying_deadlocks
class BlobStore:
    """The `max_count` blobs of one kind that were saved last, as far as they fit into MAX_BYTES."""

    def __init__(self, database: Database, kind: str, max_count: int) -> None:
        self._database, self._kind, self._max_count = database, kind, max_count

    def put(self, name: str, content: bytes, about: Mapping[str, Any] | None = None) -> None:
        """Save or replace a blob. `about` is a little JSON that `entries` gives without reading it."""
        packed = deltas.pack(content)
        if len(packed) > MAX_BYTES:
            raise InputError(f"this is too large to keep: the limit is {MAX_BYTES // 10**6} MB, compressed")
        row = {"name": name, "size": len(packed), "about": to_json(about or {}), "packed": packed}
        with self._database.writing(lock="blobs") as connection:
            self.remove(name)
            self._make_room(connection, len(packed))
            connection.execute(blobs.insert(), self._place(name) | row | {"saved_at": self._database.clock()})

    def get(self, name: str) -> bytes | None:
        rows = self._database.rows(select(blobs.c.packed).filter_by(**self._place(name)))
        try:
            return deltas.unpack(rows[0].packed) if rows else None
        except deltas.DamagedError:
            raise StoreError(f"this {self._kind} is damaged in the database: make it again") from None

    def entries(self) -> list[BlobEntry]:
        """The last saved first."""
        query = select(*blobs.c["name", "saved_at", "about"]).filter_by(kind=self._kind)
        rows = self._database.rows(query.order_by(blobs.c.saved_at.desc()))
        return [BlobEntry(name, saved_at, from_json(about)) for name, saved_at, about in rows]

    def remove(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(blobs.delete().filter_by(**self._place(name)))

    def _make_room(self, connection: Connection, size: int) -> None:
        query = select(*blobs.c["name", "size"]).filter_by(kind=self._kind).order_by(blobs.c.saved_at.desc())
        others = connection.execute(query).all()
        totals = accumulate(other.size for other in others)
        for count, (other, total) in enumerate(zip(others, totals, strict=True), 1):
            if count >= self._max_count or total + size > MAX_BYTES:
                self.remove(other.name)

    def _place(self, name: str) -> dict[str, Any]:
        return {"kind": self._kind, "key": key_of(name)}
