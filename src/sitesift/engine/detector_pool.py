"""Run `detect` away from the event loop: in a thread, and on every core once there is enough to do."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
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
    """Large pages have threads of their own, so that no other page and no commit queues behind one."""

    def __init__(self, executor: BatchingExecutor, *, parallel: bool) -> None:
        self._executor = executor
        self._for_large_pages = ThreadPoolExecutor(_LARGE_PAGES_AT_ONCE, "sitesift-large-pages")
        self._cores = min(os.cpu_count() or 1, _MAX_PROCESSES) if parallel else 1
        self._processes: ProcessPoolExecutor | None = None

    def expect(self, pages: int) -> None:
        """Size up to a backlog of this many pages. Processes start only when there is a page to read."""
        if pages >= _PAGES_WORTH_PROCESSES and self._cores > 1 and not self._processes:
            # A fork would copy the locks that other threads hold.
            spawning = multiprocessing.get_context("spawn")
            self._processes = ProcessPoolExecutor(self._cores, spawning, _follow_the_parent)
        elif not pages:
            self._dismiss_processes()

    async def detect(self, check: CheckInput, fetches: Sequence[FetchResult]) -> Detection:
        job, processes = partial(detect, check, fetches), self._processes
        if fetches[-1].page.is_large:
            return await asyncio.get_running_loop().run_in_executor(self._for_large_pages, job)
        if not processes:
            return await self._executor.run(job)
        try:
            return await asyncio.get_running_loop().run_in_executor(processes, job)
        except BrokenExecutor:
            if processes is self._processes:
                self._dismiss_processes()
            raise PageError("the process that was reading this page was killed") from None

    def close(self) -> None:
        self._for_large_pages.shutdown(cancel_futures=True)
        if self._processes:
            self._processes.shutdown(cancel_futures=True)

    def _dismiss_processes(self) -> None:
        if self._processes:
            self._processes.shutdown(wait=False)
            self._processes = None


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
