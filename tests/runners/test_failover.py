"""Four workers, of which one is killed, on a database that restarts: nothing is lost or recorded twice."""

import os
import re
from collections import Counter
from datetime import timedelta

from sitesift.model.history import EventType
from sitesift.service import Service
from sitesift.service.internal import store_of
from tests.databases import PostgresServer
from tests.runners.processes import TIMEOUT, WorkerPool, make_due, nothing_due, wait_until, watch
from tests.shop import Hook, teapot

WATCHES = int(os.environ.get("SITESIFT_TEST_WATCHES", "1000"))  # 10,000 take three minutes of CPU.
HOSTS = 8
ONE_IN = 4  # Of the pages change.
EACH = WATCHES // HOSTS
LONG = TIMEOUT + WATCHES / 10


def test_every_change_is_recorded_once_and_notified(new_host, site, gate, tmp_path):
    paths = [[f"/{at}/{number}/" for number in range(EACH)] for at in range(HOSTS)]
    changing = {path for of_host in paths for path in of_host[:-1:ONE_IN]}
    hosts = [new_host() for _ in range(HOSTS)]
    hooks = [Hook(site, f"/hook/{number}") for number in range(HOSTS)]

    with (
        PostgresServer() as server,  # Its own, since it is restarted.
        Service.open(database := server.new_database()) as service,
        WorkerPool(database, tmp_path) as pool,
    ):
        ids = [
            watch_id
            for host, hook, of_host in zip(hosts, hooks, paths, strict=True)
            for watch_id in watch(service, map(host.url, of_host), notify=[hook.url], every="1d")
        ]
        pool.start(4, host_concurrency=4, timeout=3 * LONG)
        wait_until(lambda: nothing_due(service), LONG)

        for host, of_host in zip(hosts, paths, strict=True):
            host.pages = dict.fromkeys(of_host[:-1:ONE_IN], teapot("19.99"))
            host[of_host[-1]] = gate  # However quick the machine, the run cannot end before the mayhem.
        make_due(service, ids, timedelta(minutes=2))  # So late that a new leader spreads them out.
        wait_until(lambda: service.events.count(types=[EventType.CHANGED]) >= len(changing) // 10, LONG)
        killed = pool.leader().process
        killed.kill()
        killed.wait()
        pool.leader()
        server.restart()
        gate.opened.set()
        wait_until(lambda: all_checked(service) and not service.notifications.count(), LONG)

        assert sorted(worker.stop() for worker in pool.workers) == [-9, 0, 0, 0]
        assert not any("Traceback" in worker.output for worker in pool.workers)
        path_of = {found.id: path_in(found.url) for found in service.watches.search()}
        recorded = Counter((event.type, path_of[event.watch_id]) for event in service.events.search())
        assert recorded == Counter(
            [(EventType.FIRST, path) for path in path_of.values()]
            + [(EventType.CHANGED, path) for path in changing]
        )
        assert service.maintenance.verify().versions == len(ids) + len(changing)
    assert {path_in(message) for hook in hooks for message in hook.messages} == changing


def all_checked(service):
    """Whether each watch is next due tomorrow. Those that a new leader spread out are brought forward."""
    if not nothing_due(service):
        return False
    spread = store_of(service).backlog.oldest(service.clock() + timedelta(hours=1))
    make_due(service, [watch_id for watch_id, _ in spread])
    return not spread


def path_in(text):
    return re.search(r":\d+(/\d+/\d+/)", text)[1]
