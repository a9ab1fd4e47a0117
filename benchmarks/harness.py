"""Serve pages on loopback, and measure what the command costs. Unix only."""

import asyncio
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from typing import NamedTuple

from aiohttp import web

COMMAND = [sys.executable, "-m", "sitesift"]
ADDED_AT_ONCE = 5000


class Cost(NamedTuple):
    output: str
    seconds: float  # Of CPU time, with that of child processes.
    megabytes: float  # Of the largest process.


class Server:
    """Answers /0, /1 and so on with `page(number)`, which a benchmark may replace at any time."""

    def __init__(self):
        self.page = None
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), loop).result()

    async def _start(self):
        runner = web.ServerRunner(web.Server(self._answer))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    async def _answer(self, request):
        return web.Response(body=self.page(int(request.path[1:])), content_type="text/html")


def run(arguments, environment=None):
    command = [*COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return Cost(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@contextmanager
def watching(server, watches, options=()):
    """The environment of a new database that watches the server's first pages, with no polite delays."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {
            "SITESIFT_DB": f"{scratch}/benchmark.db",
            "SITESIFT_HOST_DELAY": "0",
            "SITESIFT_HOST_CONCURRENCY": "16",
            "SITESIFT_CONFIRM_DELAY": "0",
        }
        urls = [f"{server.url}/{number}" for number in range(watches)]
        for start in range(0, watches, ADDED_AT_ONCE):
            run(["add", *options, *urls[start : start + ADDED_AT_ONCE]], environment)
        yield environment
