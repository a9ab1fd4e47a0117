"""What a large list costs to keep, and how quickly `rows` gives it back.

    python benchmarks/rows.py [--rows 10000] [--checks 100]

One `--items` watch follows a price list, in which 1% of the prices change before each check.
"""

import argparse
import random
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

from harness import Server, run, watching

SHARE_CHANGED = 0.01
RUNS = 7
ADJECTIVES = ["Steel", "Copper", "Glass", "Enamel", "Travel", "Classic", "Quiet", "Compact"]
NOUNS = ["kettle", "teapot", "jug", "strainer", "caddy", "tray", "cup", "warmer"]
QUESTIONS = {
    "`list`, for the start-up alone": ["list"],
    "`rows`": ["rows", 1],
    "`rows`, as JSON lines": ["rows", 1, "--format", "jsonl"],
    "`rows`, as CSV": ["rows", 1, "--format", "csv"],
    "`rows --history`, as JSON lines": ["rows", 1, "--history", "--format", "jsonl"],
}


def price_list(cents):
    rows = (
        f'<tr><td><a href="/item/{number}">{ADJECTIVES[number % 8]} {NOUNS[number // 8 % 8]} {number}</a>'
        f"</td><td>K-{number:05}</td><td>{price / 100:.2f} €</td></tr>"
        for number, price in enumerate(cents)
    )
    head = "<tr><th>Product</th><th>Code</th><th>Price</th></tr>"
    return f"<title>Price list</title><h1>Price list</h1><table>{head}{''.join(rows)}</table>".encode()


def stored(database):
    """The lines of history, and the megabytes of the whole file."""
    with closing(sqlite3.connect(database)) as connection:
        [lines] = connection.execute("SELECT count(*) FROM row_history").fetchone()
    return lines, Path(database).stat().st_size / 1e6


def timed(arguments, environment):
    start = time.perf_counter()
    cost = run(arguments, environment)
    return time.perf_counter() - start, cost


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--checks", type=int, default=100)
    given, chance, server = parser.parse_args(), random.Random(1), Server()
    cents = [chance.randrange(200, 50_000) for _ in range(given.rows)]
    changed = round(SHARE_CHANGED * given.rows)
    server.page = lambda _: price_list(cents)

    with watching(server, 1, ["--items"]) as environment:
        first, seconds = stored(environment["SITESIFT_DB"]), []
        for _ in range(given.checks):
            for number in chance.sample(range(given.rows), changed):
                cents[number] += chance.randint(1, 100)
            seconds.append(run(["check", "--all"], environment).seconds)
        last = stored(environment["SITESIFT_DB"])
        megabytes = len(price_list(cents)) / 1e6
        print(f"{given.rows:,} rows on a page of {megabytes:.1f} MB; {given.checks * changed:,} changes.")
        print(
            "At first: {:,} lines of history, {:.1f} MB. At last: {:,} lines, {:.1f} MB.".format(
                *first, *last
            )
        )
        print(f"A check: {statistics.median(seconds):.1f} CPU seconds, start-up included.")

        print("\n| | Lines | Seconds | CPU seconds |\n|---|--:|--:|--:|")
        for question, arguments in QUESTIONS.items():
            waits, costs = zip(*(timed(arguments, environment) for _ in range(RUNS)), strict=True)
            lines, cpu = len(costs[0].output.splitlines()), statistics.median(cost.seconds for cost in costs)
            print(f"| {question} | {lines:,} | {statistics.median(waits):.2f} | {cpu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
