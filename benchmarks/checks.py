"""What one check costs in CPU time and memory, and how long the command takes to start.

    python benchmarks/checks.py FOLDER --watches 300

The pages in FOLDER are served on loopback. Start-up is measured with one watch and subtracted.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from harness import COMMAND, Server, run, watching

# For each scenario: a hidden token, a visible figure, and the status that every check must have.
SCENARIOS = {
    "first": ("a", 10, "first"),
    "identical": ("a", 10, "unchanged"),
    "token": ("b", 10, "unchanged"),
    "changed": ("c", 20, "changed"),
    "reworked": ("d", "<b>30</b>", "changed"),  # The markup differs too.
}


def page_in(scenario, pages, number):
    token, figure, _ = SCENARIOS[scenario]
    extra = f'<input type="hidden" name="token" value="{token}{number}"><p>Lot {number}: {figure} EUR</p>'
    head, end, tail = pages[number % len(pages)].rpartition(b"</body>")
    return head + extra.encode() + end + tail


def measure(server, pages, watches, scenarios):
    costs = {}
    with watching(server, watches) as environment:
        for scenario in scenarios:
            server.page, expected = partial(page_in, scenario, pages), SCENARIOS[scenario][2]
            costs[scenario] = run(["check", "--all", "--json"], environment)
            statuses = Counter(json.loads(line)["status"] for line in costs[scenario].output.splitlines())
            if statuses != {expected: watches}:
                sys.exit(f"{scenario}: expected all {expected}, got {dict(statuses)}")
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
    arguments = parser.parse_args()
    scenarios = list(SCENARIOS)[: list(SCENARIOS).index(arguments.up_to) + 1]
    pages = [
        page for path in sorted(arguments.folder.rglob("*.html")) if b"</body>" in (page := path.read_bytes())
    ]
    if not pages:
        sys.exit(f"there is no .html page with a </body> under {arguments.folder}")

    server = Server()
    size = sum(map(len, pages)) / len(pages) / 1000
    print(f"CPU ms a check, on {len(pages)} pages of {size:.0f} KB on average\n")
    print(f"| watches | {' | '.join(scenarios)} | largest process, MB |\n{'|---' * (len(scenarios) + 2)}|")
    one = measure(server, pages, 1, scenarios)
    for watches in arguments.watches:
        costs = measure(server, pages, watches, scenarios)
        cells = (
            f"{1000 * (costs[name].seconds - one[name].seconds) / (watches - 1):.2f}" for name in scenarios
        )
        print(
            f"| {watches:,} | {' | '.join(cells)} | {max(cost.megabytes for cost in costs.values()):.0f} |",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as scratch:
        old, new = Path(scratch, "old.html"), Path(scratch, "new.html")
        old.write_text("<p>Tea for 4 EUR")
        new.write_text("<p>Tea for 5 EUR")
        for name, *rest in (["--help"], ["diff", old, new]):
            print(f"\n`sitesift {name}` takes {start_up(name, *rest):.2f} s")


if __name__ == "__main__":
    main()
