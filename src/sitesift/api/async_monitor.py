"""`AsyncMonitor`, which is `Monitor` for code that runs in an event loop."""

from asyncio import to_thread
from collections.abc import Callable, Coroutine, Sequence
from functools import wraps
from pathlib import Path
from threading import Lock
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sitesift.api.monitor import Monitor, checked, page_checked
from sitesift.api.pages import Source, as_supplied
from sitesift.model.outcomes import CheckResult
from sitesift.service import Reference

P = ParamSpec("P")
T = TypeVar("T")


def _in_thread(
    method: Callable[Concatenate[Monitor, P], T],
) -> Callable[Concatenate["AsyncMonitor", P], Coroutine[Any, Any, T]]:
    """The same method with the same signature, to be awaited."""

    @wraps(method)
    async def call(self: "AsyncMonitor", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await to_thread(method, await self._monitor(), *args, **kwargs)

    return call


class AsyncMonitor:
    """`Monitor`'s methods as coroutines, for asyncio. The database is opened on first use.

    Checks run in the caller's event loop, so cancelling one stops it. The rest runs in threads.
    """

    def __init__(self, database: str | Path | None = None) -> None:
        self._location = database
        self._opened: Monitor | None = None
        self._opening = Lock()

    add = _in_thread(Monitor.add)
    watches = _in_thread(Monitor.watches)
    get = _in_thread(Monitor.get)
    edit = _in_thread(Monitor.edit)
    pause = _in_thread(Monitor.pause)
    resume = _in_thread(Monitor.resume)
    remove = _in_thread(Monitor.remove)
    history = _in_thread(Monitor.history)
    rows = _in_thread(Monitor.rows)
    versions = _in_thread(Monitor.versions)
    read = _in_thread(Monitor.read)
    diff = _in_thread(Monitor.diff)

    async def check(self, *watches: Reference, all: bool = False) -> list[CheckResult]:  # noqa: A002
        """As `Monitor.check`."""
        return await checked((await self._monitor())._service, watches, everything=all)

    async def check_page(
        self,
        watch: Reference,
        page: Source,
        *,
        url: str | None = None,
        content_type: str | bytes | None = None,
        status: int = 200,
        refetches: Sequence[Source] = (),
    ) -> CheckResult:
        """As `Monitor.check_page`."""
        supplied = await to_thread(as_supplied, page, refetches, url, content_type, status)
        return await page_checked((await self._monitor())._service, watch, supplied)

    async def close(self) -> None:
        if self._opened:
            await to_thread(self._opened.close)

    async def __aenter__(self) -> Self:
        await self._monitor()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _monitor(self) -> Monitor:
        return self._opened or await to_thread(self._open)

    def _open(self) -> Monitor:
        with self._opening:
            self._opened = self._opened or Monitor(self._location)
            return self._opened
