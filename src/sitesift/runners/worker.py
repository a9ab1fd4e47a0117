"""One of any number of workers, which share the checks through a queue in PostgreSQL."""

import asyncio
import logging
from threading import Event

from sitesift.errors import StoreError
from sitesift.runners.draining import SECONDS_TO_DRAIN
from sitesift.runners.host_jobs import HostBatchJob
from sitesift.runners.loops import SECONDS_BETWEEN_LOOKS, repeat, rest
from sitesift.runners.periodic_tasks import do_chores, spread_backlog
from sitesift.runners.queue import SECONDS_TO_GIVE_UP, Queue, explaining, install, open_queue
from sitesift.runners.scheduling import TASK, schedule
from sitesift.service import Service
from sitesift.service.internal import store_of

log = logging.getLogger(__name__)

MAX_HOSTS_AT_ONCE = 128  # As many as a dispatcher has lanes.
# Heartbeats end when draining begins, so one gap and the draining must fit in SECONDS_TO_GIVE_UP.
_SECONDS_BETWEEN_HEARTBEATS = 2


async def run(service: Service, stop: Event) -> None:
    """Only a failure to start raises. Later trouble ends a shift, and the next starts afresh."""
    await asyncio.to_thread(install, store_of(service))
    await asyncio.gather(repeat(lambda: _work_a_shift(service, stop), 0, stop), do_chores(service, stop))


async def _work_a_shift(service: Service, stop: Event) -> None:
    """The order of the ending matters: no new jobs, then no more checks, and only then the hosts' locks."""
    turns = HostBatchJob(service)
    tasks: list[asyncio.Task[None]] = []
    async with open_queue(store_of(service)) as queue:
        queue.app.task(name=TASK)(turns.take)
        try:
            async with turns.checking():
                await _work(service, queue, tasks, stop)
        finally:
            await _see_out(tasks)


async def _see_out(tasks: list[asyncio.Task[None]]) -> None:
    """Wait for cancelled tasks. The database driver can swallow a cancellation, so repeat it if need be."""
    while tasks and (left := (await asyncio.wait(tasks, timeout=SECONDS_TO_GIVE_UP))[1]):
        for task in left:
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _work(service: Service, queue: Queue, tasks: list[asyncio.Task[None]], stop: Event) -> None:
    tasks.append(asyncio.create_task(_take_jobs(queue)))
    log.info("working for %s", store_of(service).location)
    try:
        with explaining(store_of(service)):
            await _stand_by(service, queue, tasks, stop)
    finally:
        for task in tasks:
            task.cancel()  # Procrastinate takes no more jobs, and waits for those that it has.
        await queue.step_down()  # Another schedules while this one drains.


async def _take_jobs(queue: Queue) -> None:
    await queue.app.run_worker_async(
        concurrency=MAX_HOSTS_AT_ONCE,
        delete_jobs="always",
        install_signal_handlers=False,
        fetch_job_polling_interval=SECONDS_BETWEEN_LOOKS,
        update_heartbeat_interval=_SECONDS_BETWEEN_HEARTBEATS,
        stalled_worker_timeout=SECONDS_TO_GIVE_UP,
        shutdown_graceful_timeout=SECONDS_TO_DRAIN + _SECONDS_BETWEEN_HEARTBEATS,
    )
    raise StoreError("the connection to the queue was lost")


async def _stand_by(service: Service, queue: Queue, tasks: list[asyncio.Task[None]], stop: Event) -> None:
    """Raise what any of the tasks raises, and add scheduling to them once no other worker does it."""
    while not stop.is_set():
        if await queue.try_to_take_the_lead():
            tasks.append(asyncio.create_task(_lead(service, queue)))
        await rest(SECONDS_BETWEEN_LOOKS, stop)
        for task in tasks:
            if task.done():
                task.result()


async def _lead(service: Service, queue: Queue) -> None:
    log.info("scheduling for all workers")
    await asyncio.to_thread(spread_backlog, service, service.clock())
    while queue.leading:
        await schedule(store_of(service), queue.app.job_manager, service.clock())
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
