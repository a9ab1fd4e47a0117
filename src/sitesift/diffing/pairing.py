"""Decide which removed block became which added one."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from sitesift.diffing.words import features, likeness
from sitesift.document import Block

# Unrelated paragraphs of real pages share up to about a third of their words.
_MIN_LIKENESS = 0.45
# Far apart, it takes more to believe that one block is the other.
_MIN_MOVED_LIKENESS = 0.7
_MIN_MOVED_FEATURES = 5
_MAX_PAIRS_A_GAP = 900


class Unpaired(NamedTuple):
    """The indexes of one gap's blocks that have no partner yet."""

    old: list[int]
    new: list[int]


class EditedPair(NamedTuple):
    old: int
    new: int
    moved: bool


def edits(old: Sequence[Block], new: Sequence[Block], gaps: Sequence[Unpaired]) -> Iterator[EditedPair]:
    """Pairs of like blocks, the likest first. Each block is tried against a bounded number of others."""
    old_gaps = {at: number for number, gap in enumerate(gaps) for at in gap.old}
    new_gaps = {at: number for number, gap in enumerate(gaps) for at in gap.new}
    if not old_gaps or not new_gaps:
        return
    old_words = {at: _features(old[at]) for at in old_gaps}
    new_words = {at: _features(new[at]) for at in new_gaps}
    ranked = []
    for i, j in {*chain.from_iterable(map(_neighbours, gaps)), *_sharing_a_rare_word(old_words, new_words)}:
        if (score := _score(old[i], new[j], likeness(old_words[i], new_words[j]))) >= _MIN_LIKENESS:
            gap = gaps[old_gaps[i]]
            offset = abs(i - gap.old[0] - j + gaps[new_gaps[j]].new[0])
            ranked.append((old_gaps[i] != new_gaps[j], -score, offset, i, j))
    in_order: list[list[tuple[int, int]]] = [[] for _ in gaps]
    for apart, cost, _, i, j in sorted(ranked):
        if i in old_words and j in new_words:
            moved = apart or not _insert_in_order(in_order[old_gaps[i]], i, j)
            is_long = min(len(old_words[i]), len(new_words[j])) >= _MIN_MOVED_FEATURES
            if not moved or -cost > 1 or (is_long and -cost >= _MIN_MOVED_LIKENESS):
                del old_words[i], new_words[j]
                yield EditedPair(i, j, moved)


def _features(block: Block) -> frozenset[str]:
    found = features(block.text)
    return found | {f"{block.record_key}\t{block.field_key}"} if block.field_key else found


def _score(old: Block, new: Block, alike: float) -> float:
    """Above 1 for two values of the same key in the same record."""
    if old.field_key != new.field_key or old.hidden != new.hidden or old.text == new.text:
        return 0
    if old.field_key and old.record_key == new.record_key:
        return alike + (old.heading is not None or not old.item)
    return alike / 2 if old.field_key else alike


def _neighbours(gap: Unpaired) -> Iterator[tuple[int, int]]:
    if len(gap.old) * len(gap.new) <= _MAX_PAIRS_A_GAP:
        return product(gap.old, gap.new)
    return chain(zip(gap.old, gap.new, strict=False), zip(reversed(gap.old), reversed(gap.new), strict=False))


def _sharing_a_rare_word(
    old: Mapping[int, frozenset[str]], new: Mapping[int, frozenset[str]]
) -> Iterator[tuple[int, int]]:
    """For each old block, the new one with which it shares most words that no other block has."""
    old_counts, new_counts = (Counter(chain.from_iterable(side.values())) for side in (old, new))
    places = {word: j for j, words in new.items() for word in words}
    holders = {word: j for word, j in places.items() if new_counts[word] == 1 == old_counts[word]}
    for i, words in old.items():
        if partners := sorted(holders[word] for word in words if word in holders):
            yield i, Counter(partners).most_common(1)[0][0]


def _insert_in_order(pairs: list[tuple[int, int]], i: int, j: int) -> bool:
    """Add the pair unless it crosses one that is there."""
    at = bisect_left(pairs, (i, j))
    if (at and pairs[at - 1][1] > j) or (at < len(pairs) and pairs[at][1] < j):
        return False
    pairs.insert(at, (i, j))
    return True
