"""The database layer: watches, versions, events, rows and the outbox, in SQLite, PostgreSQL or SQL Server."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from sitesift.model.outcomes import Outcome
from sitesift.model.times import Clock
from sitesift.store.backlog import Backlog
from sitesift.store.bootstrap import bootstrap
from sitesift.store.chains import Chains
from sitesift.store.commits import commit
from sitesift.store.database import Database
from sitesift.store.events import EventStore
from sitesift.store.key_values import DefaultsStore, KeyValueStore
from sitesift.store.outbox import Outbox
from sitesift.store.pages import PageStore
from sitesift.store.reviews import ReviewStore
from sitesift.store.rows import RowStore
from sitesift.store.versions import VersionStore
from sitesift.store.watches import WatchStore

T = TypeVar("T")


class Store:
    """One database, created or upgraded as it is opened. Calls block, and any thread may make them."""

    def __init__(self, location: str | Path, clock: Clock) -> None:
        self.database = Database(location, clock)
        bootstrap(self.database)
        self.location = self.database.location  # Safe to show.
        self._chains = Chains()
        self.watches = WatchStore(self.database, self._chains)
        self.backlog = Backlog(self.database)
        self.pages = PageStore(self.database)
        self.versions = VersionStore(self.database, self._chains)
        self.events = EventStore(self.database)
        self.rows = RowStore(self.database)
        self.outbox = Outbox(self.database)
        self.key_values = KeyValueStore(self.database)
        self.defaults = DefaultsStore(self.key_values)
        self.reviews = ReviewStore(self.database, self.key_values)

    def commit(self, outcomes: Sequence[Outcome]) -> list[bool]:
        """Write checks in one transaction. False for one whose watch is gone, or was written meanwhile."""

        def write() -> list[bool]:
            with self.database.writing() as connection:
                return commit(connection, self._chains, outcomes)

        return self.database.retried(write)

    def atomically(self, work: Callable[[], T]) -> T:
        """Run a few quick calls as one transaction, and all of them again after a deadlock."""

        def write() -> T:
            with self.database.writing():
                return work()

        return self.database.retried(write)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The calls that this thread makes inside it commit together, or not at all. It may take long."""
        with self.database.writing(long=True):
            yield

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
