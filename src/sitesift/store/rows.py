"""The rows of the list that a watch follows, and the values that each has had."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Select, bindparam, select

from sitesift.model.items import MAX_GONE_ROWS, Row, RowUpdate
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.queries import chunks, from_json, paged, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import list_rows, row_history

_ROWS = select(*list_rows.c["name", "data", "at", "first_seen_at", "gone_at"]).order_by(list_rows.c.id)
_HISTORY = (
    select(list_rows.c.name, *row_history.c["data", "at"], *list_rows.c["first_seen_at", "gone_at"])
    .join_from(list_rows, row_history)
    .order_by(row_history.c.id)
)
_UPDATE = list_rows.update().where(list_rows.c.id == bindparam("row_id"))


@retrying_deadlocks
class RowStore(TableStore):
    def remembered(self, watch_id: int) -> dict[str, Row]:
        """By key, in the order in which they were first seen. Those that the list has lost are among them."""
        return {row.key: row for row in self._read(_ROWS, watch_id)}

    def present(self, watch_id: int) -> list[Row]:
        """Those that the list has now, in the order in which they were first seen."""
        return self._read(_ROWS.where(list_rows.c.gone_at.is_(None)), watch_id)

    def history(self, watch_id: int, keys: Iterable[str] | None = None) -> list[Row]:
        """Every row, or those with these keys, once for each set of values that it has had. Oldest first."""
        if keys is None:
            return self._read(_HISTORY, watch_id)
        parts = (_HISTORY.where(list_rows.c.key.in_(chunk)) for chunk in chunks(map(_hashed, keys)))
        return sorted((row for part in parts for row in self._read(part, watch_id)), key=lambda row: row.at)

    def _read(self, query: Select[*tuple[Any, ...]], watch_id: int) -> list[Row]:
        found = self._database.rows(query.where(list_rows.c.watch_id == watch_id))
        # As one array, since each call of the parser costs as much as a row does.
        decoded = from_json(f"[{','.join(f'[{key},{data}]' for key, data, *_ in found)}]")
        return [
            Row(key=key, data=data, at=at, first_seen_at=first_seen_at, gone_at=gone_at)
            for (key, data), (_, _, at, first_seen_at, gone_at) in zip(decoded, found, strict=True)
        ]


def put_rows(connection: Connection, watch_id: int, updates: Sequence[RowUpdate]) -> None:
    """Write updates, oldest first: a row may have several. The caller must have locked the watch."""
    hashes = {update.row.key: _hashed(update.row.key) for update in updates}
    latest = {hashes[update.row.key]: update.row for update in updates}
    ids = _ids(connection, watch_id, latest)
    new = {key: row for key, row in latest.items() if key not in ids}
    if ids:
        connection.execute(_UPDATE, [_columns(latest[key]) | {"row_id": ids[key]} for key in ids])
    if new:
        connection.execute(
            list_rows.insert(),
            [
                _columns(row) | {"watch_id": watch_id, "key": key, "name": to_json(row.key)}
                for key, row in new.items()
            ],
        )
        ids |= _ids(connection, watch_id, new)
    lines = [
        {"row_id": ids[hashes[update.row.key]], "at": update.row.at, "data": to_json(update.row.data)}
        for update in updates
        if update.has_new_values
    ]
    if lines:
        connection.execute(row_history.insert(), lines)
    if any(row.gone_at for row in latest.values()):
        _forget_longest_gone(connection, watch_id)


def _hashed(key: str) -> bytes:
    return key_of(to_json(key))  # As JSON, so that keys which differ in an unstorable character stay apart.


def _columns(row: Row) -> dict[str, Any]:
    return {
        "data": to_json(row.data),
        "at": row.at,
        "first_seen_at": row.first_seen_at,
        "gone_at": row.gone_at,
    }


def _ids(connection: Connection, watch_id: int, keys: Iterable[bytes]) -> dict[bytes, int]:
    query = select(*list_rows.c["key", "id"]).filter_by(watch_id=watch_id)
    return {
        key: row_id
        for chunk in chunks(keys)
        for key, row_id in connection.execute(query.where(list_rows.c.key.in_(chunk))).all()
    }


def _forget_longest_gone(connection: Connection, watch_id: int) -> None:
    gone = select(list_rows.c.id).filter_by(watch_id=watch_id).where(list_rows.c.gone_at.is_not(None))
    latest_first = gone.order_by(list_rows.c.gone_at.desc(), list_rows.c.id.desc())
    for chunk in chunks(connection.scalars(paged(latest_first, None, MAX_GONE_ROWS)).all()):
        connection.execute(list_rows.delete().where(list_rows.c.id.in_(chunk)))
