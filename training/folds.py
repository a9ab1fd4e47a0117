"""Folds for cross-validation, by site: the pages of one site are too alike to test each other."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

FOLDS = 5


def folds(sites: Iterable[str], count: int = FOLDS) -> Iterator[tuple[list[str], list[str]]]:
    """The sites to fit on and the sites to score, for each fold. Every site is scored once.

    The sites are dealt out in the order of their names' hashes, which is the same in every run.
    """
    shuffled = sorted(set(sites), key=lambda site: sha256(site.encode()).digest())
    for number in range(min(count, len(shuffled))):
        held_out = shuffled[number::count]
        yield sorted(set(shuffled).difference(held_out)), sorted(held_out)
