"""Align two sequences at a cost that grows about linearly with their length."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, compress, count
from operator import ne
from typing import NamedTuple, TypeVar

T = TypeVar("T")

# Exact edit distance is quadratic. Up to this many cells it takes about a millisecond.
_MAX_EXACT_CELLS = 4_000_000
_WINDOW = 2_000
_MAX_ANCHOR_ROUNDS = 4


class Run(NamedTuple):
    """A stretch that both sequences have."""

    old: int
    new: int
    length: int


class Gap(NamedTuple):
    """What stands between two runs, on each side."""

    old: range
    new: range


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    """The runs of a long common subsequence, in order. It is the longest for short sequences."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    middle = _runs(*_numbered(old[head:old_end], new[head:new_end]), head, head, _MAX_ANCHOR_ROUNDS)
    return _joined([Run(0, 0, head), *middle, Run(old_end, new_end, tail)])


def common_ends(old: Sequence[T], new: Sequence[T], differ: Callable[[T, T], bool] = ne) -> tuple[int, int]:
    """How many items both begin with, and how many others both end with."""
    most = min(len(old), len(new))
    head = next(compress(count(), map(differ, old, new)), most)
    return head, next(compress(range(most - head), map(differ, reversed(old), reversed(new))), most - head)


def gaps(runs: Sequence[Run], old_length: int, new_length: int) -> Iterator[Gap]:
    old = new = 0
    for run in (*runs, Run(old_length, new_length, 0)):
        if old < run.old or new < run.new:
            yield Gap(range(old, run.old), range(new, run.new))
        old, new = run.old + run.length, run.new + run.length


def matches(runs: Iterable[Run]) -> Iterator[tuple[int, int]]:
    """The two indexes of each item in the runs."""
    for run in runs:
        yield from zip(range(run.old, run.old + run.length), count(run.new))


def _numbered(old: Sequence[Hashable], new: Sequence[Hashable]) -> tuple[list[int], list[int]]:
    numbers = dict(zip(chain(old, new), count()))
    return list(map(numbers.__getitem__, old)), list(map(numbers.__getitem__, new))


def _runs(old: list[int], new: list[int], old_at: int, new_at: int, rounds: int) -> Iterator[Run]:
    if not old or not new:
        return
    if len(old) * len(new) <= _MAX_EXACT_CELLS:
        yield from _exact(old, new, old_at, new_at)
    elif rounds and (anchors := _anchors(old, new)):
        i = j = 0
        for next_i, next_j in (*anchors, (len(old), len(new))):
            yield from _runs(old[i:next_i], new[j:next_j], old_at + i, new_at + j, rounds - 1)
            if next_i < len(old):
                yield Run(old_at + next_i, new_at + next_j, 1)
            i, j = next_i + 1, next_j + 1
    else:
        yield from _windowed(old, new, old_at, new_at)


def _exact(old: list[int], new: list[int], old_at: int, new_at: int) -> list[Run]:
    if old == new:
        return [Run(old_at, new_at, len(old))] if old else []
    if set(old).isdisjoint(new):
        return []
    from rapidfuzz.distance import Indel  # Slow to import, and a small edit is aligned without it.

    blocks = Indel.editops(old, new).as_matching_blocks()
    return [Run(old_at + block.a, new_at + block.b, block.size) for block in blocks if block.size]


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The longest in-order chain of items that occur once on each side, as in patience diff."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_places = {item: j for j, item in enumerate(new) if new_counts[item] == 1 == old_counts[item]}
    pairs = [(i, new_places[item]) for i, item in enumerate(old) if item in new_places]
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        length = bisect_left(ends, j)
        ends[length : length + 1] = [j]
        lengths.append(length)
    longest: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(longest):
            longest.append(pair)
    return longest[::-1]


def _windowed(old: list[int], new: list[int], old_at: int, new_at: int) -> Iterator[Run]:
    """With nothing to anchor on, align a window at a time and trust the first half of each."""
    i = j = 0
    half = _WINDOW // 2
    while i < len(old) and j < len(new):
        runs = _exact(old[i : i + _WINDOW], new[j : j + _WINDOW], i, j)
        if max(len(old) - i, len(new) - j) > _WINDOW:
            runs = [run for run in runs if min(run.old - i, run.new - j) < half]
        yield from (Run(old_at + run.old, new_at + run.new, run.length) for run in runs)
        last = runs[-1] if runs else Run(i, j, half)
        i, j = last.old + last.length, last.new + last.length


def _joined(runs: Iterable[Run]) -> list[Run]:
    joined: list[Run] = []
    for run in runs:
        if not run.length:
            continue
        if joined and ((last := joined[-1]).old + last.length, last.new + last.length) == run[:2]:
            joined[-1] = Run(last.old, last.new, last.length + run.length)
        else:
            joined.append(run)
    return joined
