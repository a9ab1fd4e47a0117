"""Run `detect` away from the event loop: in a thread, and on every core once there is enough to do."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

from sitesift.check.detect import detect
from sitesift.check.inputs import CheckInput, Detection
from sitesift.engine.executor import BatchingExecutor
from sitesift.errors import PageError
from sitesift.model.pages import FetchResult

# A process takes about as long to start as 100 pages take to read, and some 50 MB.
_PAGES_WORTH_PROCESSES = 1000
_MAX_PROCESSES = 8
_LARGE_PAGES_AT_ONCE = 2  # Each may take hundreds of megabytes.


class DetectorPool:
    """Large pages have a pool of their own, so that no other page and no commit queues behind one.

    If `parallel`, that pool is of processes, since a busy thread slows all the others.
    """

    def __init__(self, executor: BatchingExecutor, *, parallel: bool) -> None:
        self._executor, self._parallel = executor, parallel
        self._cores = min(os.cpu_count() or 1, _MAX_PROCESSES) if parallel else 1
        self._pools: dict[str, Executor] = {}  # For "large" pages, and in a backlog for "small" ones.

    def expect(self, pages: int) -> None:
        """Size up to a backlog of this many pages. Processes start only when there is a page to read."""
        if pages >= _PAGES_WORTH_PROCESSES and self._cores > 1 and "small" not in self._pools:
            self._pools["small"] = self._new_pool(self._cores)
        elif not pages:
            self.close(wait=False)

    async def detect(self, check: CheckInput, fetches: Sequence[FetchResult]) -> Detection:
        job, size = partial(detect, check, fetches), "large" if fetches[-1].page.is_large else "small"
        if size == "large" and size not in self._pools:
            self._pools[size] = self._new_pool(_LARGE_PAGES_AT_ONCE)
        if not (pool := self._pools.get(size)):
            return await self._executor.run(job)
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, job)
        except BrokenExecutor:
            if pool is self._pools.get(size):
                self._pools.pop(size).shutdown(wait=False)
            raise PageError("the process that was reading this page was killed") from None

    def close(self, *, wait: bool = True) -> None:
        while self._pools:
            self._pools.popitem()[1].shutdown(wait, cancel_futures=True)

    def _new_pool(self, workers: int) -> Executor:
        if not self._parallel:
            return ThreadPoolExecutor(workers, "sitesift-large-pages")
        # A fork would copy the locks that other threads hold.
        return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_the_parent)


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(50_000)  # As in the command: reading makes many objects, and hardly any cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
