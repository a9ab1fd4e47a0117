"""Settle a field's value: the marks on each example page vote, and then those pages do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.marks import Field, Mark, Reading
from sitesift.extract.fields.merit import merit
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.spelling import fold

LEAST_CONFIDENCE = 0.3
# A mark that finds nothing votes for null as weakly as one that finds a poor match votes for that.
ABSENT = 0.15
# What still says the same as on the example page may be template that matched the example by chance.
UNCHANGED = 0.6
POWER = 3
SAMPLE_POWER = 6
_CERTAIN = 0.85
LEAST_SHARE = 0.1


class Voter(NamedTuple):
    mark: Mark
    weight: float


class Poll:
    """The voters of one field."""

    def __init__(self, field: Field) -> None:
        self._voters: dict[Survey, list[Voter]] = defaultdict(list)
        for voter in ranked(field.name, field.marks):
            self._voters[voter.mark.sample].append(voter)

    def decide(self, pairings: Mapping[Survey, Pairing]) -> Reading | None:
        """`pairings` has the example pages that are most like the page first."""
        votes = _Votes()
        for sample, pairing in pairings.items():
            if (voters := self._voters.get(sample)) and (reading := _among_marks(voters, pairing)):
                best = voters[0].mark
                trust = (best.tally.right + 2) / (best.tally.right + best.tally.wrong + 2)
                votes.add(None if best.decoy else reading, trust * reading.confidence**SAMPLE_POWER)
                if reading.confidence >= _CERTAIN and not best.tally.wrong:
                    break
        reading = votes.winner()
        return reading if reading and reading.confidence >= LEAST_CONFIDENCE else None


def ranked(field: str, marks: Iterable[Mark]) -> list[Voter]:
    """The weightiest first, without those that could never outvote the best of their page."""
    voters = sorted((Voter(mark, _weight(field, mark)) for mark in marks), key=lambda voter: -voter.weight)
    best = {voter.mark.sample: voter.weight for voter in reversed(voters)}
    return [voter for voter in voters if voter.weight >= best[voter.mark.sample] * LEAST_SHARE]


def _weight(field: str, mark: Mark) -> float:
    right, wrong, doubtful = mark.tally
    record = (1 + right) / (1 + right + 6 * wrong + doubtful)
    return merit(field, mark.sample, mark.spans) * record**1.5


def _among_marks(voters: list[Voter], pairing: Pairing) -> Reading | None:
    votes = _Votes()
    remaining = sum(voter.weight for voter in voters)
    for mark, weight in voters:
        if reading := mark.read(pairing):
            doubt = UNCHANGED if reading.values == mark.values else 1.0
            votes.add(reading, weight * doubt * reading.confidence**POWER)
        else:
            votes.add(None, weight * ABSENT / 2)
        remaining -= weight
        if votes.lead() > remaining:
            break
    return votes.winner()


class _Votes:
    def __init__(self) -> None:
        self._totals: dict[tuple[str, ...], float] = defaultdict(float)
        self._best: dict[tuple[str, ...], tuple[float, Reading | None]] = {}

    def add(self, reading: Reading | None, vote: float) -> None:
        key = tuple(map(fold, reading.values)) if reading else ()
        self._totals[key] += vote
        if key not in self._best or vote > self._best[key][0]:
            self._best[key] = vote, reading

    def lead(self) -> float:
        first, second, *_ = *sorted(self._totals.values(), reverse=True), 0.0
        return first - second

    def winner(self) -> Reading | None:
        """Its confidence is lowered by the share of the votes that went to others."""
        if not any(self._totals.values()):
            return None
        key = max(self._totals, key=self._totals.__getitem__)
        reading, share = self._best[key][1], self._totals[key] / sum(self._totals.values())
        return reading and reading._replace(confidence=reading.confidence * (0.5 + 0.5 * share))
