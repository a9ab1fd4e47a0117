"""Settle a field's value: the marks on each example page vote, and then those pages do."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from sitesift.document.tree import ValueSpan, grouped
from sitesift.extract.fields.absence import body_of, is_shown, stands_alone, surroundings
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.marks import FieldMark, FieldMatch, MarkedField
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.prices import replaces
from sitesift.extract.fields.priors import prior
from sitesift.extract.sales import may_have_sale
from sitesift.extract.search import fold
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import NUMBER, parse_number

_NUMBER = re.compile(rf"(?!.{{17}}){NUMBER}[.,]?")  # A longer one is a code, in which every digit counts.

_Key: TypeAlias = tuple[str, ...]  # The normal form of each value; empty for null.


class Voter(NamedTuple):
    """A mark, and the weight of its vote."""

    mark: FieldMark
    weight: float


class FieldVoters:
    """The voters of one field."""

    def __init__(self, field: MarkedField) -> None:
        self._rejects = field.rejects
        self._voters = grouped((voter.mark.sample, voter) for voter in ranked(field))
        self._firsts = {sample: _first_shown(voters) for sample, voters in self._voters.items()}
        self._has_decoys = any(mark.decoy for mark in field.marks)
        self._has_lists = any(len(mark.spans) > 1 for mark in field.marks)

    def main_place(self, sample: PageIndex) -> ValueSpan | None:
        """Where the field stands on an example page; in its body, if it does."""
        spans = [voter.mark.spans[0] for voter in self._voters.get(sample, [])]
        return min(spans, key=lambda span: not span.is_in_body, default=None)

    def decide(self, alignments: Mapping[PageIndex, PageAlignment]) -> FieldMatch | None:
        """The field's value by vote. `alignments` has the example pages that are most like the page first."""
        votes, is_gone = _Votes(), False
        for sample, alignment in alignments.items():
            if (voters := self._voters.get(sample)) and (match := _vote_of_page(voters, alignment)):
                if (first := self._firsts[sample]) and not (match := _unless_stale(match, first, alignment)):
                    is_gone = True
                if not match or (is_gone and not match.spans[0].is_in_body):
                    continue
                leader = voters[0].mark
                trust = self._trust_in(leader)
                votes.add(
                    None if leader.decoy else match, trust * match.confidence**MatchWeights.page_exponent
                )
                if match.confidence >= MatchWeights.certain and trust == 1 and not self._has_decoys:
                    break
        match = votes.winner()
        is_found = match and match.confidence >= MatchWeights.min_confidence and not self._rejects(match)
        return match if is_found else None

    def _trust_in(self, mark: FieldMark) -> float:
        if mark.decoy:
            return MatchWeights.decoy_trust
        record = 1 - mark.trials.wrong / (mark.trials.right + mark.trials.wrong + MatchWeights.assumed_right)
        return record * (MatchWeights.single_item_trust if self._has_lists and len(mark.spans) == 1 else 1.0)


def ranked(field: MarkedField) -> list[Voter]:
    """The field's marks as voters, the heaviest first, without those too light to matter."""
    voters = []
    seen: Counter[Hashable] = Counter()
    for mark, weight in _heaviest_first(Voter(mark, _weight(field.name, mark)) for mark in field.marks):
        span = mark.spans[0]
        kind = mark.sample, span.node.tag if span.attribute else span.node.path
        voters.append(
            Voter(
                mark,
                weight * MatchWeights.same_kind ** seen[kind] * MatchWeights.same_page ** seen[mark.sample],
            )
        )
        seen.update((kind, mark.sample))
    best = {voter.mark.sample: voter.weight for voter in reversed(voters)}
    return _heaviest_first(
        each for each in voters if each.weight >= best[each.mark.sample] * MatchWeights.min_voter_share
    )


def _heaviest_first(voters: Iterable[Voter]) -> list[Voter]:
    return sorted(voters, key=lambda voter: -voter.weight)


def _weight(field: str, mark: FieldMark) -> float:
    """The mark's prior, lowered by its trials. One wrong value outweighs any good sign."""
    right, wrong, doubtful = mark.trials
    record = (1 + right) / (1 + right + MatchWeights.wrong_trial * wrong + doubtful)
    return prior(field, mark.sample, mark.spans) * float(record**MatchWeights.record_exponent)


def _vote_of_page(voters: list[Voter], alignment: PageAlignment) -> FieldMatch | None:
    votes = _Votes()
    remaining = sum(voter.weight for voter in voters)
    for mark, weight in voters:
        if match := mark.read(alignment):
            doubt = MatchWeights.unchanged if match.values == mark.values else 1.0
            votes.add(match, weight * doubt * match.confidence**MatchWeights.mark_exponent)
        else:
            votes.add(
                None,
                weight
                * (MatchWeights.absent_from_data if mark.spans[0].node.is_data else MatchWeights.absent),
            )
        remaining -= weight
        if votes.is_decided(remaining):
            break
    winner = votes.winner()
    return winner and (_sale_price(winner, voters, alignment) or winner)


def _first_shown(voters: list[Voter]) -> FieldMark | None:
    """The mark of the place where the example page first shows the value, if trials bore that place out."""
    shown = [voter for voter in voters if voter.mark.spans[0].is_in_body and voter.mark.is_shown]
    if not shown or shown[0].weight < voters[0].weight * MatchWeights.min_shown_share:
        return None
    likely = (mark for mark, weight in shown if weight >= shown[0].weight * MatchWeights.min_first_share)
    first = min(likely, key=lambda mark: mark.spans[0].start)
    is_reliable = not (first.decoy or first.trials.wrong or first.trials.doubtful)
    return first if is_reliable and first.heeds_absence else None


def _unless_stale(winner: FieldMatch, first: FieldMark, alignment: PageAlignment) -> FieldMatch | None:
    """The winner, unless it is a copy of a value that has changed or gone where the page first showed it."""
    page, value, shown = alignment.page, winner.values[0], first.read(alignment)
    if shown and shown.confidence < MatchWeights.min_confidence:
        shown = None
    if winner.spans[0].is_in_body:
        around = None if shown else surroundings(alignment, first.spans)
        return None if around and not is_shown(value, page, around.new) else winner
    if shown and (len(shown.values) > 1 or _key_of(shown) == _key_of(winner)):
        return winner
    if around := surroundings(alignment, first.spans):
        if is_shown(value, page, around.new) or stands_alone(value, page):
            return winner
    elif is_shown(value, page, body_of(page)):
        return winner
    return shown if shown and shown.confidence >= MatchWeights.clear else None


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
        key = _key_of(match) if match else ()
        self._totals[key] += vote
        if match:
            self._cast[key].append((match, vote))

    def is_decided(self, remaining: float) -> bool:
        """Whether further votes of this weight can be done without. A lone value may yet open a list."""
        first, second, *_ = *sorted(self._totals.values(), reverse=True), 0.0
        is_list = len(max(self._totals, key=self._totals.__getitem__)) > 1
        return first - second > remaining * (1 if is_list else MatchWeights.decisive_lead)

    def winner(self) -> FieldMatch | None:
        """The match with the most votes. Its confidence is lowered by the share that went to others."""
        totals = self._totals
        key = max(totals, key=totals.__getitem__, default=())
        if not key or not totals[key]:
            return None
        share = totals[key] / sum(totals.values())
        if len(key) == 1:
            # A page may name only the first author at the top, and all of them further down.
            longer = (
                each
                for each in totals
                if each[:1] == key and totals[each] > totals[key] * MatchWeights.min_longer_share
            )
            key = max(longer, key=len)
        match, _ = max(self._cast[key], key=lambda cast: (_is_a_shown_number(cast[0]), cast[1]))
        surest = max(each.confidence for each, _ in self._cast[key])
        return match._replace(confidence=surest * (1 - MatchWeights.dissent * (1 - share)))


def _key_of(match: FieldMatch) -> _Key:
    return tuple(map(_vote_key, match.values))


def _vote_key(value: str) -> str:
    """A form of the value that is equal for `1,299.00` on the page and `1299.0` in its data."""
    number = parse_number(value) if _NUMBER.fullmatch(value) else None
    return fold(value) if number is None else str(number.normalize())


def _is_a_shown_number(match: FieldMatch) -> bool:
    return bool(_NUMBER.fullmatch(match.values[0])) and not match.spans[0].node.is_data
