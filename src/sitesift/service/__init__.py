"""The one way in to watches, which the command line, the web app, Python callers and the workers share.

Front ends import from this package, and of its modules only `gatherings`. They never see the store.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sitesift.blocking import iterate
from sitesift.check.fields import field_names, follows_records
from sitesift.model.addresses import AddressPolicy
from sitesift.model.outcomes import CheckResult
from sitesift.model.pages import SuppliedPage
from sitesift.model.times import Clock, now
from sitesift.model.urls import host_of
from sitesift.model.watches import Watch
from sitesift.service.access import SESSION_LIFE, AccessTokens, Sessions, TokenScope
from sitesift.service.check_runs import CheckRunner, Results, results_in_time
from sitesift.service.defaults import DefaultsManager
from sitesift.service.edits import BulkEdit
from sitesift.service.events import Events, SeriesPoint, amount_of
from sitesift.service.fingerprints import Fingerprints
from sitesift.service.health import diagnose
from sitesift.service.history import History
from sitesift.service.identities import Identities
from sitesift.service.maintenance import Maintenance, Retention
from sitesift.service.mutes import Mute
from sitesift.service.notifications import Notifications, Target
from sitesift.service.pages import MAX_GIVEN_PAGES, FetchFile, PageFetcher, required
from sitesift.service.placeholders import Placeholders
from sitesift.service.redaction import changed_options, describe_options
from sitesift.service.reviews import Reviews
from sitesift.service.row_tables import RowTable, WatchRow
from sitesift.service.rows import Rows, has_list
from sitesift.service.serializers import (
    describe_event,
    describe_message,
    describe_version,
    describe_watch,
)
from sitesift.service.targets import TargetManager, TargetOwner
from sitesift.service.timelines import Fold
from sitesift.service.trust import check_may_supply, restore_url
from sitesift.service.validation import MAX_NAME_LENGTH, check_field_names, check_supplied, tidied
from sitesift.service.watches import Reference, WatchManager
from sitesift.service.wrappers import SavedWrappers
from sitesift.settings import Settings
from sitesift.store import Store
from sitesift.store.blobs import BlobStore
from sitesift.store.restoring import restore
from sitesift.store.watches import State, StateFilter

if TYPE_CHECKING:
    from sitesift.engine.dispatcher import Dispatcher, Report

__all__ = [
    "MAX_GIVEN_PAGES",
    "MAX_NAME_LENGTH",
    "SESSION_LIFE",
    "BlobStore",
    "BulkEdit",
    "FetchFile",
    "Fold",
    "Maintenance",
    "Mute",
    "Reference",
    "Retention",
    "RowTable",
    "SavedWrappers",
    "SeriesPoint",
    "Service",
    "Sessions",
    "State",
    "StateFilter",
    "Target",
    "TargetOwner",
    "TokenScope",
    "WatchRow",
    "amount_of",
    "changed_options",
    "check_field_names",
    "describe_event",
    "describe_message",
    "describe_options",
    "describe_version",
    "describe_watch",
    "diagnose",
    "field_names",
    "follows_records",
    "has_list",
    "required",
    "restore",
    "restore_url",
    "tidied",
]


class Service:
    """Calls block, unless they are async, and any thread may make them."""

    def __init__(
        self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None = None
    ) -> None:
        self._store = store
        self.settings = settings
        self.clock = clock
        self.policy = policy  # Limits the addresses that the caller may use. None for the owner.
        self.watches = WatchManager(store, settings, clock, policy)
        self.defaults = DefaultsManager(store, settings, clock, policy)
        self.history = History(store, settings)
        self.events = Events(store, self.history)
        self.reviews = Reviews(store, settings, clock)
        self.rows = Rows(store)
        self.notifications = Notifications(store, settings, clock, policy)
        self.targets = TargetManager(store, self.watches, self.defaults, self.notifications)
        self.fingerprints = Fingerprints(store)
        self.pages = PageFetcher(settings, clock, self.watches)
        self.wrappers = SavedWrappers(store)
        self.tokens = AccessTokens(store, clock)
        self.maintenance = Maintenance(store, clock)
        self.transaction = store.transaction
        self._runner = CheckRunner(self.notifications, self.maintenance)

    @classmethod
    def open(
        cls, database: str | Path | None = None, settings: Settings | None = None, clock: Clock = now
    ) -> Self:
        settings = settings or Settings.from_environment()
        if settings.stock_words:  # A faulty file must stop the command, and not fail each check.
            from sitesift.extract.products.stock import own_stock_phrases

            own_stock_phrases()
        return cls(Store(settings.db if database is None else database, clock), settings, clock)

    def for_the_web(self) -> Self:
        """A service on the same database for web users, under the address policy and the `trust` rules."""
        policy = AddressPolicy.of(self.settings.allow_private)
        self.fingerprints.load_key()  # Now, since a request that only reads must not make it.
        return type(self)(self._store, self.settings, self.clock, policy)

    def open_sessions(self) -> Sessions | None:
        """The logins of the web app, or None if no password is set."""
        return Sessions(self._store, self.clock, self.settings.password) if self.settings.password else None

    def open_blobs(self, kind: str, max_count: int) -> BlobStore:
        """Where the web app keeps its work of one kind, such as "draft", across a restart."""
        return BlobStore(self._store.database, kind, max_count)

    def open_identities(self, watches: Iterable[Watch] = ()) -> Identities:
        return Identities(self._store, watches)

    def open_placeholders(self) -> Placeholders:
        """Whoever uploads a file must not get at the server's environment."""
        return Placeholders(self._store, {} if self.policy else os.environ)

    def to_check(
        self, references: Iterable[Reference] = (), *, everything: bool = False
    ) -> list[tuple[int, str]]:
        """The watches to check as (id, host): those named, even if paused, or else the due ones or all."""
        named = [watch for reference in references for watch in self.watches.find(reference)]
        if named:
            return list({watch.id: host_of(watch.url) for watch in named}.items())
        return self._store.backlog.oldest(None if everything else self.clock())

    def check(
        self, due: list[tuple[int, str]], *, parallel: bool = False, details: bool = True
    ) -> Iterator[CheckResult]:
        """Check once, yielding results as they come, and try every pending notification.

        `parallel` may start processes, which import the main module again: only our own commands pass it.
        Without `details`, it is quicker, and results lack the kinds of change that cannot alert.
        """
        return iterate(self.checking(due, parallel=parallel, details=details))

    def checking(
        self, due: list[tuple[int, str]], *, parallel: bool = False, details: bool = True
    ) -> Results:
        """As `check`, in the caller's event loop."""

        async def run(report: "Report") -> None:
            if due:
                async with self.dispatching(report, parallel=parallel, details=details) as dispatcher:
                    dispatcher.submit(due)

        return self._runner.results(run, waiting_too=True)

    def checking_page(self, watch: Watch, supplied: SuppliedPage) -> Results:
        """Check a page that the caller fetched. A page or a watch that will not do raises at once."""
        check_supplied(supplied, watch.options)
        check_may_supply(watch, self.policy)

        async def run(report: "Report") -> None:
            async with self.dispatching(report, details=True) as dispatcher:
                dispatcher.submit_page(watch, supplied)

        # A crawler calls this for each of its pages, and a target that is down must not be tried as often.
        return self._runner.results(run, waiting_too=False)

    def check_now(self, watches: Sequence[Watch]) -> list[CheckResult]:
        """The results that come while someone can be asked to wait. Slower checks go on in the background."""
        return results_in_time(self.checking(self.to_check(watches))) if watches else []

    def check_page_now(self, watch: Watch, supplied: SuppliedPage) -> list[CheckResult]:
        """As `check_now`, for a page that the caller fetched."""
        return results_in_time(self.checking_page(watch, supplied))

    def dispatching(
        self, report: "Report", *, parallel: bool = False, details: bool = False
    ) -> AbstractAsyncContextManager["Dispatcher"]:
        from sitesift.engine.dispatcher import dispatching  # Slow to import, and often nothing is due.

        return dispatching(
            self._store,
            self.settings,
            self.clock,
            self.reviews.breaker,
            report,
            parallel=parallel,
            details=details,
        )

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
