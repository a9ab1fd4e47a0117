import asyncio
from contextlib import suppress
from threading import Event

from sitesift.runners import worker
from tests.runners.processes import PATIENCE


def test_a_shift_ends_even_if_its_tasks_swallow_their_cancellation(service, monkeypatch):
    stop, looks = Event(), []

    async def deaf_look(*_):
        looks.append(None)
        stop.set()
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(PATIENCE)

    async def deaf_jobs(_):
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(PATIENCE)
        await asyncio.sleep(2 * PATIENCE)

    monkeypatch.setattr(worker, "schedule", deaf_look)
    monkeypatch.setattr(worker, "_take_jobs", deaf_jobs)
    monkeypatch.setattr(worker, "SECONDS_TO_GIVE_UP", 2)
    asyncio.run(asyncio.wait_for(worker.run(service, stop), PATIENCE))
    assert len(looks) == 1
