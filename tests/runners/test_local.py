"""The loop that `serve` runs, on every database."""

import threading
from datetime import timedelta

import pytest

from sitesift.errors import StoreError
from sitesift.model.times import now
from sitesift.runners import local, loops
from sitesift.runners.local import running_in_background
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.service.maintenance import Retention
from tests.runners.processes import TIMEOUT, checked, make_due, nothing_due, wait_until, watch
from tests.shop import Hook, teapot

HOUR = timedelta(hours=1)


@pytest.fixture
def service(database, monkeypatch):
    monkeypatch.setenv("SITESIFT_TIMEOUT", str(3 * TIMEOUT))
    monkeypatch.setenv("SITESIFT_HOST_CONCURRENCY", "2")
    monkeypatch.setattr(local, "POLL_SECONDS", 0.1)
    with Service.open(database) as service:
        yield service


def check_now(service):
    return list(service.check(service.to_check(everything=True)))


def test_a_watch_is_checked_each_time_it_falls_due_and_its_change_is_delivered(service, site):
    site["/teapot"], hook = teapot(), Hook(site)
    with running_in_background(service):
        ids = watch(service, [site.url("/teapot")], notify=[hook.url])
        wait_until(lambda: checked(service, ids))
        assert len(site.hits("/teapot")) == 1
        site["/teapot"] = teapot("19.99")
        make_due(service, ids)
        wait_until(lambda: hook.messages and not service.notifications.count())
    assert ["19.99" in message for message in hook.messages] == [True]


def test_a_stuck_host_whose_backlog_fills_a_whole_look_holds_up_no_other(
    service, new_host, gate, monkeypatch
):
    monkeypatch.setattr(local, "_MAX_PER_POLL", 250)
    stuck = new_host(gate)
    watch(service, [stuck.url(f"/{number}") for number in range(300)])
    ids = watch(service, [new_host().url()])
    with running_in_background(service):
        wait_until(lambda: checked(service, ids))
        gate.opened.set()
        wait_until(lambda: nothing_due(service))
    assert len(stuck.requests) == 300


def test_the_loop_goes_on_after_the_database_fails(service, site, monkeypatch, caplog):
    site.fallback, commit = teapot(), store_of(service).commit

    def fail_once(outcomes):
        monkeypatch.setattr(store_of(service), "commit", commit)
        raise StoreError("the disk is full")

    monkeypatch.setattr(store_of(service), "commit", fail_once)
    ids = watch(service, [site.url()])
    with running_in_background(service):
        wait_until(lambda: checked(service, ids))
    assert [(record.message, record.exc_info) for record in caplog.records] == [
        ("the disk is full; trying again shortly", None)
    ]


def test_stopping_cuts_off_a_check_that_will_not_end_and_leaves_it_due(service, new_host, gate, monkeypatch):
    monkeypatch.setattr(loops, "DRAIN_SECONDS", 0.1)
    watch(service, [new_host(gate).url()])
    with running_in_background(service):
        wait_until(gate.reached.is_set)
    assert "sitesift-scheduler" not in [thread.name for thread in threading.enumerate()]
    assert len(service.to_check()) == 1


def test_old_versions_are_dropped_by_the_stored_policy(service, site):
    [watch_id] = watch(service, [site.url()])
    for price in ("1.00", "2.00", "3.00"):
        site.fallback = teapot(price)
        check_now(service)
    service.maintenance.set_retention(Retention(versions=1))
    with running_in_background(service):
        wait_until(lambda: len(store_of(service).versions.of_watch(watch_id)) == 1)


def test_after_downtime_only_the_end_of_the_backlog_is_spread(service, site, monkeypatch):
    monkeypatch.setattr(loops, "MAX_SPREAD", 4)
    site.fallback = teapot()
    *late, just_due = watch(service, [site.url(f"/{number}") for number in range(6)], every="1h")
    check_now(service)
    [unchecked] = watch(service, [site.url("/new")])
    make_due(service, [*late, unchecked], ago=HOUR)
    make_due(service, [just_due])

    loops.spread_backlog(service, moment := now())
    waits = {found.id: (found.next_check_at - moment).total_seconds() for found in service.watches.search()}
    assert [waits[watch_id] for watch_id in late[2:]] == [0, 1, 2]
    assert max(waits[watch_id] for watch_id in [*late[:2], unchecked, just_due]) < 0
