"""What both runners share: loops that survive errors, periodic tasks, and a graceful shutdown."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from datetime import datetime, timedelta
from threading import Event, Thread
from typing import Any

from sitesift.engine.dispatcher import Dispatcher
from sitesift.errors import StoreError
from sitesift.model.outcomes import CheckResult
from sitesift.render.reviews import labelled_error
from sitesift.rules.schedule import spread
from sitesift.service import Service
from sitesift.service.internal import store_of

log = logging.getLogger(__name__)

DRAIN_SECONDS = 10
POLL_SECONDS = 1
_MAX_BACKOFF_SECONDS = 10

MAX_SPREAD = 10_000
_MIN_DOWNTIME_DELAY = timedelta(minutes=1)  # A watch that is less overdue was only delayed by a restart.
_LOADED_AT_ONCE = 1000
_SECONDS_BETWEEN_PRUNINGS = 600  # Each try does nothing if any process pruned within the hour.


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


async def run_periodic_tasks(service: Service, stop: Event) -> None:
    """Deliver and prune until `stop`. Any number of processes may, at once."""
    # At exit Python waits for a pool's threads, and pruning may take long. It is safe to cut off.
    Thread(target=_prune_until, args=(service, stop), name="sitesift-pruning", daemon=True).start()
    deliveries = asyncio.create_task(repeat(service.notifications.deliver, POLL_SECONDS, stop))
    try:
        await wait_for_stop(stop)
    finally:
        deliveries.cancel()  # A message that is on its way still arrives, and the others stay in the outbox.
        with suppress(asyncio.CancelledError):
            await deliveries


def spread_backlog(service: Service, moment: datetime) -> None:
    """Reschedule the watches that downtime left overdue. Checked at once, they would stay bunched.

    Only the MAX_SPREAD least overdue are moved. The time that it takes to check the others spreads those.
    """
    store = store_of(service)
    ids = [watch_id for watch_id, _ in store.backlog.newest(moment - _MIN_DOWNTIME_DELAY, MAX_SPREAD)]
    overdue = [
        (watch.id, watch.options.every)
        for start in range(0, len(ids), _LOADED_AT_ONCE)
        for watch in store.watches.get_many(ids[start : start + _LOADED_AT_ONCE])
        if watch.checked_at
    ]
    store.watches.reschedule(spread(overdue, moment))


async def log_result(result: CheckResult) -> None:
    if result.error:
        log.warning("%s: %s", result.name, result.error)
    elif result.alert:
        log.info("%s: %s", result.name, result.summary)
    if result.llm and result.llm.error:
        log.warning("%s: %s", result.name, labelled_error(result.llm))


def _prune_until(service: Service, stop: Event) -> None:
    while not stop.is_set():
        try:
            service.maintenance.apply_retention()
        except Exception as error:  # noqa: BLE001 (it is logged, and tried again)
            log_retry(error)
        stop.wait(_SECONDS_BETWEEN_PRUNINGS)
