"""Check watches as they fall due and deliver notifications, in this process, until told to stop."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sitesift.engine.dispatcher import Dispatcher
from sitesift.runners.loops import (
    DRAIN_SECONDS,
    POLL_SECONDS,
    drained,
    log_result,
    repeat,
    run_periodic_tasks,
    sleep_unless_stopped,
    spread_backlog,
)
from sitesift.service import Service
from sitesift.service.internal import store_of

# These bound memory, and the cost of a poll, whatever the backlog.
_MAX_PENDING = 100_000
_MAX_PER_POLL = 20_000
_MAX_PENDING_PER_HOST = 1000
_BUSY_HOST_PENDING = 200  # A host with more is left out of the query, so that its backlog hides no other.


@contextmanager
def running_in_background(service: Service) -> Iterator[None]:
    """Run in a thread with its own event loop, so that checks never keep a web request waiting."""
    stop = Event()
    thread = Thread(target=lambda: asyncio.run(run(service, stop)), name="sitesift-scheduler", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(2 * DRAIN_SECONDS)


async def run(service: Service, stop: Event) -> None:
    checks = repeat(lambda: _check_until(service, stop), 0, stop)
    await asyncio.gather(checks, run_periodic_tasks(service, stop))


async def _check_until(service: Service, stop: Event) -> None:
    await asyncio.to_thread(spread_backlog, service, service.clock())
    async with drained(service.dispatching(log_result, parallel=True)) as dispatcher:
        taken: dict[int, str] = {}
        while not stop.is_set():
            taken = await _take_due(service, dispatcher, taken)
            await sleep_unless_stopped(POLL_SECONDS, stop)


async def _take_due(service: Service, dispatcher: Dispatcher, taken: dict[int, str]) -> dict[int, str]:
    """Submit the due watches. Returns the host of each watch that is queued or being checked, by id."""
    # Read before the query, which may list a watch as due although its check has just finished.
    pending = {watch_id: taken[watch_id] for watch_id in dispatcher.unfinished}
    if len(pending) > _MAX_PENDING:
        return pending
    counts = Counter(pending.values())
    busy = {host for host, count in counts.items() if count > _BUSY_HOST_PENDING}
    backlog = store_of(service).backlog
    due = await asyncio.to_thread(backlog.oldest, service.clock(), _MAX_PER_POLL, excluding=busy)
    fresh = {}
    for watch_id, host in due:
        if watch_id not in pending and counts[host] < _MAX_PENDING_PER_HOST:
            counts[host] += 1
            fresh[watch_id] = host
    dispatcher.submit(fresh.items())
    return pending | fresh
