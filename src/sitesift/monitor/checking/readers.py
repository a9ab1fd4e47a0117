"""Assess pages away from the event loop: in a thread, and on every core once there is enough to do."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor

from sitesift.errors import PageError
from sitesift.model.pages import Reply
from sitesift.monitor.checking.assessing import assess
from sitesift.monitor.checking.cases import Case, Finding

# A process takes about as long to start as 100 pages take to read, and some 50 MB.
_PAGES_WORTH_PROCESSES = 1000
_MOST_PROCESSES = 8


class Readers:
    def __init__(self, *, parallel: bool) -> None:
        self._cores = min(os.cpu_count() or 1, _MOST_PROCESSES) if parallel else 1
        self._executor: Executor = _threads()

    def expect(self, pages: int) -> None:
        """Size up to a backlog of this many pages. Processes start only when there is a page to read."""
        in_processes = isinstance(self._executor, ProcessPoolExecutor)
        if pages >= _PAGES_WORTH_PROCESSES and self._cores > 1 and not in_processes:
            # A fork would copy the locks that other threads hold.
            self._use(
                ProcessPoolExecutor(self._cores, multiprocessing.get_context("spawn"), _follow_the_parent)
            )
        elif not pages and in_processes:
            self._use(_threads())

    async def assess(self, case: Case, replies: Sequence[Reply]) -> Finding:
        executor = self._executor
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, assess, case, replies)
        except BrokenExecutor:
            if executor is self._executor:
                self._use(_threads())
            raise PageError("the process that was reading this page was killed") from None

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _use(self, executor: Executor) -> None:
        self._executor.shutdown(wait=False)
        self._executor = executor


def _threads() -> Executor:
    # Two, so that one enormous page holds up no other. More would only fight over the interpreter.
    return ThreadPoolExecutor(2, "sitesift-reader")


def _follow_the_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
