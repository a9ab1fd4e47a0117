"""The CPU time of `sitesift.read`, from bytes to each reading, on the pages in some folders."""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import sitesift

READINGS = ("text", "product", "items", "entities")
SIZES = range(100_000, 200_000)  # Bytes: pages of about 150 KB.


def milliseconds(body):
    """What each reading adds to those before it. The first includes the parse."""
    reading, costs = sitesift.read(body), {}
    for name in READINGS:
        start = time.process_time()
        getattr(reading, name)
        costs[name] = 1000 * (time.process_time() - start)
    return costs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    files = sorted(file for folder in parser.parse_args().folders for file in folder.rglob("*.html"))
    bodies = [file.read_bytes() for file in files if file.stat().st_size in SIZES]
    for body in bodies[:: len(bodies) // 10 + 1]:  # Loads the model and the word lists.
        milliseconds(body)
    costs = defaultdict(list)
    for body in bodies:  # Once each, since a second reading would find the page's tags in a cache.
        own = milliseconds(body)
        for name, cost in (own | {"all": sum(own.values())}).items():
            costs[name].append(cost)
    print(f"{len(bodies)} pages of {fmean(map(len, bodies)) / 1000:.0f} KB on average")
    print(f"{'CPU ms':10}    mean  median")
    for name, values in costs.items():
        print(f"{name:10}{fmean(values):8.1f}{median(values):8.1f}")


if __name__ == "__main__":
    main()
