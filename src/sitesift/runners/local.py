"""Check watches as they fall due and deliver notifications, in this process, until told to stop."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from sitesift.engine.dispatcher import Dispatcher
from sitesift.runners.draining import SECONDS_TO_DRAIN, drained
from sitesift.runners.loops import SECONDS_BETWEEN_LOOKS, repeat, rest
from sitesift.runners.periodic_tasks import do_chores, log_result, spread_backlog
from sitesift.service import Service
from sitesift.service.internal import store_of

# These bound memory, and the cost of a look, whatever the backlog.
_MAX_IN_HAND = 100_000
_MAX_IN_A_LOOK = 20_000
_MAX_OF_ONE_HOST = 1000
_FEW_OF_ONE_HOST = 200  # A host with more in hand is passed over, so that its backlog hides no other.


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
        thread.join(2 * SECONDS_TO_DRAIN)


async def run(service: Service, stop: Event) -> None:
    await asyncio.gather(repeat(lambda: _check_until(service, stop), 0, stop), do_chores(service, stop))


async def _check_until(service: Service, stop: Event) -> None:
    await asyncio.to_thread(spread_backlog, service, service.clock())
    async with drained(service.dispatching(log_result, parallel=True)) as dispatcher:
        taken: dict[int, str] = {}
        while not stop.is_set():
            taken = await _take_due(service, dispatcher, taken)
            await rest(SECONDS_BETWEEN_LOOKS, stop)


async def _take_due(service: Service, dispatcher: Dispatcher, taken: dict[int, str]) -> dict[int, str]:
    """Returns the host of each watch that is then in hand."""
    # Noted first, since one that finishes during the query may be listed as due all the same.
    in_hand = {watch_id: taken[watch_id] for watch_id in dispatcher.unfinished}
    if len(in_hand) > _MAX_IN_HAND:
        return in_hand
    counts = Counter(in_hand.values())
    stocked = {host for host, count in counts.items() if count > _FEW_OF_ONE_HOST}
    due = await asyncio.to_thread(
        store_of(service).backlog.oldest, service.clock(), _MAX_IN_A_LOOK, besides=stocked
    )
    fresh = {}
    for watch_id, host in due:
        if watch_id not in in_hand and counts[host] < _MAX_OF_ONE_HOST:
            counts[host] += 1
            fresh[watch_id] = host
    dispatcher.submit(fresh.items())
    return in_hand | fresh
