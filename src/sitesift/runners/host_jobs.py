"""A worker's turn with one host: check a batch of its due watches, while no other worker may."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from time import monotonic

from sitesift.engine.dispatcher import Dispatcher
from sitesift.model.outcomes import CheckResult
from sitesift.runners.draining import drained
from sitesift.runners.loops import SECONDS_BETWEEN_LOOKS, complain
from sitesift.runners.periodic_tasks import log_result
from sitesift.service import Service
from sitesift.service.internal import store_of

# The host then stands idle until the next look, so shorter turns would waste more of its time.
SECONDS_A_TURN = 15
LARGEST_BATCH = 500


@dataclass
class _HostBatch:
    key: str
    in_hand: set[int] = field(default_factory=set)
    done: asyncio.Event = field(default_factory=asyncio.Event)


class HostBatchJob:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._delay = service.settings.host_delay
        self._batch = max(1, min(int(SECONDS_A_TURN / (self._delay or 1e-9)), LARGEST_BATCH))
        self._dispatcher: Dispatcher | None = None  # None while no check may begin.
        self._turn_of: dict[int, _HostBatch] = {}  # By watch.

    @asynccontextmanager
    async def checking(self) -> AsyncIterator[None]:
        """Turns begin checks only within this block, and end no sooner than their checks do."""
        try:
            async with drained(self._service.dispatching(self._report)) as self._dispatcher:
                try:
                    yield
                finally:
                    self._dispatcher = None
        finally:
            for watch_id in list(self._turn_of):
                self._finish(watch_id)

    async def take(self, key: str) -> None:
        """The job. It returns only when another worker may send this host a request at once."""
        turn, ends = _HostBatch(key), monotonic() + SECONDS_A_TURN
        await self._top_up(turn)
        while turn.in_hand:
            with suppress(TimeoutError):
                await asyncio.wait_for(turn.done.wait(), SECONDS_BETWEEN_LOOKS)
            if turn.in_hand:
                await self._top_up(turn, only_beside_a_crawl=monotonic() > ends)
        await asyncio.sleep(self._delay)

    async def _top_up(self, turn: _HostBatch, *, only_beside_a_crawl: bool = False) -> None:
        # Noted first, since one that finishes during the query may be listed as due all the same.
        known = self._still_in_hand(turn)
        if not self._dispatcher or len(known) > self._batch // 2 + 1:
            return
        try:
            due = await asyncio.to_thread(self._due, turn.key, known, only_beside_a_crawl)
        except Exception as error:  # noqa: BLE001 (the checks in hand must not lose the host's lock)
            complain(error)
            return
        if self._dispatcher:
            # One whose URL was edited may be in the hands of its former host's turn.
            due = [entry for entry in due if entry[0] not in known and entry[0] not in self._turn_of]
            for watch_id, _ in due:
                turn.in_hand.add(watch_id)
                turn.done.clear()
                self._turn_of[watch_id] = turn
            self._dispatcher.submit(due)

    def _still_in_hand(self, turn: _HostBatch) -> set[int]:
        if self._dispatcher:
            for removed in turn.in_hand - self._dispatcher.unfinished:  # Those have no result.
                self._finish(removed)
        return set(turn.in_hand)

    def _due(self, key: str, in_hand: set[int], only_beside_a_crawl: bool) -> list[tuple[int, str]]:
        store = store_of(self._service)
        # A crawl may keep the lock for many minutes, and the host's other watches must not wait for it.
        if only_beside_a_crawl and not any(watch.options.site for watch in store.watches.get_many(in_hand)):
            return []
        return store.backlog.of_host(key, self._service.clock(), self._batch + len(in_hand))

    async def _report(self, result: CheckResult) -> None:
        await log_result(result)
        self._finish(result.id)

    def _finish(self, watch_id: int) -> None:
        turn = self._turn_of.pop(watch_id)
        turn.in_hand.remove(watch_id)
        if not turn.in_hand:
            turn.done.set()
