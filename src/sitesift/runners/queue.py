"""Procrastinate, set up for our database. A job only names a host, so losing one loses no work."""

import asyncio
import hashlib
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime
from typing import Any, LiteralString

import psycopg
from procrastinate import App, PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager
from procrastinate.schema import SchemaManager
from psycopg_pool import AsyncConnectionPool

from sitesift.errors import StoreError
from sitesift.store import Store
from sitesift.store.backends import APPLICATION_NAME, FROZEN_SECONDS, driver_of
from sitesift.store.errors import translate_errors

STALLED_SECONDS = 15  # A worker that is silent for this long is taken for dead.
# Apart from our tables, and from those of any other program that uses Procrastinate in this database.
_SCHEMA = "sitesift_queue"
_LEADER_LOCK = zlib.crc32(b"sitesift lead")
_CONNECT_SECONDS = 10
_MAX_CONNECTIONS = 3
_MIN_POSTGRES_VERSION = 14  # The first with idle_session_timeout.
TASK = "check_host"
MAX_WAITING = 2000
# Counted from the statement's start, or a process's sessions that queue for one lock would each get the time.
_END_FROZEN_SESSIONS = """
    SELECT pg_terminate_backend(silent.pid) FROM pg_stat_activity silent
    WHERE application_name = %s AND datname = current_database() AND usename = current_user
        AND xact_start IS NOT NULL AND wait_event_type = 'Client'
        AND query_start < now() - make_interval(secs => %s) AND state_change < now() - interval '1 second'
        AND EXISTS (
            SELECT FROM pg_stat_activity waiting
            WHERE waiting.wait_event_type = 'Lock' AND silent.pid = ANY (pg_blocking_pids(waiting.pid))
        )
"""


def install(store: Store) -> None:
    """Create the queue's tables, or recreate them if another version of Procrastinate made them."""
    script = SchemaManager.get_schema()
    digest = hashlib.sha256(script.encode()).hexdigest()
    with translate_queue_errors(store), store.database.writing(lock="queue") as connection:
        driver = driver_of(connection)
        if driver.info.server_version < _MIN_POSTGRES_VERSION * 10_000:
            raise StoreError(
                f"workers need PostgreSQL {_MIN_POSTGRES_VERSION} or later: upgrade {store.location}"
            )
        found = driver.execute("SELECT obj_description(to_regnamespace(%s), 'pg_namespace')", [_SCHEMA])
        if found.fetchone() != (digest,):
            driver.execute(
                f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE; CREATE SCHEMA {_SCHEMA};"
                f"COMMENT ON SCHEMA {_SCHEMA} IS '{digest}'; SET LOCAL search_path = {_SCHEMA}; {script}"
            )


class Queue:
    """One worker's connections to the queue. After any failure, open another."""

    def __init__(
        self, app: App, connector: "_Connector", lock_connection: psycopg.AsyncConnection[tuple[Any, ...]]
    ) -> None:
        self.app = app
        self.leading = False  # True for one worker at a time, until it exits or stalls.
        self._connector = connector
        self._lock_connection = lock_connection

    async def try_to_lead(self) -> bool:
        """True if this worker has just become the leader. Raises if it may have lost its jobs to another."""
        if self._connector.failure:
            raise self._connector.failure
        cursor = await self._lock_connection.execute("SELECT pg_try_advisory_lock(%s)", [_LEADER_LOCK])
        led, self.leading = self.leading, await cursor.fetchone() == (True,)
        return self.leading and not led

    async def end_frozen_sessions(self) -> int:
        """End the sessions of frozen processes that keep others waiting, and return their number.

        PostgreSQL itself ends one that froze between statements, but not in the middle of sending or reading.
        """
        cursor = await self._lock_connection.execute(_END_FROZEN_SESSIONS, [APPLICATION_NAME, FROZEN_SECONDS])
        return cursor.rowcount

    async def step_down(self) -> None:
        self.leading = False
        await self._lock_connection.close()


@asynccontextmanager
async def open_queue(store: Store) -> AsyncIterator[Queue]:
    engine = store.database.engine
    address = {
        "tcp_user_timeout": _CONNECT_SECONDS * 1000,
        **engine.dialect.create_connect_args(engine.url)[1],
    }
    address.pop("context", None)  # SQLAlchemy's type adapters.
    connector = _Connector(pool_factory=lambda **_: _pool(address))
    with translate_queue_errors(store):
        async with await psycopg.AsyncConnection.connect(**address, autocommit=True) as lock_connection:
            await lock_connection.execute(f"SET idle_session_timeout = '{STALLED_SECONDS}s'")
            async with App(connector=connector).open_async() as app:
                yield Queue(app, connector, lock_connection)


class _Connector(PsycopgConnector):
    """Records failed queries. Procrastinate ignores a failure to mark a job done, which stays locked."""

    failure: ConnectorException | None = None

    async def execute_query_async(self, query: LiteralString, **arguments: Any) -> None:
        try:
            await super().execute_query_async(query, **arguments)
        except ConnectorException as error:
            self.failure = error


def _pool(address: dict[str, Any]) -> AsyncConnectionPool:
    """A pool without Procrastinate's test before every query: after a failure we reconnect anyway."""
    return AsyncConnectionPool(
        kwargs=address,
        configure=_configure,
        min_size=1,
        max_size=_MAX_CONNECTIONS,
        timeout=_CONNECT_SECONDS,
        open=False,
    )


async def _configure(connection: psycopg.AsyncConnection[Any]) -> None:
    await connection.set_autocommit(True)
    await connection.execute(f"SET search_path = {_SCHEMA}; SET synchronous_commit = off")


@contextmanager
def translate_queue_errors(store: Store) -> Iterator[None]:
    """Turn the queue's failures into StoreErrors. Procrastinate keeps the reason in `__cause__`."""
    with translate_errors(store.location, psycopg.Error, ConnectorException):
        try:
            yield
        except ConnectorException as error:
            raise error.__cause__ or error from None


async def schedule(store: Store, jobs: JobManager, moment: datetime) -> int:
    """Queue a job for each due host that has none, and return their number. A job holds its host's lock."""
    # Dropped, not retried: what a lost worker left undone is still due, and so is queued again below.
    for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
        await jobs.finish_job(job, Status.ABORTED, delete_job=True)
    present = list(await jobs.list_jobs_async(task=TASK))
    room = MAX_WAITING - sum(job.status == Status.TODO.value for job in present)
    busy = [job.lock for job in present if job.lock]
    keys = await asyncio.to_thread(store.backlog.host_keys, moment, room, excluding=busy)
    if keys:
        await jobs.batch_defer_jobs_async(list(map(_job, keys)))
    return len(keys)


def _job(key: str) -> Job:
    return Job(queue="default", task_name=TASK, lock=key, queueing_lock=None, task_kwargs={"key": key})
