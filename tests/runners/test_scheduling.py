import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from sitesift.model.outcomes import NewWatch
from sitesift.runners.queue import install, open_queue, schedule
from sitesift.service.internal import store_of
from sitesift.store import backlog
from tests.store.samples import NOON, watch

SECOND = timedelta(seconds=1)


def add(store, host, count=1, **details):
    new = (replace(watch(f"https://{host}/{number}"), **details) for number in range(count))
    store.watches.add(list(map(NewWatch, new)))


def polls(store, count):
    """The host of each job in the queue, after each of so many polls."""

    async def poll():
        async with open_queue(store) as queue:
            await schedule(store, queue.app.job_manager, NOON)
            jobs = await queue.app.job_manager.list_jobs_async()
        return [store.backlog.of_host(job.lock, NOON, 1)[0][1] for job in jobs]

    install(store)
    return [asyncio.run(poll()) for _ in range(count)]


@pytest.fixture
def store(service):
    return store_of(service)


def test_one_look_gives_each_due_host_one_job_however_long_the_backlogs_before_it(store):
    add(store, "a.example", backlog._ROWS_AT_ONCE + 50, next_check_at=NOON - SECOND)
    add(store, "b.example", backlog._ROWS_AT_ONCE + 50)
    add(store, "c.example")
    add(store, "paused.example", paused=True)
    add(store, "later.example", next_check_at=NOON + SECOND)
    assert polls(store, 2) == [["a.example", "b.example", "c.example"]] * 2


def test_a_full_queue_holds_the_hosts_that_have_waited_longest(store, monkeypatch):
    monkeypatch.setattr("sitesift.runners.queue.MAX_WAITING", 2)
    for late, host in enumerate(["a.example", "b.example", "c.example"]):
        add(store, host, next_check_at=NOON - late * SECOND)
    assert polls(store, 2) == [["c.example", "b.example"]] * 2


def test_a_host_name_too_long_for_an_index_is_queued_like_any(store):
    host = ".".join(f"{number**7:x}" for number in range(1000, 1350))
    add(store, host)
    assert polls(store, 1) == [[host]]
