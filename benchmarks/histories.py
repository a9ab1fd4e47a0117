"""What a check costs when a real page has changed as it really did.

    python benchmarks/histories.py FOLDER...

Each FOLDER holds the captures of one page, named in their order. A watch is one step: it has seen a capture,
and is timed on the next one that differs. Start-up is measured with one watch and subtracted.
"""

import argparse
import sys
from itertools import pairwise
from pathlib import Path

from harness import Server, run, watching

WAYS = {"whole page": [], "main content": ["--main-content"], "with a rule": ["--when", "size >= 3 words"]}
STEPS_A_HISTORY = 4


def steps_of(folder):
    pages = (path.read_bytes() for path in sorted(folder.glob("*.html")))
    steps = [(old, new) for old, new in pairwise(pages) if old != new]
    return steps[:: len(steps) // STEPS_A_HISTORY + 1]


def measure(server, steps, options):
    server.page = lambda number: steps[number][0]
    with watching(server, len(steps), options) as environment:
        run(["check", "--all"], environment)
        server.page = lambda number: steps[number][1]
        return run(["check", "--all"], environment)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    steps = [step for folder in parser.parse_args().folders for step in steps_of(folder)]
    if len(steps) < 2:
        sys.exit("these folders hold fewer than two steps from one .html file to another")

    server, size = Server(), sum(len(new) for _, new in steps) / len(steps) / 1000
    print(
        f"{len(steps)} steps, on pages of {size:.0f} KB on average\n\n| | CPU ms | Peak MB |\n|---|--:|--:|"
    )
    for way, options in WAYS.items():
        one, many = measure(server, steps[:1], options), measure(server, steps, options)
        each = 1000 * (many.seconds - one.seconds) / (len(steps) - 1)
        print(f"| {way} | {each:.1f} | {many.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
