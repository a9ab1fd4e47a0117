import asyncio
from contextlib import suppress
from threading import Event

from sitesift.runners import worker
from tests.runners.processes import TIMEOUT


def test_a_worker_stops_even_if_its_tasks_swallow_their_cancellation(service, monkeypatch):
    stop, polls = Event(), []

    async def deaf_schedule(*_):
        polls.append(None)
        stop.set()
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(TIMEOUT)

    async def deaf_jobs(_):
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(TIMEOUT)
        await asyncio.sleep(2 * TIMEOUT)

    monkeypatch.setattr(worker, "schedule", deaf_schedule)
    monkeypatch.setattr(worker, "_take_jobs", deaf_jobs)
    monkeypatch.setattr(worker, "STALLED_SECONDS", 2)
    asyncio.run(asyncio.wait_for(worker.run(service, stop), TIMEOUT))
    assert len(polls) == 1
