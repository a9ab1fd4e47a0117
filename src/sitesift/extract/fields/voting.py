"""Settle a field's value: the marks on each example page vote, and then those pages do.

The numbers here were set on pages of 16 sites as they are, redesigned, and with values taken out.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from sitesift.document.tree import ValueSpan, grouped
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.marks import FieldMark, FieldMatch, MarkedField
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.prices import replaces
from sitesift.extract.fields.priors import prior
from sitesift.extract.sales import may_have_sale
from sitesift.extract.search import fold
from sitesift.lexicon.values import NUMBER, parse_number

MIN_CONFIDENCE = 0.4
_CERTAIN = 0.85  # With this confidence from one example page, the others are not asked.
# A vote counts by this power of its confidence, so that one close match outweighs several loose ones.
_MARK_EXPONENT, _PAGE_EXPONENT = 3, 6
# A mark that finds nothing votes for null, as weakly as one that finds a poor match votes for that.
# Sites leave values out of their data for many reasons, so there it means less still.
_ABSENT, _ABSENT_FROM_DATA = 0.15, 0.05
# A value that equals the example may be template text that matched it by chance.
_UNCHANGED = 0.6
# Each further mark of a page counts less, and far less if it is built like one before it.
_SAME_PAGE, _SAME_KIND = 0.8, 0.25
_MIN_SHARE = 0.08
_NUMBER = re.compile(rf"(?!.{{17}}){NUMBER}[.,]?")  # A longer one is a code, in which every digit counts.

_Key: TypeAlias = tuple[str, ...]  # The normal form of each value; empty for null.


class Voter(NamedTuple):
    """A mark, and the weight of its vote."""

    mark: FieldMark
    weight: float


class FieldVoters:
    """The voters of one field."""

    def __init__(self, field: MarkedField) -> None:
        self._voters = grouped((voter.mark.sample, voter) for voter in ranked(field))
        self._has_decoys = any(mark.decoy for mark in field.marks)
        self._has_lists = any(len(mark.spans) > 1 for mark in field.marks)

    def main_place(self, sample: PageIndex) -> ValueSpan | None:
        """Where the field stands on an example page; in its body, if it does."""
        spans = [voter.mark.spans[0] for voter in self._voters.get(sample, [])]
        return min(spans, key=lambda span: span.node.is_data or span.node.tag == "title", default=None)

    def decide(self, alignments: Mapping[PageIndex, PageAlignment]) -> FieldMatch | None:
        """The field's value by vote. `alignments` has the example pages that are most like the page first."""
        votes = _Votes()
        for sample, alignment in alignments.items():
            if (voters := self._voters.get(sample)) and (match := _vote_of_page(voters, alignment)):
                leader = voters[0].mark
                trust = self._trust_in(leader)
                votes.add(None if leader.decoy else match, trust * match.confidence**_PAGE_EXPONENT)
                if match.confidence >= _CERTAIN and trust == 1 and not self._has_decoys:
                    break
        match = votes.winner()
        return match if match and match.confidence >= MIN_CONFIDENCE else None

    def _trust_in(self, mark: FieldMark) -> float:
        if mark.decoy:
            return 0.9  # It must be the closer match, not merely as close.
        record = (mark.trials.right + 2) / (mark.trials.right + mark.trials.wrong + 2)
        # An example with one value does not show the markup of a list.
        return record * (0.3 if self._has_lists and len(mark.spans) == 1 else 1.0)


def ranked(field: MarkedField) -> list[Voter]:
    """The field's marks as voters, the heaviest first, without those too light to matter."""
    voters = []
    seen: Counter[Hashable] = Counter()
    for mark, weight in _heaviest_first(Voter(mark, _weight(field.name, mark)) for mark in field.marks):
        span = mark.spans[0]
        kind = mark.sample, span.node.tag if span.attribute else span.node.path
        voters.append(Voter(mark, weight * _SAME_KIND ** seen[kind] * _SAME_PAGE ** seen[mark.sample]))
        seen.update((kind, mark.sample))
    best = {voter.mark.sample: voter.weight for voter in reversed(voters)}
    return _heaviest_first(each for each in voters if each.weight >= best[each.mark.sample] * _MIN_SHARE)


def _heaviest_first(voters: Iterable[Voter]) -> list[Voter]:
    return sorted(voters, key=lambda voter: -voter.weight)


def _weight(field: str, mark: FieldMark) -> float:
    """The mark's prior, lowered by its trials. One wrong value outweighs any good sign."""
    right, wrong, doubtful = mark.trials
    record = (1 + right) / (1 + right + 6 * wrong + doubtful)
    return prior(field, mark.sample, mark.spans) * float(record**1.5)


def _vote_of_page(voters: list[Voter], alignment: PageAlignment) -> FieldMatch | None:
    votes = _Votes()
    remaining = sum(voter.weight for voter in voters)
    for mark, weight in voters:
        if match := mark.read(alignment):
            doubt = _UNCHANGED if match.values == mark.values else 1.0
            votes.add(match, weight * doubt * match.confidence**_MARK_EXPONENT)
        else:
            votes.add(None, weight * (_ABSENT_FROM_DATA if mark.spans[0].node.is_data else _ABSENT))
        remaining -= weight
        if votes.lead() > 2 * remaining:
            break
    winner = votes.winner()
    return winner and (_sale_price(winner, voters, alignment) or winner)


def _sale_price(winner: FieldMatch, voters: list[Voter], alignment: PageAlignment) -> FieldMatch | None:
    """The price that the page shows, if the winner is metadata that still has the struck-out one."""
    span, page = winner.spans[0], alignment.page.tree
    mark = next((mark for mark, _ in voters if mark.price), None)
    if not (mark and (span.attribute or span.node.is_data) and may_have_sale(page)):
        return None
    shown = mark.read(alignment)
    return shown if shown and replaces(page, shown.spans[0], winner.values[0]) else None


class _Votes:
    """A count of weighted votes for values, or for null."""

    def __init__(self) -> None:
        self._totals: dict[_Key, float] = defaultdict(float)
        self._cast: dict[_Key, list[tuple[FieldMatch, float]]] = defaultdict(list)

    def add(self, match: FieldMatch | None, vote: float) -> None:
        key = tuple(map(_vote_key, match.values)) if match else ()
        self._totals[key] += vote
        if match:
            self._cast[key].append((match, vote))

    def lead(self) -> float:
        first, second, *_ = *sorted(self._totals.values(), reverse=True), 0.0
        return first - second

    def winner(self) -> FieldMatch | None:
        """The match with the most votes. Its confidence is lowered by the share that went to others."""
        totals = self._totals
        key = max(totals, key=totals.__getitem__, default=())
        if not key or not totals[key]:
            return None
        share = totals[key] / sum(totals.values())
        if len(key) == 1:
            # A page may name only the first author at the top, and all of them further down.
            longer = (each for each in totals if each[:1] == key and totals[each] * 5 > totals[key])
            key = max(longer, key=len)
        match, _ = max(self._cast[key], key=lambda cast: (_is_a_shown_number(cast[0]), cast[1]))
        surest = max(each.confidence for each, _ in self._cast[key])
        return match._replace(confidence=surest * (0.5 + 0.5 * share))


def _vote_key(value: str) -> str:
    """A form of the value that is equal for `1,299.00` on the page and `1299.0` in its data."""
    number = parse_number(value) if _NUMBER.fullmatch(value) else None
    return fold(value) if number is None else str(number.normalize())


def _is_a_shown_number(match: FieldMatch) -> bool:
    return bool(_NUMBER.fullmatch(match.values[0])) and not match.spans[0].node.is_data
