"""Run many checks at once, a lane for each host, so that a slow host holds up no other."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import cache

from sitesift.check.options import AllDefaults, effective_options
from sitesift.engine.checker import Checker
from sitesift.engine.commits import Committer
from sitesift.engine.detector_pool import DetectorPool
from sitesift.engine.executor import BatchingExecutor
from sitesift.engine.holds import SharedHolds
from sitesift.engine.reviews import Reviewer
from sitesift.engine.session import SuppliedSession
from sitesift.fetch.fetcher import Fetcher
from sitesift.llm.circuit_breaker import CircuitBreaker
from sitesift.model.outcomes import CheckResult
from sitesift.model.pages import SuppliedPage
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.settings import Settings
from sitesift.store import Store

# These bound memory: each check that has begun may hold a page or two.
_MAX_LANES = 128
_MAX_BEGUN = 400
_LOADED_AT_ONCE = 50

Report = Callable[[CheckResult], Awaitable[None]]


@asynccontextmanager
async def dispatching(
    store: Store,
    settings: Settings,
    clock: Clock,
    breaker: CircuitBreaker,
    report: Report,
    *,
    parallel: bool,
    details: bool,
) -> AsyncIterator["Dispatcher"]:
    """Leaving the block waits for every check that was submitted."""
    executor = BatchingExecutor()
    detectors = DetectorPool(executor, parallel=parallel)
    holds = SharedHolds(store.key_values, clock)
    try:
        async with Fetcher(settings, clock, holds) as fetcher, asyncio.TaskGroup() as tasks:
            committer = Committer(store, settings, executor)
            reviewer = Reviewer(store, settings, clock, breaker)
            checker = Checker(store, settings, clock, fetcher, detectors, committer, reviewer, details)
            yield Dispatcher(checker, holds, tasks, report)
    except ExceptionGroup as errors:  # One failure, such as a full disk, fails every check in flight alike.
        raise errors.exceptions[0] from None
    finally:
        detectors.close()
        executor.close()


class Dispatcher:
    """Queues watches by host, and starts their checks as each host has room."""

    def __init__(
        self, checker: Checker, holds: SharedHolds, tasks: asyncio.TaskGroup, report: Report
    ) -> None:
        self._store, self._settings, self._detectors = checker.store, checker.settings, checker.detectors
        self._checker, self._holds, self._tasks, self._report = checker, holds, tasks, report
        self._queues: dict[str, deque[int]] = {}  # By host.
        self._hosts_waiting: deque[str] = deque()
        self._lanes = 0
        self._stopping = False
        self._begun = asyncio.Semaphore(_MAX_BEGUN)
        self.unfinished: set[int] = set()
        self.on_finished: Callable[[int], None] = lambda watch_id: None  # As a check leaves `unfinished`.

    def submit(self, due: Iterable[tuple[int, str]]) -> None:
        """Take watches as (id, host). One that is queued or being checked is not taken twice."""
        self._holds.expire()  # Another worker may have had these hosts until a moment ago.
        for watch_id, host in due:
            if watch_id not in self.unfinished:
                self.unfinished.add(watch_id)
                if host not in self._queues:
                    self._queues[host] = deque()
                    self._hosts_waiting.append(host)
                self._queues[host].append(watch_id)
        self._detectors.expect(len(self.unfinished))
        for _ in range(min(len(self._hosts_waiting), _MAX_LANES - self._lanes)):
            self._lanes += 1
            self._tasks.create_task(self._run_lane())

    def submit_page(self, watch: Watch, supplied: SuppliedPage) -> None:
        """Check a page that the caller fetched. It needs no lane, since no request is made."""

        async def check() -> None:
            defaults = await asyncio.to_thread(self._store.defaults.all)
            effective = effective_options(watch, defaults, self._settings)
            session = SuppliedSession(self._checker.fetcher, watch, effective, supplied)
            result, review = await self._checker.check_in(session, watch)
            await self._report(await self._checker.reviewer.review(review, result) if review else result)

        self._tasks.create_task(check())

    def stop(self) -> None:
        """Let the checks that have begun finish, and begin no more. The other watches stay due."""
        self._stopping = True
        self._hosts_waiting.clear()

    async def _run_lane(self) -> None:
        while self._hosts_waiting:
            host = self._hosts_waiting.popleft()
            await self._drain(self._queues[host])
            del self._queues[host]
        self._lanes -= 1

    async def _drain(self, queue: deque[int]) -> None:
        # One more than may be fetching, so that the host is kept busy while a page is being read.
        slots = asyncio.Semaphore(self._settings.host_concurrency + 1)
        while queue and not self._stopping:
            ids = [queue.popleft() for _ in range(min(len(queue), _LOADED_AT_ONCE))]
            watches, defaults = await asyncio.to_thread(self._load, ids)
            self.unfinished -= set(ids) - {watch.id for watch in watches}  # Removed while they were queued.
            for watch in watches:
                await slots.acquire()
                if self._stopping:
                    return
                await self._begun.acquire()
                # `cache` makes a second call do nothing, so the slot is given up exactly once.
                self._tasks.create_task(self._check(watch, defaults, cache(slots.release)))

    def _load(self, ids: list[int]) -> tuple[list[Watch], AllDefaults]:
        return self._store.watches.get_many(ids), self._store.defaults.all()

    async def _check(self, watch: Watch, defaults: AllDefaults, release_slot: Callable[[], None]) -> None:
        effective = effective_options(watch, defaults, self._settings)
        result, review = await self._checker.check(watch, effective, release_slot)
        if review is None:
            await self._report(result)
        self._begun.release()
        self.unfinished.discard(watch.id)
        self.on_finished(watch.id)
        if review:  # Only the result waits for a language model. No other check does, nor a host's lock.
            await self._report(await self._checker.reviewer.review(review, result))
