"""The arithmetic that the models share."""

from collections.abc import Mapping, Set


def weighted_sum(weights: type, features: Mapping[str, float]) -> float:
    """`weights` is a table of numbers, with one for the name of each feature."""
    table = vars(weights)
    return sum((table[name] * value for name, value in features.items()), 0.0)


def jaccard(first: Set[str], second: Set[str]) -> float:
    """The share of their members that two sets have in common."""
    common = len(first & second)
    return common / (len(first) + len(second) - common) if common else 0.0
