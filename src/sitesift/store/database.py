"""Connections and transactions."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from sitesift.store.backends import BACKENDS, Purpose
from sitesift.store.errors import translate_errors
from sitesift.store.locations import database_url, file_of, redacted_location


class _ThreadState(threading.local):
    connection: Connection | None = None  # Of this thread's writing transaction.


class Database:
    """Hands out transactions. Within a writing one, a thread's further reads and writes join it."""

    def __init__(self, location: str | Path, *, shown_as: str | None = None) -> None:
        url = database_url(location)
        self.location = shown_as or redacted_location(url)
        self.file = file_of(url)
        self.dialect = url.get_backend_name()
        self.backend = BACKENDS[self.dialect]
        self._open = _ThreadState()
        with translate_errors(self.location, OSError, ValueError):
            self.engine = self.backend.engine(url)

    def reading(self) -> AbstractContextManager[Connection]:
        """A read transaction, which sees one consistent snapshot."""
        return self._transaction("reading")

    def writing(self, lock: str | None = None) -> AbstractContextManager[Connection]:
        """A write transaction. Those that name the same `lock` run one at a time, across processes."""
        return self._transaction("writing", lock)

    @contextmanager
    def altering(self) -> Iterator[Connection]:
        """A transaction in which to change the schema."""
        try:
            with self._transaction("altering", lock="schema") as connection:
                yield connection
        finally:
            self.engine.dispose()  # That connection is not fit for other work.

    def close(self) -> None:
        """Close all connections. On SQLite, the last one checkpoints and deletes the write-ahead log."""
        self.engine.dispose()

    @contextmanager
    def _transaction(self, purpose: Purpose, lock: str | None = None) -> Iterator[Connection]:
        with translate_errors(self.location), ExitStack() as stack:
            if (connection := self._open.connection) is None:
                connection = stack.enter_context(self.engine.connect())
                self.backend.begin(connection, purpose)
                stack.enter_context(connection.begin())
                if purpose != "reading":
                    self._open.connection = connection
                    stack.callback(setattr, self._open, "connection", None)
            if lock:
                self.backend.lock(connection, lock)
            yield connection
