"""How soon `auto` finds changes, beside a fixed interval that makes as many fetches. A seeded simulation."""

import argparse
import math
import random
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from statistics import fmean

from sitesift.rules.schedule import next_check, observed

START = datetime(2026, 1, 1, tzinfo=UTC)
HOUR, DAY = 3600, 86_400


def change_times(dice: random.Random, seconds: float, phases: int) -> list[float]:
    """A Poisson process. Each phase draws its mean gap log-uniformly, from an hour to a year."""
    moments = []
    for phase in range(phases):
        gap = math.exp(dice.uniform(math.log(HOUR), math.log(365 * DAY)))
        moment = seconds * phase / phases
        while (moment := moment + dice.expovariate(1 / gap)) < seconds * (phase + 1) / phases:
            moments.append(moment)
    return moments


def follow(pages: list[list[float]], every: str, seconds: float) -> tuple[int, list[list[float]]]:
    """The number of fetches, and for each page how long each change waited to be seen."""
    fetches, delays = 0, []
    for watch_id, changes in enumerate(pages):
        now, rate, waits = START, {}, []
        while (now - START).total_seconds() < seconds:
            before, now = now, next_check(every, None, now, watch_id=watch_id, rate=rate)
            clock = (now - START).total_seconds()
            found = changes[len(waits) : bisect_right(changes, clock)]
            waits += [clock - moment for moment in found]
            rate = observed(rate, now - before, bool(found))
            fetches += 1
        delays.append(waits)
    return fetches, delays


def compare(count: int, days: int, phases: int, seed: int) -> float:
    """Print both schedules' figures, and return the share of the mean delay that `auto` saves."""
    dice, seconds = random.Random(seed), days * DAY
    pages = [change_times(dice, seconds, phases) for _ in range(count)]
    results = {"auto": follow(pages, "auto", seconds)}
    fixed = f"{seconds * count / results['auto'][0]:.0f}s"
    results[fixed] = follow(pages, fixed, seconds)
    means = []
    for every, (fetches, delays) in results.items():
        means.append(fmean(wait for waits in delays for wait in waits))
        by_page = fmean(fmean(waits) for waits in delays if waits)
        by_change, by_page = (timedelta(seconds=round(mean)) for mean in (means[-1], by_page))
        print(f"  {every:>6}: {fetches:,} fetches; mean delay {by_change} a change, {by_page} a page")
    return 1 - means[0] / means[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--days", type=int, default=90)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for label, phases in ("Steady rates", 1), ("Rates that shift twice", 3):
        print(label)
        saved = compare(arguments.pages, arguments.days, phases, arguments.seed)
        print(f"  auto finds changes {saved:.0%} sooner")


if __name__ == "__main__":
    main()
