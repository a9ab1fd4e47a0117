"""Connections and transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from sitesift.store.backends import BACKENDS
from sitesift.store.failures import explained
from sitesift.store.locations import database_url, file_of, shown


class _Open(threading.local):
    connection: Connection | None = None  # Of this thread's writing transaction.


class Database:
    """Hands out transactions. Within a writing one, a thread's further reads and writes join it."""

    def __init__(self, location: str | Path) -> None:
        url = database_url(location)
        self.location = shown(url)
        self.file = file_of(url)
        self.dialect = url.get_backend_name()
        self.backend = BACKENDS[self.dialect]
        self._open = _Open()
        with explained(self.location, OSError, ValueError):
            self.engine = self.backend.engine(url)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(writing=False)

    @contextmanager
    def writing(self, lock: str | None = None) -> Iterator[Connection]:
        """Writers that name the same `lock` take turns, in whichever process they are."""
        outer = self._open.connection
        with self._transaction(writing=True) as connection:
            if lock:
                self.backend.lock(connection, lock)
            self._open.connection = connection
            try:
                yield connection
            finally:
                self._open.connection = outer

    def close(self) -> None:
        """The last connection to a SQLite file moves its write-ahead log into it, and deletes the log."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with explained(self.location):
            if self._open.connection is not None:
                yield self._open.connection
                return
            with self.engine.connect() as connection:
                self.backend.begin(connection, writing=writing)
                with connection.begin():
                    yield connection
