"""Open a database, which is a file or a server's URL, and hand out its transactions."""

import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from sqlalchemy import URL, Connection, Row, Select, make_url
from sqlalchemy.exc import ArgumentError

from sitesift.errors import StoreError
from sitesift.model.times import Clock
from sitesift.store.backends import BACKENDS, Purpose
from sitesift.store.errors import translate_errors
from sitesift.store.retries import retried

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

_SCHEME = re.compile(r"[a-z][a-z0-9+_]+://", re.IGNORECASE)
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
    "mssql": "mssql+mssqlpython",
    "mssql+mssqlpython": "mssql+mssqlpython",
    "mssql+pyodbc": "mssql+pyodbc",
}


class _ThreadState(threading.local):
    connection: Connection | None = None  # Of this thread's writing transaction.


class Database:
    """Hands out transactions. Within a writing one, a thread's further reads and writes join it."""

    def __init__(self, location: str | Path, clock: Clock, *, shown_as: str | None = None) -> None:
        url = database_url(location)
        self.location = shown_as or redacted_location(url)
        self.clock = clock  # Dates the names of its backups.
        self.file = file_of(url)
        self.dialect = url.get_backend_name()
        self.backend = BACKENDS[self.dialect]
        self._open = _ThreadState()
        with translate_errors(self.location, OSError, ValueError):
            self.engine = self.backend.engine(url)

    def reading(self, *, long: bool = False) -> AbstractContextManager[Connection]:
        """A read transaction, which sees one consistent snapshot. `long` is as for `writing`."""
        return self._transaction("reading", long=long)

    def rows(self, query: Select[*Columns], **values: object) -> Sequence[Row[*Columns]]:
        """Run one query in a read transaction of its own."""
        with self.reading() as connection:
            return connection.execute(query, values).all()

    def writing(self, lock: str | None = None, *, long: bool = False) -> AbstractContextManager[Connection]:
        """A write transaction. Those that name the same `lock` run one at a time, across processes.

        Only a `long` one may pause between statements without being taken for frozen.
        """
        return self._transaction("writing", lock, long=long)

    def retried(self, work: Callable[[], T]) -> T:
        """Run `work`, and again after a deadlock, unless it is only a part of a transaction."""
        return retried(work) if self._open.connection is None else work()

    @contextmanager
    def altering(self) -> Iterator[Connection]:
        """A transaction in which to change the schema."""
        try:
            with self._transaction("altering", lock="schema", long=True) as connection:
                yield connection
        finally:
            self.engine.dispose()  # On SQLite that connection has foreign keys turned off.

    def close(self) -> None:
        """Close all connections. On SQLite, the last one checkpoints and deletes the write-ahead log."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, purpose: Purpose, lock: str | None = None, *, long: bool) -> Iterator[Connection]:
        with translate_errors(self.location), ExitStack() as stack:
            if (connection := self._open.connection) is None:
                connection = stack.enter_context(self.engine.connect())
                self.backend.begin(connection, purpose)
                stack.enter_context(connection.begin())
                if purpose != "reading":
                    self._open.connection = connection
                    stack.callback(setattr, self._open, "connection", None)
            if long:
                self.backend.allow_pauses(connection)
            if lock:
                self.backend.lock(connection, lock)
            yield connection


class TableStore:
    """The base of the classes that each read and write one table."""

    def __init__(self, database: Database) -> None:
        self._database = database


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("sitesift", appauthor=False)


def database_url(location: str | Path) -> URL:
    """The URL for SQLAlchemy. No location means the file in the user's data folder."""
    if isinstance(location, Path):
        return _file_url(location)
    location = location.strip()
    if not _SCHEME.match(location):
        return _file_url(Path(location) if location else data_folder() / "sitesift.db")
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    # An unescaped @ in a password would make the rest of it the host, which messages show.
    if url is None or "@" in (url.host or ""):
        raise StoreError(
            "the database URL is malformed: write postgresql://USER:PASSWORD@HOST/NAME, %-encoded"
        )
    scheme = url.drivername.lower()
    if scheme == "sqlite" and url.database:
        return _file_url(Path(url.database))
    if scheme not in _DRIVERS:
        raise StoreError(f"{scheme}:// is not supported: give a file, or a postgresql:// or mssql:// URL")
    return url.set(drivername=_DRIVERS[scheme])


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def redacted_location(url: URL) -> str:
    """The file or URL without its password, and without its query, which can hold one too."""
    bare = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database)
    return str(file_of(url) or bare)


def _file_url(path: Path) -> URL:
    try:
        return URL.create("sqlite", database=str(path.expanduser().absolute()))
    except RuntimeError:
        raise StoreError(
            f"{path} starts with the home folder of an unknown user: give the full path"
        ) from None
