"""Settle a field's value: the marks on each example page vote, and then those pages do."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from sitesift.document.values import parse_number
from sitesift.extract.fields.contexts import Survey
from sitesift.extract.fields.marks import Field, Mark, Reading
from sitesift.extract.fields.merit import merit
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.outline import Span
from sitesift.extract.spelling import fold

LEAST_CONFIDENCE = 0.4
_NUMBER = re.compile(r"\d[\d., ]{0,15}")
# A mark that finds nothing votes for null as weakly as one that finds a poor match votes for that.
ABSENT = 0.15
# What still says the same as on the example page may be template that matched the example by chance.
UNCHANGED = 0.6
POWER = 3
SAMPLE_POWER = 6
_CERTAIN = 0.85
LEAST_SHARE = 0.08
ECHO = 0.25
RANK = 0.8


class Voter(NamedTuple):
    mark: Mark
    weight: float


class Poll:
    """The voters of one field."""

    def __init__(self, field: Field) -> None:
        self._voters: dict[Survey, list[Voter]] = defaultdict(list)
        for voter in ranked(field.name, field.marks):
            self._voters[voter.mark.sample].append(voter)
        self._has_decoys = any(mark.decoy for mark in field.marks)
        self._has_lists = any(len(mark.spans) > 1 for mark in field.marks)

    def main_place(self, sample: Survey) -> Span | None:
        """Where the field stands on an example page; in its body, if it does."""
        spans = [voter.mark.spans[0] for voter in self._voters.get(sample, [])]
        return min(spans, key=lambda span: span.box.is_data or span.box.tag == "title", default=None)

    def decide(self, pairings: Mapping[Survey, Pairing]) -> Reading | None:
        """`pairings` has the example pages that are most like the page first."""
        votes = _Votes()
        for sample, pairing in pairings.items():
            if (voters := self._voters.get(sample)) and (reading := _among_marks(voters, pairing)):
                best = voters[0].mark
                trust = (best.tally.right + 2) / (best.tally.right + best.tally.wrong + 2)
                if self._has_lists and len(best.spans) == 1 and not best.decoy:
                    trust *= 0.3  # A page with one value does not show how several are set.
                trust *= 0.9 if best.decoy else 1.0
                votes.add(None if best.decoy else reading, trust * reading.confidence**SAMPLE_POWER)
                if reading.confidence >= _CERTAIN and trust == 1 and not self._has_decoys:
                    break
        reading = votes.winner()
        return reading if reading and reading.confidence >= LEAST_CONFIDENCE else None


def ranked(field: str, marks: Iterable[Mark]) -> list[Voter]:
    """The weightiest first, without those that could never outvote the best of their page."""
    voters = []
    seen: Counter[Hashable] = Counter()
    for mark, weight in sorted(((mark, _weight(field, mark)) for mark in marks), key=lambda each: -each[1]):
        family = mark.sample, mark.spans[0].box.tag if mark.spans[0].attribute else mark.spans[0].box.path
        voters.append(Voter(mark, weight * ECHO ** seen[family] * RANK ** seen[mark.sample]))
        seen.update((family, mark.sample))
    voters.sort(key=lambda voter: -voter.weight)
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
            votes.add(None, weight * ABSENT * (0.3 if mark.spans[0].box.is_data else 1))
        remaining -= weight
        if votes.lead() > 2 * remaining:
            break
    return votes.winner()


class _Votes:
    def __init__(self) -> None:
        self._totals: dict[tuple[str, ...], float] = defaultdict(float)
        self._surest: dict[tuple[str, ...], float] = defaultdict(float)
        self._best: dict[tuple[str, ...], tuple[tuple[bool, float], Reading | None]] = {}

    def add(self, reading: Reading | None, vote: float) -> None:
        key = tuple(map(_gist, reading.values)) if reading else ()
        self._totals[key] += vote
        # Of the spellings of a number, give the one that the page shows.
        rank = (
            bool(reading and _NUMBER.fullmatch(reading.values[0]) and not reading.spans[0].box.is_data),
            vote,
        )
        if key not in self._best or rank > self._best[key][0]:
            self._best[key] = rank, reading
        self._surest[key] = max(self._surest[key], reading.confidence if reading else 0.0)

    def lead(self) -> float:
        first, second, *_ = *sorted(self._totals.values(), reverse=True), 0.0
        return first - second

    def winner(self) -> Reading | None:
        """Its confidence is lowered by the share of the votes that went to others."""
        if not any(self._totals.values()):
            return None
        key = max(self._totals, key=self._totals.__getitem__)
        share = self._totals[key] / sum(self._totals.values())
        if len(key) == 1:
            # A page may name only the first author at the top, and all of them further down.
            fuller = (
                each
                for each in self._totals
                if each[:1] == key and self._totals[each] > self._totals[key] / 5
            )
            key = max(fuller, key=len)
        reading = self._best[key][1]
        return reading and reading._replace(confidence=self._surest[key] * (0.5 + 0.5 * share))


def _gist(value: str) -> str:
    """The same for `1,299.00` on the page and `1299.0` in its data."""
    number = parse_number(value) if _NUMBER.fullmatch(value) else None
    return fold(value) if number is None else str(number.normalize())
