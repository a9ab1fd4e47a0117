"""A worker's job: check a batch of one host's due watches, while holding that host's lock."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic

from sitesift.engine.dispatcher import Dispatcher
from sitesift.runners.loops import POLL_SECONDS, drained, log_result, log_retry
from sitesift.service import Service
from sitesift.service.internal import store_of

# After a job its host is idle until the next poll, so shorter jobs would waste more of its time.
JOB_SECONDS = 15
MAX_BATCH_SIZE = 500


@dataclass
class _HostBatch:
    key: str
    pending: set[int] = field(default_factory=set)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class HostBatchJob:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._delay = service.settings.host_delay
        self._batch_size = max(1, min(int(JOB_SECONDS / (self._delay or 1e-9)), MAX_BATCH_SIZE))
        self._dispatcher: Dispatcher | None = None  # None while no check may begin.
        self._batch_of: dict[int, _HostBatch] = {}  # By watch.

    @asynccontextmanager
    async def checking(self) -> AsyncIterator[None]:
        """Jobs begin checks only within this block. A job ends no sooner than its checks do."""
        try:
            async with drained(self._service.dispatching(log_result)) as self._dispatcher:
                self._dispatcher.on_finished = self._finish
                try:
                    yield
                finally:
                    self._dispatcher = None
        finally:
            for watch_id in list(self._batch_of):
                self._finish(watch_id)

    async def run(self, key: str) -> None:
        """Check the host with this key, then wait out the host delay so that another worker may go on."""
        batch, ends = _HostBatch(key), monotonic() + JOB_SECONDS
        await self._top_up(batch)
        while batch.pending:
            with suppress(TimeoutError):
                await asyncio.wait_for(batch.done.wait(), POLL_SECONDS)
            if batch.pending:
                await self._top_up(batch, only_during_crawl=monotonic() > ends)
        await asyncio.sleep(self._delay)

    async def _top_up(self, batch: _HostBatch, *, only_during_crawl: bool = False) -> None:
        # Read before the query, which may list a watch as due although its check has just finished.
        known = self._still_pending(batch)
        if not self._dispatcher or len(known) > self._batch_size // 2 + 1:
            return
        try:
            due = await asyncio.to_thread(self._due, batch.key, known, only_during_crawl)
        except Exception as error:  # noqa: BLE001 (the running checks must not lose the host's lock)
            log_retry(error)
            return
        if self._dispatcher:
            # A watch whose URL was edited may still be in its former host's batch.
            due = [entry for entry in due if entry[0] not in known and entry[0] not in self._batch_of]
            for watch_id, _ in due:
                batch.pending.add(watch_id)
                batch.done.clear()
                self._batch_of[watch_id] = batch
            self._dispatcher.submit(due)

    def _still_pending(self, batch: _HostBatch) -> set[int]:
        if self._dispatcher:
            for removed in batch.pending - self._dispatcher.unfinished:  # Deleted, so never reported.
                self._finish(removed)
        return set(batch.pending)

    def _due(self, key: str, pending: set[int], only_during_crawl: bool) -> list[tuple[int, str]]:
        store = store_of(self._service)
        # A crawl may keep the lock for many minutes, and the host's other watches must not wait for it.
        if only_during_crawl and not any(watch.options.crawls for watch in store.watches.get_many(pending)):
            return []
        return store.backlog.of_host(key, self._service.clock(), self._batch_size + len(pending))

    def _finish(self, watch_id: int) -> None:
        batch = self._batch_of.pop(watch_id)
        batch.pending.remove(watch_id)
        if not batch.pending:
            batch.done.set()
