"""The few things that SQLite, PostgreSQL and SQL Server each do in their own way."""

import sqlite3
import time
import zlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, func, select, text

from sitesift.errors import StoreError
from sitesift.store.errors import DeadlockError

BUSY_SECONDS = 30
CONNECT_SECONDS = 10
MIN_SQLITE_VERSION = (3, 34)
# A client that is silent for this long inside a transaction is taken for frozen, and loses its locks.
FROZEN_SECONDS = 15
APPLICATION_NAME = "sitesift"  # How PostgreSQL lists the sessions that this applies to.
# Detect a dead peer within a minute. By default, its locks would last two hours.
_KEEPALIVES = {"idle": "30", "interval": "10", "count": "3"}
_APPLOCK_DEADLOCK = -3

Purpose = Literal["reading", "writing", "altering"]


class Backend(ABC):
    reading_isolation: str  # A reader sees one moment. A writer sees what those it waited for have written.

    @abstractmethod
    def engine(self, url: URL) -> Engine: ...

    def prepare(self, engine: Engine) -> None:  # noqa: B027
        """Apply lasting settings, once the database is known to be sitesift's."""

    def begin(self, connection: Connection, purpose: Purpose) -> None:
        level = self.reading_isolation if purpose == "reading" else "READ COMMITTED"
        connection.execution_options(isolation_level=level)

    def allow_pauses(self, connection: Connection) -> None:  # noqa: B027
        """Exempt this transaction from FROZEN_SECONDS."""

    def freeze(self, connection: Connection, tables: list[Table]) -> None:  # noqa: B027
        """Keep every other writer out of the tables until this transaction ends."""

    def lock(self, connection: Connection, name: str) -> None:  # noqa: B027
        """Take a named lock, which is held until this transaction ends."""

    @abstractmethod
    def last_id(self, connection: Connection, table: str) -> int:
        """The highest id that was ever given out."""

    @abstractmethod
    def set_last_id(self, connection: Connection, table: str, last: int) -> None: ...


class Sqlite(Backend):
    """A writer holds the whole file, so no other lock is needed."""

    def engine(self, url: URL) -> Engine:
        if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
            raise StoreError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and sitesift needs "
                f"{'.'.join(map(str, MIN_SQLITE_VERSION))} or later: use a Python that has a newer one"
            )
        path = Path(url.database or "")
        if not path.exists():  # It will hold secrets. SQLite gives its side files the same mode.
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
        arguments = {"timeout": BUSY_SECONDS, "isolation_level": None}
        engine = create_engine(url, connect_args=arguments, max_overflow=-1, hide_parameters=True)
        event.listen(engine, "connect", self._configure)
        return engine

    @staticmethod
    def _configure(connection: sqlite3.Connection, _: object) -> None:
        if connection.execute("PRAGMA page_count").fetchone() == (0,):
            connection.execute("PRAGMA auto_vacuum = FULL")  # The file shrinks when history is dropped.
        connection.execute("PRAGMA foreign_keys = ON")
        # Else the log stays as large as it ever was.
        connection.execute("PRAGMA journal_size_limit = 8000000")

    def prepare(self, engine: Engine) -> None:
        # Two processes that switch to WAL at once are told "busy" without the usual wait.
        deadline = time.monotonic() + BUSY_SECONDS
        with engine.connect() as connection:
            while True:
                try:
                    driver_of(connection).execute("PRAGMA journal_mode = WAL").fetchall()
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)
                else:
                    return

    def begin(self, connection: Connection, purpose: Purpose) -> None:
        if purpose == "altering":  # A table is altered by dropping it, which would cascade.
            driver_of(connection).execute("PRAGMA foreign_keys = OFF")
        # A reader that turns writer fails at once if another wrote meanwhile; IMMEDIATE waits its turn.
        driver_of(connection).execute("BEGIN" if purpose == "reading" else "BEGIN IMMEDIATE")

    def last_id(self, connection: Connection, table: str) -> int:
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
        return connection.scalar(query, {"name": table}) or 0

    def set_last_id(self, connection: Connection, table: str, last: int) -> None:
        values = {"name": table, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)


class Postgres(Backend):
    reading_isolation = "REPEATABLE READ"

    def engine(self, url: URL) -> Engine:
        defaults = {
            "connect_timeout": str(CONNECT_SECONDS),
            "client_encoding": "utf8",
            "application_name": APPLICATION_NAME,
        }
        defaults |= {f"keepalives_{name}": value for name, value in _KEEPALIVES.items()}
        engine = _server_engine(url.set(query=defaults | dict(url.query)), extra="postgres")
        event.listen(engine, "connect", self._configure)
        return engine

    @staticmethod
    def _configure(connection: Any, _: object) -> None:
        settings = {f"tcp_keepalives_{name}": value for name, value in _KEEPALIVES.items()}
        settings["idle_in_transaction_session_timeout"] = f"{FROZEN_SECONDS}s"
        connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in settings.items()))
        connection.commit()

    def allow_pauses(self, connection: Connection) -> None:
        connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        connection.execute(text(f"SET LOCAL application_name = '{APPLICATION_NAME} (long task)'"))

    def freeze(self, connection: Connection, tables: list[Table]) -> None:
        names = ", ".join(table.name for table in tables)
        connection.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))

    def lock(self, connection: Connection, name: str) -> None:
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(f"sitesift {name}".encode()))))

    def last_id(self, connection: Connection, table: str) -> int:
        query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
        return connection.scalar(query, {"name": table}) or 0

    def set_last_id(self, connection: Connection, table: str, last: int) -> None:
        query = text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)")
        connection.execute(query, {"name": table, "last": last})


class SqlServer(Backend):
    # SNAPSHOT would not make writers wait, but a database has it only if its owner turned it on.
    reading_isolation = "SERIALIZABLE"

    def engine(self, url: URL) -> Engine:
        return _server_engine(url, extra="mssql")

    def freeze(self, connection: Connection, tables: list[Table]) -> None:
        for table in tables:
            connection.execute(text(f"SELECT COUNT(*) FROM {table.name} WITH (TABLOCKX, HOLDLOCK)"))

    def lock(self, connection: Connection, name: str) -> None:
        # The lock needs an open transaction, and the driver opens one only when a table is read.
        connection.scalar(text("SELECT TOP 1 1 FROM sys.objects"))
        # A driver reads only a batch's first result, so no count of rows may come before the status.
        statement = text(
            "SET NOCOUNT ON; DECLARE @status int; "
            "EXEC @status = sp_getapplock @Resource = :name, @LockMode = 'Exclusive', @LockTimeout = -1; "
            "SELECT @status"
        )
        status = connection.execute(statement, {"name": f"sitesift {name}"}).scalar_one()
        if status == _APPLOCK_DEADLOCK:
            raise DeadlockError("SQL Server")
        if status < 0:
            raise StoreError(f"SQL Server refused a lock (sp_getapplock gave {status}): try again")

    def last_id(self, connection: Connection, table: str) -> int:
        query = text(
            "SELECT CAST(last_value AS bigint) FROM sys.identity_columns WHERE object_id = OBJECT_ID(:name)"
        )
        return connection.scalar(query, {"name": table}) or 0

    def set_last_id(self, connection: Connection, table: str, last: int) -> None:
        # A table that never held a row starts at the seed itself, and any other at one more.
        connection.execute(text(f"DBCC CHECKIDENT ('{table}', RESEED, {last + 1:d}) WITH NO_INFOMSGS"))


BACKENDS: dict[str, Backend] = {"sqlite": Sqlite(), "postgresql": Postgres(), "mssql": SqlServer()}


def driver_of(connection: Connection) -> Any:
    return connection.connection.driver_connection


def _server_engine(url: URL, extra: str) -> Engine:
    try:
        # The ping finds a connection that a restart of the server has cut, and replaces it.
        # Those beyond the pool's size are closed after each use, which costs more than most queries.
        return create_engine(url, pool_pre_ping=True, pool_size=10, max_overflow=5, hide_parameters=True)
    except ImportError:
        raise StoreError(f"this database needs its driver: pip install 'sitesift[{extra}]'") from None
