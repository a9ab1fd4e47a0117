"""Run gradient-boosted trees on all of a page's blocks at once.

A set of blocks is one large integer, with 16 bits for each block. A split then costs three operations on
integers, however many blocks there are, which is several times as quick as walking each tree for each block.
"""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

SCALE = 256  # Log-odds are stored as whole multiples of 1/SCALE.
_ZERO = 1 << 15  # Added to each block's 16 bits, so that a negative sum borrows nothing from the next.


class Trees(NamedTuple):
    """Node 0 holds all blocks. Split n makes the nodes 2n + 1 and 2n + 2, below and above its cut."""

    cuts: Mapping[str, Sequence[float]]  # For each feature, in rising order. They are numbered throughout.
    splits: Sequence[Sequence[int]]  # A node, the number of a cut, and what the blocks above the cut gain.
    base: int  # The sum for a block that is below every cut.

    def log_odds(self, features: Mapping[str, Sequence[float]], rows: int) -> list[float]:
        every = _as_integer([1] * rows)
        # Added to a block's rank, 255 - n carries into the ninth bit if the block is above cut n.
        carries = [every * (255 - cut) for cut in range(max(map(len, self.cuts.values())))]
        above: list[int] = []
        for name, cuts in self.cuts.items():
            ranks = _as_integer(list(map(bisect_left, repeat(cuts), features[name])))
            above += [(ranks + carry) >> 8 & every for carry in carries[: len(cuts)]]
        nodes, sums = [every], every * (_ZERO + self.base)
        for node, cut, gain in self.splits:
            if upper := nodes[node] & above[cut]:
                sums += gain * upper
            nodes += nodes[node] ^ upper, upper
        return [(total - _ZERO) / SCALE for total in array("H", sums.to_bytes(2 * rows, sys.byteorder))]


def _as_integer(values: list[int]) -> int:
    return int.from_bytes(array("H", values), sys.byteorder)
