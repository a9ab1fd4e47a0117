"""Queue a job for each host that has watches due. One worker does so at a time, and any can take over."""

import asyncio
from datetime import datetime

from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager

from sitesift.runners.queue import STALLED_SECONDS
from sitesift.store import Store

TASK = "check_host"
MAX_WAITING = 2000


async def schedule(store: Store, jobs: JobManager, moment: datetime) -> int:
    """Queue a job for each due host that has none, and return their number. A job holds its host's lock."""
    # Dropped, not retried: what a lost worker left undone is still due, and so is queued again below.
    for job in await jobs.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
        await jobs.finish_job(job, Status.ABORTED, delete_job=True)
    present = list(await jobs.list_jobs_async(task=TASK))
    room = MAX_WAITING - sum(job.status == Status.TODO.value for job in present)
    busy = [job.lock for job in present if job.lock]
    keys = await asyncio.to_thread(store.backlog.host_keys, moment, room, excluding=busy)
    if keys:
        await jobs.batch_defer_jobs_async(list(map(_job, keys)))
    return len(keys)


def _job(key: str) -> Job:
    return Job(queue="default", task_name=TASK, lock=key, queueing_lock=None, task_kwargs={"key": key})
