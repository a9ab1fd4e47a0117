import signal
import sys
import time
from itertools import pairwise

import pytest
from sqlalchemy import text

from sitesift.errors import StoreError
from sitesift.runners.host_jobs import JOB_SECONDS
from sitesift.runners.queue import install
from sitesift.service import Service, restore
from sitesift.service.internal import store_of
from tests.catalogue import Catalogue
from tests.chat import SUMMARY
from tests.databases import PostgresServer
from tests.runners.processes import TIMEOUT, WorkerPool, checked, make_due, wait_until, watch
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.store.samples import everything


def sql(service, statement):
    with store_of(service).database.writing() as connection:
        result = connection.execute(text(statement))
        return result.scalar() if result.returns_rows else None


def rows(service, table):
    return sql(service, f"SELECT count(*) FROM sitesift_queue.procrastinate_{table}")


def test_on_sqlite_it_says_what_to_do_and_makes_no_database(cli, tmp_path):
    ran = cli("worker")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "need PostgreSQL" in ran.err
    assert not (tmp_path / "sitesift.db").exists()


def test_without_the_extra_it_names_the_extra(cli, monkeypatch, postgres_database):
    monkeypatch.setenv("SITESIFT_DB", postgres_database)
    monkeypatch.setitem(sys.modules, "procrastinate", None)
    ran = cli("worker")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "sitesift[postgres]" in ran.err


def test_a_database_that_cannot_be_opened_is_one_line_without_the_password(cli, monkeypatch, postgres_server):
    monkeypatch.setenv("SITESIFT_DB", postgres_server.url("absent").replace("@", ":hunter2@"))
    ran = cli("worker")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "hunter2" not in ran.err


def test_a_postgresql_that_is_too_old_is_refused(service, monkeypatch):
    monkeypatch.setattr("sitesift.runners.queue._MIN_POSTGRES_VERSION", 99)
    with pytest.raises(StoreError, match="PostgreSQL 99 or later"):
        install(store_of(service))


def test_workers_started_together_on_an_empty_database_check_notify_and_leave_no_jobs(
    pool, postgres_database, site
):
    workers = pool.start(3)
    site["/teapot"], hook = teapot(), Hook(site)
    with Service.open(postgres_database) as service:
        ids = watch(service, [site.url("/teapot")], notify=[hook.url])
        wait_until(lambda: checked(service, ids))
        site["/teapot"] = teapot("19.99")
        make_due(service, ids)
        wait_until(lambda: hook.messages and not service.notifications.count() and not rows(service, "jobs"))
        assert sum(worker.has_led for worker in workers) == 1
        assert [worker.stop() for worker in workers] == [0, 0, 0]
        assert [rows(service, table) for table in ("jobs", "events", "workers")] == [0, 0, 0]
    assert len(hook.messages) == 1
    assert "19.99" in hook.messages[0]
    assert not any("again" in worker.output for worker in workers)


def test_workers_ask_a_language_model_once_and_check_its_host_meanwhile(chat, pool, service, site):
    pool.start(2)
    site.fallback, hook = teapot(), Hook(site)
    asked = watch(service, [site.url("/asked")], summarize=True, notify=[hook.url])
    wait_until(lambda: checked(service, asked))
    site.fallback = teapot(below="<p>No refunds.</p>")
    chat.may_answer.clear()
    make_due(service, asked)
    assert chat.asked.wait(TIMEOUT)
    wait_until(lambda: not rows(service, "jobs"))  # The host's lock is free.
    others = watch(service, [site.url("/other")])
    wait_until(lambda: checked(service, others))
    assert hook.messages == []
    chat.may_answer.set()
    [message] = wait_until(lambda: hook.messages)
    assert (SUMMARY in message, len(chat.bodies)) == (True, 1)


def test_a_worker_gathers_a_catalogue(pool, service, site):
    shop = Catalogue(site)
    pool.start(1)
    ids = watch(service, [shop.url], gather=True)
    wait_until(lambda: checked(service, ids))
    assert [row.data["title"] for row in store_of(service).rows.present(ids[0])] == shop.names


def test_the_delay_holds_from_one_job_to_the_next_whichever_worker_has_it(pool, service, new_host):
    arrivals = []
    host = new_host(lambda request: arrivals.append(time.monotonic()) or teapot())
    pool.start(3, host_delay=4)  # Longer than the gap between jobs, which would otherwise hide its loss.
    for number in range(4):
        ids = watch(service, [host.url(f"/{number}")])
        wait_until(lambda ids=ids: checked(service, ids))
    # A busy machine may note one arrival late, and so the next too soon after it.
    assert min(later - earlier for earlier, later in pairwise(arrivals)) > 3


def test_no_host_has_more_requests_in_flight_than_allowed(pool, service, new_host):
    in_flight, counts = [], []

    def slow(request):
        in_flight.append(request)
        counts.append(len(in_flight))
        time.sleep(0.1)
        in_flight.pop()
        return teapot()

    host = new_host(slow)
    pool.start(3, host_concurrency=2)
    ids = watch(service, [host.url(f"/{number}") for number in range(80)])
    wait_until(lambda: checked(service, ids))
    assert (len(counts), max(counts)) == (80, 2)


def test_a_stuck_host_with_a_long_backlog_holds_up_no_other(pool, service, new_host, gate):
    stuck, quick = new_host(gate), new_host()
    watch(service, [stuck.url(f"/{number}") for number in range(3000)])
    pool.start(timeout=3 * TIMEOUT)
    wait_until(gate.reached.is_set)
    ids = watch(service, [quick.url()])
    wait_until(lambda: checked(service, ids))
    wait_until(lambda: rows(service, "jobs") == 1)


def test_a_crawl_that_outlasts_its_job_holds_up_no_other_watch_of_its_host(pool, service, new_host, gate):
    host = new_host()
    host["/shop/"], host["/shop/more"] = teapot(below='<a href="more">More</a>'), gate
    crawl = watch(service, [host.url("/shop/")], site=True)
    pool.start(timeout=3 * TIMEOUT)
    wait_until(gate.reached.is_set)
    time.sleep(JOB_SECONDS + 2)
    ids = watch(service, [host.url("/teapot")])
    wait_until(lambda: checked(service, ids))
    gate.opened.set()
    wait_until(lambda: checked(service, crawl))
    assert len(host.hits("/shop/more")) == 1


def test_a_watch_removed_while_it_waits_does_not_keep_its_host_locked(pool, service, new_host, gate):
    host = new_host(gate)
    ids = watch(service, [host.url(f"/{number}") for number in range(80)])
    pool.start(timeout=3 * TIMEOUT, host_concurrency=2)
    wait_until(gate.reached.is_set)
    store_of(service).watches.remove(ids[1:])
    gate.opened.set()
    wait_until(lambda: checked(service, ids[:1]) and not rows(service, "jobs"))


def test_sigterm_lets_begun_checks_finish_and_leaves_the_others_due(pool, service, new_host, gate):
    host = new_host(gate)
    ids = watch(service, [host.url(f"/{number}") for number in range(40)])
    [worker] = pool.start(timeout=3 * TIMEOUT, host_concurrency=2)
    wait_until(gate.reached.is_set)
    worker.process.terminate()
    wait_until(lambda: "stopping" in worker.output)
    gate.opened.set()
    assert worker.process.wait(TIMEOUT) == 0
    done = [found for found in service.watches.get_many(ids) if found.checked_at]
    assert 0 < len(done) == len(host.requests) <= 3
    assert not any(found.error for found in done)
    assert len(service.to_check()) == 40 - len(done)
    assert rows(service, "jobs") == rows(service, "workers") == 0


def test_a_check_that_will_not_end_is_cut_off_and_another_worker_makes_it(pool, service, new_host, gate):
    host = new_host(gate)
    ids = watch(service, [host.url()])
    [first] = pool.start(timeout=3 * TIMEOUT)
    wait_until(gate.reached.is_set)
    pool.start()
    host.fallback = teapot()
    assert first.stop() == 0
    wait_until(lambda: checked(service, ids))
    assert service.watches.get(ids[0]).error is None


def test_a_frozen_worker_loses_its_hosts_and_the_schedule_and_rejoins_later(pool, service, new_host, gate):
    host = new_host(gate)
    ids = watch(service, [host.url()])
    [frozen] = pool.start(timeout=3 * TIMEOUT)
    wait_until(gate.reached.is_set)
    frozen.process.send_signal(signal.SIGSTOP)
    host.fallback = teapot()
    [other] = pool.start()
    wait_until(lambda: checked(service, ids))
    frozen.process.send_signal(signal.SIGCONT)
    gate.opened.set()
    assert other.stop() == 0
    make_due(service, ids)
    wait_until(lambda: not service.to_check())
    assert service.events.count() == 1
    assert "Traceback" not in frozen.output


def test_sigterm_ends_a_worker_whose_database_is_away(new_host, gate, tmp_path):
    with PostgresServer() as server, WorkerPool(database := server.new_database(), tmp_path) as pool:
        with Service.open(database) as service:
            watch(service, [new_host(gate).url()])
        [worker] = pool.start(timeout=3 * TIMEOUT)
        wait_until(gate.reached.is_set)
        server.stop()
        wait_until(lambda: "trying again" in worker.output)
        assert worker.stop() == 0
        assert "Traceback" not in worker.output


def test_a_job_that_could_not_be_marked_done_does_not_lock_its_host_for_good(pool, service, new_host, gate):
    [worker] = pool.start()
    sql(service, "CREATE TABLE obstacle (job bigint REFERENCES sitesift_queue.procrastinate_jobs)")
    ids = watch(service, [new_host(gate).url()])
    wait_until(gate.reached.is_set)
    sql(service, "INSERT INTO obstacle SELECT id FROM sitesift_queue.procrastinate_jobs")
    gate.opened.set()
    wait_until(lambda: "trying again" in worker.output)
    assert "violates foreign key" in worker.output
    sql(service, "DROP TABLE obstacle")
    make_due(service, ids)
    wait_until(lambda: not service.to_check())


def test_the_queue_is_made_anew_only_for_another_procrastinate(service):
    install(store_of(service))
    sql(service, "INSERT INTO sitesift_queue.procrastinate_workers DEFAULT VALUES")
    install(store_of(service))
    assert rows(service, "workers") == 1
    sql(service, "COMMENT ON SCHEMA sitesift_queue IS 'older'")
    install(store_of(service))
    assert rows(service, "workers") == 0


def test_backup_restore_and_copying_pass_over_the_queue(pool, service, postgres_server, site, tmp_path):
    site.fallback = teapot()
    ids = watch(service, [site.url()])
    [worker] = pool.start()
    wait_until(lambda: checked(service, ids))
    before = everything(store_of(service))
    backup, report = service.maintenance.backup(tmp_path / "backup.db")
    assert not report.problems
    assert worker.stop() == 0

    other = postgres_server.new_database()
    with Service.open(other) as copy:
        install(store_of(copy))
        service.maintenance.copy_to(other)
        assert everything(store_of(copy)) == before
        store_of(copy).watches.remove(ids)
        restore(backup, other)
        assert everything(store_of(copy)) == before
        assert rows(copy, "jobs") == 0
    postgres_server.drop_database(other)


def test_a_pause_that_a_host_asked_of_one_worker_binds_another(service, pool, new_host):
    busy, idle = new_host(), new_host()
    busy["/busy"] = Response("", 429, {"Retry-After": "3600"})
    [first] = pool.start()
    refused = watch(service, [busy.url("/busy")])
    wait_until(lambda: checked(service, refused))
    first.stop()

    pool.start()
    held, free = watch(service, [busy.url("/teapot"), idle.url()])
    wait_until(lambda: service.watches.get(held).error and checked(service, [free]))
    assert "asked for a pause" in service.watches.get(held).error
    assert [request.path for request in busy.requests] == ["/busy"]
