"""Checks a second with one and two workers, and the scheduler's cost, with a million watches in the table.

It needs Linux and PostgreSQL's programs, starts a database of its own, and prints two Markdown tables.
"""

import argparse
import asyncio
import multiprocessing
import os
import socket
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from statistics import fmean, median

from aiohttp import web
from sqlalchemy import text

from sitesift.model.options import WatchOptions
from sitesift.model.times import now
from sitesift.runners.loops import spread_backlog
from sitesift.runners.queue import open_queue, schedule
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.store import schema

sys.path.append(str(Path(__file__).parents[1]))
from tests.databases import PostgresServer

MAX_PAGES = 60
SHARED_HOSTS, LONE_HOSTS = 16, 400
NOTES = {"same": "", "token": "<!-- {} -->", "changed": "<p>This is edition {} of the page.</p>"}
CROWD_HOSTS = 1900  # Few enough for the queue to hold them all, which makes the worst case possible.
QUICKER_LOADING = "-c max_wal_size=4GB -c maintenance_work_mem=512MB"
HOUR = timedelta(hours=1)
# The crowd is due in the hour after this, so that no worker ever fetches it.
LATER = now() + timedelta(days=365)


class DurableServer(PostgresServer):
    """Unlike the tests' server, its commits wait for the disk."""

    def start(self) -> None:
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories='' {QUICKER_LOADING}"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def pids(self) -> list[int]:
        parent = int((self._folder / "data" / "postmaster.pid").read_text().split()[0])
        return [parent, *(pid for pid, fields in processes().items() if int(fields[1]) == parent)]


def microseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6)


def processes() -> dict[int, list[str]]:
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            found[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()
    return found


def cpu_seconds(pids: list[int]) -> float:
    """Of these processes, and of their children that have ended."""
    ticks = (int(field) for pid, fields in processes().items() if pid in pids for field in fields[11:15])
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


def serve(listeners: list[socket.socket], pages: list[bytes], edition) -> None:
    async def answer(request: web.BaseRequest) -> web.Response:
        _, kind, number = request.path.split("/")
        head, end, tail = pages[int(number) % len(pages)].rpartition(b"</body>")
        note = NOTES[kind].format(edition.value).encode()
        return web.Response(body=head + note + end + tail, content_type="text/html")

    async def run() -> None:
        server = web.Server(answer, access_log=None)
        for listener in listeners:
            await asyncio.get_running_loop().create_server(server, sock=listener)
        await asyncio.Event().wait()

    asyncio.run(run())


class Fixture:
    def __init__(self, server: DurableServer, pages: list[bytes]) -> None:
        self.server, self.url = server, server.new_database()
        addresses = (f"127.0.{1 + at // 250}.{1 + at % 250}" for at in range(SHARED_HOSTS + LONE_HOSTS))
        listeners = [socket.create_server((address, 0)) for address in addresses]
        bases = ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]
        context = multiprocessing.get_context("fork")
        self.edition = context.Value("i")
        context.Process(target=serve, args=(listeners, pages, self.edition), daemon=True).start()
        self.service = Service.open(self.url)
        self.same = self._add([f"{bases[at % SHARED_HOSTS]}/same/{at}" for at in range(1200)])
        self.token = self._add([f"{bases[at % SHARED_HOSTS]}/token/{at}" for at in range(900)])
        self.changed = self._add([f"{bases[at % SHARED_HOSTS]}/changed/{at}" for at in range(300)])
        self.lone = self._add([f"{base}/same/{at}" for at, base in enumerate(bases[SHARED_HOSTS:])])
        self.workers: list[subprocess.Popen[bytes]] = []

    def _add(self, urls: list[str]) -> list[int]:
        return [added.watch.id for added in self.service.watches.add(urls, WatchOptions(every="1h"))]

    def sql(self, statement: str, **values: object):
        with store_of(self.service).database.engine.connect() as connection:
            result = connection.execution_options(isolation_level="AUTOCOMMIT").execute(
                text(statement), values
            )
            return result.one() if result.returns_rows else None

    @contextmanager
    def working(self, count: int) -> Iterator[None]:
        settings = {"DB": self.url, "HOST_DELAY": "0", "HOST_CONCURRENCY": "4", "CONFIRM_DELAY": "0"}
        environment = os.environ | {f"SITESIFT_{name}": value for name, value in settings.items()}
        command = [sys.executable, "-m", "sitesift", "worker"]
        self.workers = [
            subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for _ in range(count)
        ]
        try:
            tables, workers = (
                "SELECT to_regnamespace('sitesift_queue')",
                "sitesift_queue.procrastinate_workers",
            )
            while not self.sql(tables)[0] or self.sql(f"SELECT count(*) FROM {workers}")[0] < count:
                self.pause()
            yield
        finally:
            for worker in self.workers:
                worker.terminate()
                worker.wait()

    def pause(self) -> None:
        if any(worker.poll() is not None for worker in self.workers):
            sys.exit("a worker ended: run 'sitesift worker' by hand to see why")
        time.sleep(0.25)

    def round(self, ids: list[int]) -> str:
        """Check these once. The time is from the first result to the last, so without the wait for a look."""
        store, pids = store_of(self.service), [worker.pid for worker in self.workers]
        store.watches.reschedule(dict.fromkeys(ids, now()))
        before = cpu_seconds(pids), cpu_seconds(self.server.pids())
        while store.backlog.oldest(now(), 1):
            self.pause()
        after = cpu_seconds(pids), cpu_seconds(self.server.pids())
        done = store.watches.get_many(ids)
        seconds = (max(one.checked_at for one in done) - min(one.checked_at for one in done)).total_seconds()
        worker, database = ((end - start) * 1000 / len(ids) for start, end in zip(before, after, strict=True))
        failed = sum(bool(one.error) for one in done)
        return f"{len(ids) / seconds:.0f} | {worker:.1f} | {database:.2f} | {failed}"

    def add_crowd(self, count: int) -> None:
        """Copies of a checked watch. A tenth are on one host, and fall due before the others."""
        later, hour = microseconds(LATER), 3_600_000_000
        host = f"CASE WHEN n % 10 = 0 THEN 0 ELSE 1 + (n - n / 10) % {CROWD_HOSTS} END || '.invalid'"
        url = f"'http://' || {host} || '/page/' || n"
        own = {
            "host": host,
            "host_key": f"substr(sha256(({host})::bytea), 1, 16)",
            "url": url,
            "folded_url": url,
            "fingerprint": "decode(md5(n::text), 'hex')",
            "next_check_at": f"{later} + (random() * {hour})::bigint - (n % 10 = 0)::int * {hour}",
        }
        names = [column.name for column in schema.watches.c if column.name != "id"]
        values = ", ".join(own.get(name, name) for name in names)
        engine = store_of(self.service).database.engine
        for index in schema.watches.indexes:  # Far quicker to build afterwards.
            index.drop(engine)
        self.sql(
            f"INSERT INTO watches ({', '.join(names)}) SELECT {values} "
            f"FROM (SELECT * FROM watches LIMIT 1) AS model, generate_series(1, {count}) AS n"
        )
        for index in schema.watches.indexes:
            index.create(engine)
        self.sql("VACUUM ANALYZE watches")
        self.sql("CHECKPOINT")


def measure_checks(fixture: Fixture) -> None:
    print(
        "| Pages | Workers | Checks a second | Worker CPU, ms a check | PostgreSQL CPU, ms a check | Failed |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for count in 1, 2:
        with fixture.working(count):
            fixture.round(fixture.token[::10])  # The first checks import what they need.
            print(f"| Identical | {count} | {fixture.round(fixture.same)} |")
            print(f"| Identical, each on a host of its own | {count} | {fixture.round(fixture.lone)} |")
            fixture.edition.value += 1
            print(f"| A token differs | {count} | {fixture.round(fixture.token)} |")
            print(f"| Changed | {count} | {fixture.round(fixture.changed)} |", flush=True)


async def look(fixture: Fixture, moment: datetime, *, again: bool = False) -> str:
    """The median of five looks: each at an empty queue, or `again` at one that has all due hosts."""
    store, seconds = store_of(fixture.service), []
    async with open_queue(store) as queue:
        for _ in range(5):
            if not again:
                fixture.sql("TRUNCATE sitesift_queue.procrastinate_jobs CASCADE")
            started = time.perf_counter()
            queued = await schedule(store, queue.app.job_manager, moment)
            seconds.append(time.perf_counter() - started)
    [due] = fixture.sql(
        "SELECT count(*) FROM watches WHERE NOT paused AND next_check_at <= :by", by=microseconds(moment)
    )
    return f"{due:,} | {queued:,} | {median(seconds) * 1000:.0f}"


def measure_scheduler(fixture: Fixture) -> None:
    fixture.sql("UPDATE watches SET paused = true WHERE id <= :last", last=max(fixture.lone))
    print("\n| The scheduler's look | Watches due | Jobs queued | ms |\n|---|--:|--:|--:|")
    for label, moment, again in [
        ("Nothing is due", LATER - 2 * HOUR, False),
        ("A second's worth is due, behind one host's backlog", LATER + timedelta(seconds=1), False),
        ("All are overdue", LATER + HOUR, False),
        ("All are overdue, and every host has its job", LATER + HOUR, True),
    ]:
        print(f"| {label} | {asyncio.run(look(fixture, moment, again=again))} |", flush=True)
    started = time.perf_counter()
    spread_backlog(fixture.service, LATER + 2 * HOUR)
    seconds = time.perf_counter() - started
    tracemalloc.start()  # It slows what it watches, so memory has a run of its own.
    spread_backlog(fixture.service, LATER + 2 * HOUR)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"\nSpreading that backlog after downtime: {seconds:.1f} s and {peak / 1e6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with .html files, at any depth")
    parser.add_argument("--table", type=int, default=1_000_000, help="watches in the table")
    arguments = parser.parse_args()
    files = sorted(arguments.folder.rglob("*.htm*")) or sys.exit(f"no .html files in {arguments.folder}")
    pages = [file.read_bytes() for file in files[:: max(len(files) // MAX_PAGES, 1)][:MAX_PAGES]]
    with DurableServer() as server:
        fixture = Fixture(server, pages)
        with fixture.service:
            with fixture.working(2):
                fixture.round(fixture.same + fixture.token + fixture.changed + fixture.lone)
            fixture.add_crowd(arguments.table)
            [size] = fixture.sql("SELECT pg_total_relation_size('watches')")
            print(
                f"{arguments.table:,} watches in the table ({size / 1e9:.1f} GB with its indexes); "
                f"{len(pages)} pages of {fmean(map(len, pages)) / 1000:.0f} KB on average.\n"
            )
            measure_checks(fixture)
            measure_scheduler(fixture)


if __name__ == "__main__":
    main()
