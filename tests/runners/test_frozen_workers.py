"""Workers that are stopped by SIGSTOP. With SITESIFT_TEST_REAL_TIMES=1, no time limit is shortened."""

import asyncio
import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psycopg
import pytest

from sitesift.model.history import EventType
from sitesift.runners.queue import install, open_queue
from sitesift.service.internal import store_of
from sitesift.store.columns import key_of
from sitesift.store.outbox_rows import lock_name
from tests.runners.processes import wait_until
from tests.store import samples

A_MINUTE = 60
IMPATIENT = """
import datetime, runpy
from sitesift.engine import target_delivery
from sitesift.store import backends
backends.FROZEN_SECONDS, target_delivery.LEASE = 2, datetime.timedelta(seconds=4)
from sitesift.runners import queue  # Only now, as it copies a limit.
queue.STALLED_SECONDS = 5
runpy.run_module("sitesift", run_name="__main__")
"""
PROGRAM = ("-m", "sitesift") if os.environ.get("SITESIFT_TEST_REAL_TIMES") else ("-c", IMPATIENT)


@pytest.fixture
def store(service):
    return store_of(service)


@pytest.fixture
def observer(postgres_database):
    with psycopg.connect(postgres_database, autocommit=True) as connection:
        yield connection


def queue(store, target, *prices, **details):
    watch_id = samples.edit(store, samples.add(store, name=target).id, paused=True).id
    messages = [samples.message(watch_id, price, target, trusted=True) for price in prices]
    samples.commit(
        store, watch_id, messages=[replace(one, notice=replace(one.notice, **details)) for one in messages]
    )


def heard(site, path="/hook"):
    return [event["summary"] for request in site.hits(path) for event in json.loads(request.body)["events"]]


def sessions(observer, wait_event, query=""):
    """How many sessions wait for this, in a statement that holds that text."""
    found = "SELECT FROM pg_stat_activity WHERE wait_event = %s AND strpos(query, %s) > 0"
    return observer.execute(found, [wait_event, query]).rowcount


def freeze(worker):
    worker.process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, worker.process.pid, os.WSTOPPED)


def others_carry_on(pool, store):
    frozen_at = time.monotonic()
    pool.start(program=PROGRAM)
    wait_until(lambda: not store.outbox.count(), A_MINUTE - (time.monotonic() - frozen_at))
    print(f"carried on after {time.monotonic() - frozen_at:.0f} s")


def thaw_and_stop(worker):
    """A worker lets what it is sending arrive, so once it has ended, all that it would send is known."""
    worker.process.send_signal(signal.SIGCONT)
    time.sleep(1)
    assert worker.stop() == 0
    assert "Traceback" not in worker.output


def test_one_that_freezes_between_statements_stops_no_target_for_long(pool, store, site, observer):
    site.fallback, hook = "ok", site.url("/hook")
    queue(store, hook, "20", "19")
    with observer.transaction():
        observer.execute("SELECT FROM outbox FOR UPDATE")
        [frozen] = pool.start(program=PROGRAM)
        wait_until(lambda: observer.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        freeze(frozen)  # With the target's lock, in the middle of its claim.
    others_carry_on(pool, store)
    thaw_and_stop(frozen)
    assert heard(site) == ["20", "19"]


def test_one_that_freezes_while_it_reads_a_long_reply_is_ended_by_the_others(
    pool, store, site, observer, postgres_database
):
    site.fallback, hook = "ok", site.url("/hook")
    queue(store, hook, "20", type=EventType.NOTE, template="x" * 20_000_000)  # More than sockets buffer.
    with psycopg.connect(postgres_database) as blocker:
        with store.database.writing(lock_name(key_of(hook))):
            [frozen] = pool.start(program=PROGRAM)
            wait_until(lambda: sessions(observer, "advisory"))
            blocker.execute("LOCK TABLE outbox")
        wait_until(lambda: sessions(observer, "relation", "outbox.notice"))
        freeze(frozen)
    wait_until(lambda: sessions(observer, "ClientWrite"))
    others_carry_on(pool, store)
    thaw_and_stop(frozen)
    assert heard(site) == ["20"]
    assert "frozen process" in pool.workers[1].output


def test_one_that_thaws_after_its_lease_sends_no_old_price_after_a_new_one(pool, store, site, gate):
    site["/hook"] = gate
    queue(store, site.url("/hook"), "20", "19", "18")
    [frozen] = pool.start(program=PROGRAM)
    wait_until(gate.reached.is_set)
    freeze(frozen)
    gate.opened.set()
    others_carry_on(pool, store)
    thaw_and_stop(frozen)
    assert heard(site) == ["20", "20", "19", "18"]


def test_no_long_task_is_ended_nor_another_programs_session_nor_one_that_blocks_nobody(
    store, observer, postgres_database, monkeypatch
):
    async def ended():
        async with open_queue(store) as queue:
            return await queue.end_frozen_sessions()

    def wait_for_lock(name):
        with store.database.writing(name):
            pass

    monkeypatch.setattr("sitesift.runners.queue.FROZEN_SECONDS", 1)
    install(store)
    with (
        ThreadPoolExecutor() as threads,
        psycopg.connect(postgres_database, application_name="other") as foreign,
        psycopg.connect(postgres_database, application_name="sitesift") as harmless,
        store.database.writing("import", long=True),
    ):
        harmless.execute("SELECT FROM watches")
        foreign.execute("LOCK TABLE events")
        threads.submit(store.events.count)
        threads.submit(wait_for_lock, "import")
        wait_until(lambda: sessions(observer, "relation") and sessions(observer, "advisory"))
        time.sleep(1.2)
        assert asyncio.run(ended()) == 0
        foreign.execute("SET application_name = sitesift")
        wait_until(lambda: asyncio.run(ended()) == 1, 10)
        foreign.close()
