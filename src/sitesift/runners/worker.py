"""One of any number of workers, which share the checks through a queue in PostgreSQL."""

import asyncio
import logging
from threading import Event

from sitesift.errors import StoreError
from sitesift.runners.host_jobs import HostBatchJob
from sitesift.runners.loops import (
    DRAIN_SECONDS,
    POLL_SECONDS,
    repeat,
    run_periodic_tasks,
    sleep_unless_stopped,
    spread_backlog,
)
from sitesift.runners.queue import (
    STALLED_SECONDS,
    TASK,
    Queue,
    install,
    open_queue,
    schedule,
    translate_queue_errors,
)
from sitesift.service import Service
from sitesift.service.internal import store_of

log = logging.getLogger(__name__)

MAX_HOSTS_AT_ONCE = 128  # As many as a dispatcher has lanes.
# Heartbeats end when draining begins, so one gap and the draining must fit in STALLED_SECONDS.
_SECONDS_BETWEEN_HEARTBEATS = 2


async def run(service: Service, stop: Event) -> None:
    """Work until `stop` is set. Only a failure to start raises: after a later one the worker reconnects."""
    await asyncio.to_thread(install, store_of(service))
    await asyncio.gather(
        repeat(lambda: _work_until_failure(service, stop), 0, stop), run_periodic_tasks(service, stop)
    )


async def _work_until_failure(service: Service, stop: Event) -> None:
    """Shuts down in order: take no new jobs, finish the checks, and only then release the hosts' locks."""
    job = HostBatchJob(service)
    tasks: list[asyncio.Task[None]] = []
    async with open_queue(store_of(service)) as queue:
        queue.app.task(name=TASK)(job.run)
        try:
            async with job.checking():
                await _work(service, queue, tasks, stop)
        finally:
            await _await_cancelled(tasks)


async def _await_cancelled(tasks: list[asyncio.Task[None]]) -> None:
    """Wait for cancelled tasks. The database driver can swallow a cancellation, so repeat it if need be."""
    while tasks and (left := (await asyncio.wait(tasks, timeout=STALLED_SECONDS))[1]):
        for task in left:
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _work(service: Service, queue: Queue, tasks: list[asyncio.Task[None]], stop: Event) -> None:
    tasks.append(asyncio.create_task(_take_jobs(queue)))
    log.info("working for %s", store_of(service).location)
    try:
        with translate_queue_errors(store_of(service)):
            await _supervise(service, queue, tasks, stop)
    finally:
        for task in tasks:
            task.cancel()  # Procrastinate takes no more jobs, and waits for those that it has.
        await queue.step_down()  # Another schedules while this one drains.


async def _take_jobs(queue: Queue) -> None:
    await queue.app.run_worker_async(
        concurrency=MAX_HOSTS_AT_ONCE,
        delete_jobs="always",
        install_signal_handlers=False,
        fetch_job_polling_interval=POLL_SECONDS,
        update_heartbeat_interval=_SECONDS_BETWEEN_HEARTBEATS,
        stalled_worker_timeout=STALLED_SECONDS,
        shutdown_graceful_timeout=DRAIN_SECONDS + _SECONDS_BETWEEN_HEARTBEATS,
    )
    raise StoreError("the connection to the queue was lost")


async def _supervise(service: Service, queue: Queue, tasks: list[asyncio.Task[None]], stop: Event) -> None:
    """Raise what any task raises, and start the scheduling task if this worker becomes the leader."""
    while not stop.is_set():
        if await queue.try_to_lead():
            tasks.append(asyncio.create_task(_lead(service, queue)))
        if queue.leading and await queue.end_frozen_sessions():
            log.warning("ended the transaction of a frozen process, which kept others waiting")
        await sleep_unless_stopped(POLL_SECONDS, stop)
        for task in tasks:
            if task.done():
                task.result()


async def _lead(service: Service, queue: Queue) -> None:
    log.info("scheduling for all workers")
    await asyncio.to_thread(spread_backlog, service, service.clock())
    while queue.leading:
        await schedule(store_of(service), queue.app.job_manager, service.clock())
        await asyncio.sleep(POLL_SECONDS)
