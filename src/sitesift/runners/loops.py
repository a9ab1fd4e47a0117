"""Loops that survive errors and stop on an event, and the graceful end of a run of checks."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from threading import Event
from typing import Any

from sitesift.engine.dispatcher import Dispatcher
from sitesift.errors import StoreError

log = logging.getLogger(__name__)

DRAIN_SECONDS = 10
POLL_SECONDS = 1
_MAX_BACKOFF_SECONDS = 10


async def repeat(work: Callable[[], Awaitable[object]], seconds: float, stop: Event) -> None:
    """Run `work` every so many seconds until `stop` is set. After an error, log it and back off."""
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(_on_stray_error)
    clock, pause = loop.time, 0.0
    while not stop.is_set():
        started = clock()
        try:
            await work()
        except Exception as error:  # noqa: BLE001 (it is logged, and tried again)
            log_retry(error)
            went_well_for_long = clock() - started > 6 * _MAX_BACKOFF_SECONDS
            pause = 1 if went_well_for_long else min(2 * pause + 1, _MAX_BACKOFF_SECONDS)
        else:
            pause = 0
        await sleep_unless_stopped(pause or seconds, stop)


async def sleep_unless_stopped(seconds: float, stop: Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await wait_for_stop(stop)


async def wait_for_stop(stop: Event) -> None:
    while not stop.is_set():  # noqa: ASYNC110 (another thread sets it)
        await asyncio.sleep(0.1)


def log_retry(error: Exception) -> None:
    """Log one line for a database error, and a traceback for any other."""
    log.error("%s; trying again shortly", error, exc_info=None if isinstance(error, StoreError) else error)


def _on_stray_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A database that goes away fails many tasks at once. The first has been reported, and that is enough."""
    if not isinstance(context.get("exception"), StoreError):
        loop.default_exception_handler(context)


@asynccontextmanager
async def drained(dispatching: AbstractAsyncContextManager[Dispatcher]) -> AsyncIterator[Dispatcher]:
    """On exit, begin no more checks and give running ones DRAIN_SECONDS. The other watches stay due."""
    limit = asyncio.timeout(None)
    try:
        async with limit, dispatching as dispatcher:
            yield dispatcher
            dispatcher.stop()
            if dispatcher.unfinished:
                log.info("stopping once the checks under way are done")
            limit.reschedule(asyncio.get_running_loop().time() + DRAIN_SECONDS)
    except TimeoutError:
        if not limit.expired():
            raise
