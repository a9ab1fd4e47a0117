"""Fit the weights that find a region again. The folders are those of benchmarks/regions.py."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.regions import CASES, markup_of, real_trials, sites_in
from sitesift.document.anchors.anchor import parse_anchor
from sitesift.document.anchors.boxes import BoxedPage
from sitesift.document.anchors.evidence import Evidence
from sitesift.document.anchors.finding import weights_for
from sitesift.document.anchors.weights import NewTextWeights, OldTextWeights
from tests.document import region_trials
from tests.document.region_trials import Trial
from tests.extract.redesigns import WAYS
from training import linear
from training.linear import Choice
from training.search import Values, rewrite, values_of

TABLES = (OldTextWeights, NewTextWeights)
PENALTY, STEPS = 0.1, 500
REAL_NOISE = 0.05  # An id may be a position, or pass to another block.
TURNOVERS = (0.0, 0.1, 0.1, 0.6)


def choice_of(site: str, trial: Trial, noise: float = 0.0) -> Choice:
    """The first option is that the region is gone. It is also right if no candidate is."""
    evidence = Evidence(parse_anchor(trial.anchor), BoxedPage(trial.page))
    boxes = evidence.candidates()
    options = [_prefixed(weights_for(box, evidence), evidence.features(box)) for box in boxes]
    right = [at for at, box in enumerate(boxes, 1) if trial.is_region(box.nodes[0].element)]
    return Choice(site, [{}, *options], frozenset(right or [0]), noise=noise)


def _prefixed(table: type, values: Values) -> Values:
    """Both tables are fitted at once."""
    return {f"{table.__name__}.{name}": value for name, value in values.items()}


def choices_of(site: str, files: Sequence[Path], random: Random) -> Iterator[Choice]:
    """The benchmark's cases, with any part of a redesign, and with more or less of the page's text new."""
    for fate, neighbour, is_redesigned in CASES.values():
        ways = (
            [way for way in (*WAYS, region_trials.change_tags) if random.random() < 0.7]
            if random.random() < (0.9 if is_redesigned else 0.2)
            else []
        )
        markup = markup_of(random.choice(files))
        if trial := region_trials.trial(markup, random, fate, neighbour, ways, random.choice(TURNOVERS)):
            yield choice_of(site, trial)
    yield from (choice_of(site, trial, REAL_NOISE) for _, trial in real_trials(files, random))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3, help="trials of each case for each site (3)")
    parser.add_argument("--write", action="store_true", help="rewrite the table")
    args = parser.parse_args()
    choices = [
        choice
        for site, files in sites_in(args.folders).items()
        for number in range(args.rounds)
        for choice in choices_of(site, files, Random(f"{site} {number}"))
    ]
    present = {name: value for table in TABLES for name, value in _prefixed(table, values_of(table)).items()}
    fitted = linear.fit(choices, list(present), penalty=PENALTY, steps=STEPS)
    for title, weights in (("as the table stands", present), ("fitted", fitted)):
        print(f"{title}: {fmean(choice.is_made(weights) for choice in choices):.3f} of {len(choices)}")
    if args.write:
        for table in TABLES:
            rewrite(table, {name: fitted[f"{table.__name__}.{name}"] for name in values_of(table)})


if __name__ == "__main__":
    main()
