"""How fast the web app answers with many watches: at rest, and while its scheduler checks them all."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles
from threading import Thread

from sitesift.model.changes import Kind
from sitesift.model.history import Event, EventType
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.times import now
from sitesift.model.watches import Watch
from sitesift.store import Store

SCREENS = (
    "/",
    "/?unread=1&tag=tag-3",
    "/watches",
    "/watches?q=item-77",
    "/watches?q=17.49+item-77",
    "/watches?state=failing",
    "/watches?page=150",
)
ALERTS_A_WATCH = 5


class Shop(BaseHTTPRequestHandler):
    """Each page is about 60 kB."""

    protocol_version = "HTTP/1.1"
    served = 0

    def do_GET(self) -> None:
        rows = "".join(f'<li><a href="/{n}">Item {n}</a> costs <b>{n}.50</b> EUR</li>' for n in range(900))
        body = f"<title>Shop {self.path}</title><h1>{self.path}</h1><ul>{rows}</ul>".encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
        Shop.served += 1

    def log_message(self, *_: object) -> None:
        pass


def new_watch(number: int, port: int) -> NewWatch:
    url, options = f"http://127.0.0.1:{port}/item-{number}", WatchOptions(tags=(f"tag-{number % 20}",))
    alerts = tuple(
        Event(
            watch_id=0,
            at=now() - timedelta(days=age, seconds=number),
            type=EventType.CHANGED,
            summary="price 19.99 → 17.49",
            texts=(
                f"Steel kettle, model {number}. It holds two litres, and is sent within {age} working days.",
            ),
            alert=True,
            kinds=(Kind.CONTENT,),
            fields={"price": "17.49"},
            previous_fields={"price": "19.99"},
        )
        for age in range(ALERTS_A_WATCH)
    )
    watch = Watch(url=url, options=options, trusted=(url,), created_at=now(), next_check_at=now())
    return NewWatch(watch, events=alerts)


@contextmanager
def serving(database: Path, *flags: str) -> Iterator[HTTPConnection]:
    settings = {"SITESIFT_DB": str(database), "SITESIFT_HOST_DELAY": "0", "SITESIFT_HOST_CONCURRENCY": "16"}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SITESIFT_")}
    command = [sys.executable, "-m", "sitesift", "serve", "--port", "0", *flags]
    with subprocess.Popen(command, env=environment | settings, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield HTTPConnection(re.search(r"//(.*?)/", server.stderr.readline())[1])
        finally:
            server.terminate()
            server.communicate()


def milliseconds(app: HTTPConnection, path: str) -> float:
    started = time.perf_counter()
    app.request("GET", path)
    answer = app.getresponse()
    if not answer.read() or answer.status != 200:
        raise SystemExit(f"{path} answered {answer.status}")
    return (time.perf_counter() - started) * 1000


def measure(app: HTTPConnection, rounds: int) -> None:
    for path in SCREENS:
        _, *times = (milliseconds(app, path) for _ in range(rounds + 1))  # The first compiles templates.
        print(f"  {path:26} median {median(times):5.0f} ms   95% within {quantiles(times, n=20)[-1]:5.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watches", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=40)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), Shop) as shop:
        shop.handle_error = lambda *_: None  # The server hangs up when it is stopped.
        Thread(target=shop.serve_forever, daemon=True).start()
        database = Path(folder, "web.db")
        with Store(database, now) as store:
            store.watches.add([new_watch(number, shop.server_port) for number in range(arguments.watches)])
        print(f"{arguments.watches:,} watches and {arguments.watches * ALERTS_A_WATCH:,} alerts, at rest")
        with serving(database, "--no-scheduler") as app:
            measure(app, arguments.rounds)
        print("While every watch is due and being checked")
        with serving(database) as app:
            while Shop.served < min(100, arguments.watches):
                time.sleep(0.1)
            served, started = Shop.served, time.perf_counter()
            measure(app, arguments.rounds)
            rate = (Shop.served - served) / (time.perf_counter() - started)
            print(f"  {rate:.0f} checks a second meanwhile, {Shop.served:,} in all")


if __name__ == "__main__":
    main()
