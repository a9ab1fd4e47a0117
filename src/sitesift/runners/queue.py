"""Procrastinate, set up for our database. Its jobs only say whose turn it is, so none is worth keeping."""

import hashlib
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any, LiteralString

import psycopg
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.schema import SchemaManager
from psycopg_pool import AsyncConnectionPool

from sitesift.errors import StoreError
from sitesift.store import Store
from sitesift.store.backends import driver_of
from sitesift.store.failures import explained

SECONDS_TO_GIVE_UP = 15  # On a worker that has not been heard from.
# Apart from our tables, and from those of any other program that uses Procrastinate in this database.
_SCHEMA = "sitesift_queue"
_LEAD = zlib.crc32(b"sitesift lead")
_SECONDS_TO_REACH = 10
_MAX_CONNECTIONS = 3
_OLDEST_POSTGRES = 14  # The first with idle_session_timeout.


def install(store: Store) -> None:
    """Make the queue's tables, or make them anew if they are another Procrastinate's. Callers take turns."""
    script = SchemaManager.get_schema()
    edition = hashlib.sha256(script.encode()).hexdigest()
    with explaining(store), store.database.writing(lock="queue") as connection:
        driver = driver_of(connection)
        if driver.info.server_version < _OLDEST_POSTGRES * 10_000:
            raise StoreError(f"workers need PostgreSQL {_OLDEST_POSTGRES} or later: upgrade {store.location}")
        found = driver.execute("SELECT obj_description(to_regnamespace(%s), 'pg_namespace')", [_SCHEMA])
        if found.fetchone() != (edition,):
            driver.execute(
                f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE; CREATE SCHEMA {_SCHEMA};"
                f"COMMENT ON SCHEMA {_SCHEMA} IS '{edition}'; SET LOCAL search_path = {_SCHEMA}; {script}"
            )


class Queue:
    """One worker's connections to the queue. After any failure, open another."""

    def __init__(
        self, app: App, connector: "_Connector", lifeline: psycopg.AsyncConnection[tuple[Any, ...]]
    ) -> None:
        self.app = app
        self.leading = False  # True for one worker, until it ends or stops asking.
        self._connector = connector
        self._lifeline = lifeline

    async def try_to_take_the_lead(self) -> bool:
        """True when it is newly gained. Raises if this worker's jobs may be another's by now."""
        if self._connector.failure:
            raise self._connector.failure
        answer = await self._lifeline.execute("SELECT pg_try_advisory_lock(%s)", [_LEAD])
        led, self.leading = self.leading, await answer.fetchone() == (True,)
        return self.leading and not led

    async def step_down(self) -> None:
        self.leading = False
        await self._lifeline.close()


@asynccontextmanager
async def open_queue(store: Store) -> AsyncIterator[Queue]:
    engine = store.database.engine
    address = {
        "tcp_user_timeout": _SECONDS_TO_REACH * 1000,
        **engine.dialect.create_connect_args(engine.url)[1],
    }
    address.pop("context", None)  # SQLAlchemy's own ways with types.
    connector = _Connector(pool_factory=lambda **_: _pool(address))
    with explaining(store):
        async with await psycopg.AsyncConnection.connect(**address, autocommit=True) as lifeline:
            await lifeline.execute(f"SET idle_session_timeout = '{SECONDS_TO_GIVE_UP}s'")
            async with App(connector=connector).open_async() as app:
                yield Queue(app, connector, lifeline)


class _Connector(PsycopgConnector):
    """Procrastinate carries on when it fails to mark a job as done, and that job then keeps its lock."""

    failure: ConnectorException | None = None

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        try:
            await super().execute_query_async(query, **arguments)
        except ConnectorException as error:
            self.failure = error


def _pool(address: dict[str, Any]) -> AsyncConnectionPool:
    """Procrastinate's own tests a connection before every query. Here a failure opens a new queue anyway."""
    return AsyncConnectionPool(
        kwargs=address,
        configure=_configure,
        min_size=1,
        max_size=_MAX_CONNECTIONS,
        timeout=_SECONDS_TO_REACH,
        open=False,
    )


async def _configure(connection: psycopg.AsyncConnection[Any]) -> None:
    await connection.set_autocommit(True)
    await connection.execute(f"SET search_path = {_SCHEMA}; SET synchronous_commit = off")


@contextmanager
def explaining(store: Store) -> Iterator[None]:
    """Turn the queue's failures into StoreErrors. Procrastinate's own say nothing but for their cause."""
    with explained(store.location, psycopg.Error, ConnectorException):
        try:
            yield
        except ConnectorException as error:
            raise error.__cause__ or error from None
