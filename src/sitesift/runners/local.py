"""Check watches as they fall due and deliver notifications, in this process, until told to stop."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from sitesift.errors import StoreError
from sitesift.model.outcomes import CheckResult
from sitesift.model.times import now
from sitesift.monitor.checking.dispatching import Dispatcher
from sitesift.monitor.service import Service
from sitesift.runners.chores import spread_backlog

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BETWEEN_PRUNINGS = 6 * 3600
_SECONDS_AFTER_TROUBLE = 10
_SECONDS_TO_DRAIN = 20
_MOST_TAKEN_AT_ONCE = 20_000


@contextmanager
def running_in_background(service: Service) -> Iterator[None]:
    """In a thread with an event loop of its own, so that checks never keep a web request waiting."""
    stop = Event()
    thread = Thread(target=lambda: asyncio.run(run(service, stop)), name="sitesift-scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_SECONDS_TO_DRAIN)


async def run(service: Service, stop: Event) -> None:
    await asyncio.gather(
        _repeat(lambda: _check_until(service, stop), 0, stop),
        _repeat(service.deliver, _SECONDS_BETWEEN_LOOKS, stop),
        _repeat(lambda: asyncio.to_thread(service.upkeep.apply_retention), _SECONDS_BETWEEN_PRUNINGS, stop),
    )


async def _check_until(service: Service, stop: Event) -> None:
    await asyncio.to_thread(spread_backlog, service)
    async with service.dispatching(_log, parallel=True) as dispatcher:
        while not stop.is_set():
            await _take_due(service, dispatcher)
            await _rest(_SECONDS_BETWEEN_LOOKS, stop)
        dispatcher.stop()


async def _take_due(service: Service, dispatcher: Dispatcher) -> None:
    # One that finishes during the query may be listed as due all the same.
    busy = set(dispatcher.unfinished)
    due = await asyncio.to_thread(service.store.watches.due, now(), len(busy) + _MOST_TAKEN_AT_ONCE)
    dispatcher.submit(entry for entry in due if entry[0] not in busy)


async def _log(result: CheckResult) -> None:
    if result.error:
        log.warning("%s: %s", result.name, result.error)
    elif result.alert:
        log.info("%s: %s", result.name, result.summary)


async def _repeat(work: Callable[[], Awaitable[object]], seconds: float, stop: Event) -> None:
    """Nothing ends the loop but `stop`: a database that is away or full is tried again."""
    while not stop.is_set():
        try:
            await work()
        except Exception as error:
            log.error("%s; trying again shortly", error, exc_info=not isinstance(error, StoreError))
            await _rest(_SECONDS_AFTER_TROUBLE, stop)
        else:
            await _rest(seconds, stop)


async def _rest(seconds: float, stop: Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not stop.is_set():  # noqa: ASYNC110 (another thread sets it)
                await asyncio.sleep(0.1)
