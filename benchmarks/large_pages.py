"""The time and memory that very large pages take, and whether they hold up a small one.

python benchmarks/large_pages.py
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path

from harness import COMMAND, Server, run, watching


def table(rows, edited=None):
    def row(number):
        price = f"{number % 900 + 1}.{99 if number == edited else 50}"
        return (
            f'<tr><td>Part {number}</td><td><a href="/parts/{number}">Bracket, size {number * 7}</a></td>'
            f"<td>{price} EUR</td><td>{number % 40} in stock</td></tr>\n"
        )

    head = "<tr><th>Part</th><th>Name</th><th>Price</th><th>Stock</th></tr>"
    body = "".join(map(row, range(rows)))
    return f"<html><title>Parts</title><h1>Parts</h1><table>{head}{body}</table></html>".encode()


def report(name, cost):
    print(f"| {name} | {cost.seconds:.1f} | {cost.megabytes:.0f} |", flush=True)


def seconds_to_each_result(server):
    """Two large tables change, and so does a small one that is checked after them."""
    sizes = [50_000, 50_000, 20]
    server.page = [table(rows) for rows in sizes].__getitem__
    with watching(server, len(sizes)) as environment:
        run(["check", "--all"], environment)
        server.page = [table(rows, edited=7) for rows in sizes].__getitem__
        started, command = time.monotonic(), [*COMMAND, "check", "--all", "--json"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            return [
                (sizes[json.loads(line)["id"] - 1], time.monotonic() - started) for line in process.stdout
            ]


def main():
    print("| | CPU s | Peak MB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        old, new = Path(scratch, "old.html"), Path(scratch, "new.html")
        old.write_bytes(table(144_000))
        new.write_bytes(table(144_000, edited=70_000))
        report(f"diff of {old.stat().st_size / 1e6:.1f} MB", run(["diff", old, new]))
        old.write_bytes(table(50_000))
        report("learning 50,000 rows", run(["learn", old, "--records", "-o", Path(scratch, "wrapper.json")]))
    print()
    for rows, seconds in seconds_to_each_result(Server()):
        print(f"{rows:,} rows: checked after {seconds:.1f} s")


if __name__ == "__main__":
    main()
