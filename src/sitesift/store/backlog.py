"""The watches that are due, read in ways that stay cheap when there are very many."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import ARRAY, LargeBinary, Select, bindparam, func, select, tuple_

from sitesift.model.watches import NEVER
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import watches

MAX_HOSTS_LEFT_OUT = 1000  # Each is a parameter, of which SQL Server takes 2,100.
_ROWS_AT_ONCE = 500

_IS_DUE = ~watches.c.paused, watches.c.next_check_at <= bindparam("by")
_DUE_ORDER = watches.c.next_check_at, watches.c.id
_DUE = select(*watches.c["id", "host"]).where(*_IS_DUE)
_OF_HOST = _DUE.where(watches.c.host_key == bindparam("key")).order_by(watches.c.next_check_at)
# PostgreSQL looks a subquery's rows up in a hash table, but may walk through a list for each row.
_LEFT_OUT = select(func.unnest(bindparam("keys", type_=ARRAY(LargeBinary))))
_OF_OTHER_HOSTS = (
    select(watches.c.host_key, *_DUE_ORDER)
    .where(*_IS_DUE, watches.c.host_key.not_in(_LEFT_OUT))
    .order_by(*_DUE_ORDER)
    .limit(_ROWS_AT_ONCE)
)


@retrying_deadlocks
class Backlog(TableStore):
    """Lists watches as (id, host). A host's key is the hash of its name, in hex."""

    def oldest(
        self, by: datetime | None, limit: int | None = None, *, excluding: Collection[str] = ()
    ) -> list[tuple[int, str]]:
        """The most overdue first, less those on the hosts in `excluding`. With no time, all that ever are."""
        keys = [key_of(host) for host in excluding][:MAX_HOSTS_LEFT_OUT]
        query = _DUE.where(watches.c.host_key.not_in(keys)) if keys else _DUE
        return self._read(query.order_by(*_DUE_ORDER).limit(limit), by=by or NEVER - timedelta(days=1))

    def newest(self, by: datetime, limit: int) -> list[tuple[int, str]]:
        """The last `limit` to have fallen due, in the order that they did."""
        return self._read(_DUE.order_by(*(column.desc() for column in _DUE_ORDER)).limit(limit), by=by)[::-1]

    def of_host(self, key: str, by: datetime, limit: int) -> list[tuple[int, str]]:
        """The most overdue first."""
        return self._read(_OF_HOST.limit(limit), by=by, key=bytes.fromhex(key))

    def host_keys(self, by: datetime, limit: int, *, excluding: Collection[str] = ()) -> list[str]:
        """The keys of the hosts that have a watch due, the longest waiting first. For PostgreSQL only."""
        left_out = list(map(bytes.fromhex, excluding))
        found: dict[bytes, None] = {}
        query = _OF_OTHER_HOSTS
        with self._database.reading() as connection:
            while len(found) < limit:
                rows = connection.execute(query, {"by": by, "keys": [*left_out, *found]}).all()
                found |= dict.fromkeys(row.host_key for row in rows)
                if len(rows) < _ROWS_AT_ONCE:
                    break
                query = _OF_OTHER_HOSTS.where(tuple_(*_DUE_ORDER) > tuple(rows[-1][1:]))
        return [key.hex() for key in found][:limit]

    def _read(self, query: Select[int, str], **values: object) -> list[tuple[int, str]]:
        return [(watch_id, host) for watch_id, host in self._database.rows(query, **values)]
