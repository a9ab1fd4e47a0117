"""The one way in to watches, which the command line, the web app and the workers share."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import Self

from sitesift.blocking import iterate
from sitesift.engine.delivery import deliver
from sitesift.engine.dispatcher import Dispatcher, Report, dispatching
from sitesift.model.addresses import AddressPolicy
from sitesift.model.outcomes import CheckResult
from sitesift.model.times import Clock, now
from sitesift.model.urls import host_of
from sitesift.service.defaults import DefaultsManager
from sitesift.service.history import History
from sitesift.service.maintenance import Maintenance
from sitesift.service.watches import Reference, WatchManager
from sitesift.settings import Settings
from sitesift.store import Store

_SECONDS_BETWEEN_DELIVERIES = 5


class Service:
    """Calls block, unless they are async, and any thread may make them."""

    def __init__(
        self, store: Store, settings: Settings, clock: Clock = now, policy: AddressPolicy | None = None
    ) -> None:
        self.store = store
        self.settings = settings
        self.clock = clock
        self.policy = policy  # Limits the addresses that may be named. The owner has none.
        self.watches = WatchManager(store, settings, clock, policy)
        self.defaults = DefaultsManager(store, policy)
        self.history = History(store, settings)
        self.events = store.events
        self.outbox = store.outbox
        self.maintenance = Maintenance(store, clock)

    @classmethod
    def open(
        cls, database: str | Path | None = None, settings: Settings | None = None, clock: Clock = now
    ) -> Self:
        settings = settings or Settings.from_environment()
        return cls(Store(settings.db if database is None else database), settings, clock)

    def for_the_web(self) -> Self:
        """The same watches, for someone who may name private addresses only where a setting allows it."""
        return type(self)(
            self.store, self.settings, self.clock, AddressPolicy.of(self.settings.allow_private)
        )

    def to_check(
        self, references: Iterable[Reference] = (), *, everything: bool = False
    ) -> list[tuple[int, str]]:
        """(id, host) of the named watches, paused or not; or else of the due ones, or of all unpaused."""
        named = [watch for reference in references for watch in self.watches.find(reference)]
        if named:
            return list({watch.id: host_of(watch.url) for watch in named}.items())
        return self.store.watches.due(None if everything else self.clock())

    def check(self, due: list[tuple[int, str]], *, parallel: bool = False) -> Iterator[CheckResult]:
        """Check once, yielding results as they come, and try every pending notification.

        `parallel` may start processes, which import the main module again: only our own commands pass it.
        """
        return iterate(self._results(due, parallel))

    def dispatching(
        self, report: Report, *, parallel: bool = False
    ) -> AbstractAsyncContextManager[Dispatcher]:
        return dispatching(self.store, self.settings, self.clock, report, parallel=parallel)

    async def deliver(self, *, waiting_too: bool = False) -> int:
        return await deliver(self.store, self.settings, self.clock, waiting_too=waiting_too)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def _results(self, due: list[tuple[int, str]], parallel: bool) -> AsyncGenerator[CheckResult, None]:
        results: asyncio.Queue[CheckResult | None] = asyncio.Queue(100)
        checks = asyncio.create_task(self._check_and_deliver(due, results, parallel))
        try:
            while result := await results.get():
                yield result
            await checks
        finally:
            checks.cancel()

    async def _check_and_deliver(
        self, due: list[tuple[int, str]], results: asyncio.Queue[CheckResult | None], parallel: bool
    ) -> None:
        checked = asyncio.Event()
        courier = asyncio.create_task(self._deliver_until(checked))
        try:
            async with self.dispatching(results.put, parallel=parallel) as dispatcher:
                dispatcher.submit(due)
            checked.set()
            await courier
            await asyncio.to_thread(self.maintenance.apply_retention)
        except Exception:
            await results.put(None)
            raise
        finally:
            courier.cancel()
        await results.put(None)

    async def _deliver_until(self, checked: asyncio.Event) -> None:
        """In a long run, the first alert should not wait for the last check."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(checked.wait(), _SECONDS_BETWEEN_DELIVERIES)
            last_round = checked.is_set()
            await self.deliver(waiting_too=last_round)
            if last_round:
                return
