"""What one check costs in CPU time and memory, and how long the command takes to start.

    python benchmarks/checks.py FOLDER --watches 300

The pages in FOLDER are served on loopback. Start-up is measured with one watch and subtracted. Unix only.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

from aiohttp import web

# For each scenario: a hidden token, a visible figure, and the status that every check must have.
SCENARIOS = {
    "first": ("a", 10, "first"),
    "identical": ("a", 10, "unchanged"),
    "token": ("b", 10, "unchanged"),
    "changed": ("c", 20, "changed"),
    "reworked": ("d", "<b>30</b>", "changed"),  # The markup differs too.
}
COMMAND = [sys.executable, "-m", "sitesift"]
ADDED_AT_ONCE = 5000


class Server:
    def __init__(self, pages):
        self.pages, self.scenario = pages, "first"
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), loop).result()

    async def _start(self):
        runner = web.ServerRunner(web.Server(self._answer))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    async def _answer(self, request):
        number, (token, figure, _) = int(request.path[1:]), SCENARIOS[self.scenario]
        extra = f'<input type="hidden" name="token" value="{token}{number}"><p>Lot {number}: {figure} EUR</p>'
        head, end, tail = self.pages[number % len(self.pages)].rpartition(b"</body>")
        return web.Response(body=head + extra.encode() + end + tail, content_type="text/html")


def run(arguments, environment):
    """The output, the CPU seconds with those of child processes, and the largest process in MB."""
    with subprocess.Popen([*COMMAND, *arguments], env=environment, stdout=subprocess.PIPE) as process:
        statuses = Counter(json.loads(line).get("status") for line in process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return statuses, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(server, watches, scenarios, options):
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {
            "SITESIFT_DB": f"{scratch}/benchmark.db",
            "SITESIFT_HOST_DELAY": "0",
            "SITESIFT_HOST_CONCURRENCY": "16",
            "SITESIFT_CONFIRM_DELAY": "0",
        }
        urls = [f"{server.url}/{number}" for number in range(watches)]
        for start in range(0, watches, ADDED_AT_ONCE):
            run(["add", "--json", *options, *urls[start : start + ADDED_AT_ONCE]], environment)
        costs = {}
        for server.scenario in scenarios:
            expected = SCENARIOS[server.scenario][2]
            statuses, *costs[server.scenario] = run(["check", "--all", "--json"], environment)
            if statuses != {expected: watches}:
                sys.exit(f"{server.scenario}: expected all {expected}, got {dict(statuses)}")
        return costs


def start_up(*arguments):
    def once():
        started = time.perf_counter()
        subprocess.run([*COMMAND, *arguments], capture_output=True, check=False)
        return time.perf_counter() - started

    return min(once() for _ in range(10))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--watches", type=int, nargs="+", default=[300])
    parser.add_argument("--up-to", choices=SCENARIOS, default="reworked", help="the last scenario to run")
    parser.add_argument("--in-full", action="store_true", help="ignore a part, so that no shortcut applies")
    arguments = parser.parse_args()
    options = ["--ignore", "aside"] if arguments.in_full else []
    scenarios = list(SCENARIOS)[: list(SCENARIOS).index(arguments.up_to) + 1]
    pages = [
        page for path in sorted(arguments.folder.rglob("*.html")) if b"</body>" in (page := path.read_bytes())
    ]
    if not pages:
        sys.exit(f"there is no .html page with a </body> under {arguments.folder}")

    server = Server(pages)
    size = sum(map(len, pages)) / len(pages) / 1000
    print(f"CPU ms a check, on {len(pages)} pages of {size:.0f} KB on average\n")
    print(f"| watches | {' | '.join(scenarios)} | largest process, MB |\n{'|---' * (len(scenarios) + 2)}|")
    one = measure(server, 1, scenarios, options)
    for watches in arguments.watches:
        costs = measure(server, watches, scenarios, options)
        cells = (f"{1000 * (costs[name][0] - one[name][0]) / (watches - 1):.2f}" for name in scenarios)
        print(
            f"| {watches:,} | {' | '.join(cells)} | {max(mb for _, mb in costs.values()):.0f} |", flush=True
        )

    with tempfile.TemporaryDirectory() as scratch:
        old, new = Path(scratch, "old.html"), Path(scratch, "new.html")
        old.write_text("<p>Tea for 4 EUR")
        new.write_text("<p>Tea for 5 EUR")
        for name, *rest in (["--help"], ["diff", old, new]):
            print(f"\n`sitesift {name}` takes {start_up(name, *rest):.2f} s")


if __name__ == "__main__":
    main()
