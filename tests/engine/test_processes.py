"""What real processes must live through."""

import itertools
import json
import os
import subprocess
import sys
import time
import zlib
from threading import Event

import pytest

from sitesift.check.detect import detect
from sitesift.engine import detector_pool
from sitesift.service import Service
from sitesift.service.internal import store_of
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.store.samples import end_leases

PATHS = [f"/pot-{n:02}" for n in range(30)]
CHECK = [sys.executable, "-m", "sitesift", "check", "--all", "--json"]


def kill_when(condition):
    with subprocess.Popen(CHECK, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not condition():
            time.sleep(0.002)
        process.kill()


def test_no_alert_is_lost_when_checks_are_killed(monitor, database, site, monkeypatch):
    monkeypatch.setenv("SITESIFT_DB", database)
    hook = Hook(site, seconds=0.03)
    site.fallback = teapot()
    for path in PATHS:
        monitor.add(site.url(path), notify=hook.url)
    monitor.check()
    site.fallback = teapot("21.00")
    site.requests.clear()

    kill_when(lambda: len(site.requests) >= 40)
    kill_when(lambda: len(hook.messages) >= 5)
    with Service.open(database) as service:  # Rather than wait for the dead processes' claims to run out.
        end_leases(store_of(service))
    monitor.check(all=True)

    assert all(any(path in message for message in hook.messages) for path in PATHS)
    assert {len(monitor.versions(watch)) for watch in monitor.watches()} == {2}


def test_endless_pages_fail_and_harm_no_other(cli, site):
    def drip():
        for _ in range(100):
            time.sleep(0.3)
            yield b"<p>more</p>"

    packer, megabyte = zlib.compressobj(wbits=31), b"x " * 500_000
    bomb = b"".join(packer.compress(megabyte) for _ in range(100)) + packer.flush()
    site["/huge"] = lambda _: Response(itertools.repeat(megabyte, 1000))
    site["/bomb"] = Response(bomb, headers={"Content-Encoding": "gzip"})
    site["/slow"] = lambda _: Response(drip())
    site["/file"] = Response("", 302, {"Location": "file:///nowhere"})
    site["/teapot"] = teapot()
    cli("add", *map(site.url, site.pages))

    ran = subprocess.run(CHECK, env=os.environ | {"SITESIFT_TIMEOUT": "4"}, capture_output=True, check=True)

    statuses = {line["url"]: line["status"] for line in map(json.loads, ran.stdout.splitlines())}
    assert statuses == dict.fromkeys(map(site.url, site.pages), "error") | {site.url("/teapot"): "first"}


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core reads in a thread")
def test_a_large_batch_is_read_in_other_processes(monitor, database, site, monkeypatch):
    site.fallback = teapot()
    for path in PATHS[:4]:
        monitor.add(site.url(path))
    monitor.check()
    site.fallback = teapot("21.00")
    monkeypatch.setattr(detector_pool, "_PAGES_WORTH_PROCESSES", 4)
    monkeypatch.setattr("sitesift.check.detect.PageReader", None)  # Only in this process.

    with Service.open(database) as service:
        results = list(service.check(service.to_check(everything=True), parallel=True))

    assert [result.summary for result in results] == ["Now 24.50 → 21.00 EUR"] * 4


def test_a_large_page_is_read_in_another_process(monitor, database, site, monkeypatch):
    site.fallback = teapot() + " " * 2_000_000
    monitor.add(site.url(PATHS[0]))
    monitor.check()
    site.fallback = teapot("21.00") + " " * 2_000_000
    monkeypatch.setattr("sitesift.check.detect.PageReader", None)  # Only in this process.

    with Service.open(database) as service:
        [result] = service.check(service.to_check(everything=True), parallel=True)

    assert result.summary == "Now 24.50 → 21.00 EUR"


def test_large_pages_hold_up_no_small_one(monitor, database, site, monkeypatch):
    small_one_is_done = Event()

    def slow_if_large(check, fetches):
        assert not fetches[-1].page.is_large or small_one_is_done.wait(30)
        return detect(check, fetches)

    site.fallback = teapot() + " " * 2_000_000
    site["/small"] = teapot()
    for path in [*PATHS[:20], "/small"]:
        monitor.add(site.url(path))
    monkeypatch.setattr(detector_pool, "detect", slow_if_large)

    with Service.open(database) as service:
        results = service.check(service.to_check(everything=True))
        assert next(results).url == site.url("/small")
        small_one_is_done.set()
        assert [result.status for result in results] == ["first"] * 20
