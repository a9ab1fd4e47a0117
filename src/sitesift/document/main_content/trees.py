"""Run gradient-boosted trees on all of a page's blocks at once.

A set of blocks is one large integer, with 16 bits for each block. A split then costs three operations on
integers, however many blocks there are, which is several times as quick as walking each tree for each block.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat, starmap
from operator import mul
from struct import iter_unpack
from typing import NamedTuple, TypeVar

T = TypeVar("T")

SCALE = 256  # Log-odds are stored as whole multiples of 1/SCALE.
_ZERO = 1 << 15  # Added to each block's 16 bits, so that a negative sum borrows nothing from the next.


class Feature(NamedTuple):
    """A value for each block, or for each group of blocks that share one, as those of a box do."""

    values: Sequence[float]
    groups: Sequence[int] | None = None  # For each block, the index of its value.

    def by_block(self, values: Sequence[T]) -> Sequence[T]:
        """Its values, or anything that was worked out from each, with an entry for each block."""
        return values if self.groups is None else [values[group] for group in self.groups]


class Trees(NamedTuple):
    """Node 0 holds all blocks. Split n makes the nodes 2n + 1 and 2n + 2, below and above its cut."""

    cuts: Mapping[str, Sequence[float]]  # For each feature, in rising order. They are numbered throughout.
    splits: Sequence[Sequence[int]]  # A node, the number of a cut, and what the blocks above the cut gain.
    base: int  # The sum for a block that is below every cut.

    def log_odds(self, features: Mapping[str, Feature], rows: int) -> list[float]:
        every = _as_integer([1] * rows)
        # Added to a block's rank, 255 - n carries into the ninth bit if the block is above cut n.
        carries = [every * (255 - cut) for cut in range(max(map(len, self.cuts.values())))]
        above: list[int] = []
        for name, cuts in self.cuts.items():
            feature = features[name]
            ranks = _as_integer(feature.by_block(list(map(bisect_left, repeat(cuts), feature.values))))
            above += [(ranks + carry) >> 8 & every for carry in carries[: len(cuts)]]
        nodes, times = [every], defaultdict[int, int](int)  # How often each block gets each gain.
        for node, cut, gain in self.splits:
            if upper := nodes[node] & above[cut]:
                times[gain] += upper
            nodes += nodes[node] ^ upper, upper
        sums = every * (_ZERO + self.base) + sum(starmap(mul, times.items()))
        return [(total - _ZERO) / SCALE for (total,) in iter_unpack("<H", sums.to_bytes(2 * rows, "little"))]


def _as_integer(values: Sequence[int]) -> int:
    lanes = bytearray(2 * len(values))
    lanes[::2] = values
    return int.from_bytes(lanes, "little")
