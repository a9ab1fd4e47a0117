"""Do CPU work in a thread, one job after another, and hand the results back in batches.

Threads that run together share one core's worth of Python, and pay for each switch. SQLite, zstd
and sockets let go of the interpreter at every call, so a commit beside a reader would crawl.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_BATCH_SECONDS = 0.05
# After this, the jobs behind a slow one go ahead in another thread.
_MAX_WAIT_SECONDS = 0.25
_MAX_THREADS = 8


@dataclass
class _WorkItem(Generic[T]):
    work: Callable[[], T]
    outcome: Future[T] = field(default_factory=Future)
    handed_back: asyncio.Event = field(default_factory=asyncio.Event)

    def do(self) -> None:
        if self.outcome.set_running_or_notify_cancel():
            try:
                self.outcome.set_result(self.work())
            except BaseException as error:  # noqa: BLE001 (whoever waits for the job gets it)
                self.outcome.set_exception(error)


class BatchingExecutor:
    """Belongs to one event loop."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MAX_THREADS, "sitesift-executor")
        self._waiting: deque[_WorkItem[Any]] = deque()
        self._finished: deque[_WorkItem[Any]] = deque()
        self._dispatcher: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[], T]) -> T:
        self._waiting.append(job := _WorkItem(work))
        if self._dispatcher is None or self._dispatcher.done():
            self._dispatcher = asyncio.create_task(self._dispatch())
        try:
            await job.handed_back.wait()
        finally:
            job.outcome.cancel()  # Unless it has begun.
        return job.outcome.result()

    def close(self) -> None:
        self._waiting.clear()
        self._threads.shutdown(cancel_futures=True)

    async def _dispatch(self) -> None:
        while self._waiting:
            batch = asyncio.get_running_loop().run_in_executor(self._threads, self._run_batch)
            await asyncio.wait([batch], timeout=_MAX_WAIT_SECONDS)
            self._hand_back()
            batch.add_done_callback(lambda _: self._hand_back())  # It may have outlasted the wait.

    def _run_batch(self) -> None:
        end = monotonic() + _BATCH_SECONDS
        with suppress(IndexError):  # None is left.
            while monotonic() < end:
                job = self._waiting.popleft()
                job.do()
                self._finished.append(job)

    def _hand_back(self) -> None:
        while self._finished:
            self._finished.popleft().handed_back.set()
