"""Do CPU work in a thread, one job after another, and hand the results back in batches.

Threads that run together share one core's worth of Python, and pay for each change of hands. SQLite, zstd
and sockets let go of the interpreter at every call, so a commit beside a reader would crawl.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any, TypeVar

T = TypeVar("T")

_TURN_SECONDS = 0.05
# After this, the jobs behind a long one go ahead in a second thread: one enormous page holds up no other.
_PATIENCE_SECONDS = 0.25


class Turns:
    """Belongs to one event loop."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(2, "sitesift-turns")
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], Callable[[], None]]] = deque()
        self._caller: asyncio.Task[None] | None = None

    async def run(self, job: Callable[[], T]) -> T:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, result))
        if self._caller is None or self._caller.done():
            self._caller = asyncio.create_task(self._call_turns())
        return await result

    def close(self) -> None:
        self._waiting.clear()
        self._threads.shutdown(cancel_futures=True)

    async def _call_turns(self) -> None:
        while self._waiting:
            turn = asyncio.get_running_loop().run_in_executor(self._threads, self._take_turn)
            await asyncio.wait([turn], timeout=_PATIENCE_SECONDS)
            self._hand_back()
            turn.add_done_callback(self._hand_back)

    def _take_turn(self) -> None:
        end = monotonic() + _TURN_SECONDS
        with suppress(IndexError):  # None is left.
            while monotonic() < end:
                job, result = self._waiting.popleft()
                if not result.cancelled():
                    self._finished.append((result, _settling(result, job)))

    def _hand_back(self, _: object = None) -> None:
        while self._finished:
            result, settle = self._finished.popleft()
            if not result.cancelled():
                settle()


def _settling(result: asyncio.Future[T], job: Callable[[], T]) -> Callable[[], None]:
    """Do the job, and return what gives `result` its outcome. Only the loop's thread may call that."""
    try:
        return partial(result.set_result, job())
    except Exception as error:  # noqa: BLE001 (whoever awaits the result gets it)
        return partial(result.set_exception, error)
