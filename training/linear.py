"""Fit a weighted sum to examples of a choice, by logistic regression."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from training.search import Values

STEPS = 250
STEP_SIZE = 0.6


class Choice(NamedTuple):
    """Some options with their features, of which any in `right` should have the highest sum."""

    site: str
    options: Sequence[Mapping[str, float]]
    right: frozenset[int]
    weight: float = 1.0
    noise: float = 0.0  # The share of such labels that are as good as random.

    def sums(self, weights: Values) -> list[float]:
        return [sum(weights[name] * value for name, value in each.items()) for each in self.options]

    def is_made(self, weights: Values) -> bool:
        sums = self.sums(weights)
        return sums.index(max(sums)) in self.right


def fit(choices: Sequence[Choice], names: Sequence[str], *, penalty: float, steps: int = STEPS) -> Values:
    """The weights that make the right options likeliest, by AdaGrad. `penalty` keeps them small (L2)."""
    sparse = [each._replace(options=[_without_zeros(option) for option in each.options]) for each in choices]
    weights, squares = dict.fromkeys(names, 0.0), dict.fromkeys(names, 1e-9)
    for _ in range(steps):
        slopes = {name: penalty * weight * (name != "bias") for name, weight in weights.items()}
        for choice in sparse:
            for option, error in zip(choice.options, _errors(choice, weights), strict=True):
                for name, value in option.items():
                    slopes[name] += choice.weight * error * value
        for name, slope in slopes.items():
            squares[name] += slope**2
            weights[name] -= STEP_SIZE * slope / math.sqrt(squares[name])
    return {name: round(weight, 2) + 0.0 for name, weight in weights.items()}


def _without_zeros(option: Mapping[str, float]) -> Values:
    return {name: value for name, value in option.items() if value}


def _errors(choice: Choice, weights: Values) -> list[float]:
    """For each option, its probability less its probability among the right ones alone.

    A label that the weights find very unlikely is probably one of the wrong ones, and counts for less.
    """
    sums = choice.sums(weights)
    top = max(sums)
    odds = [math.exp(max(each - top, -50)) for each in sums]
    total, right = sum(odds), sum(odds[index] for index in choice.right)
    by_chance = choice.noise * len(choice.right) / len(odds)
    trust = 1 - by_chance / (by_chance + (1 - choice.noise) * right / total)
    return [trust * each * (1 / total - (index in choice.right) / right) for index, each in enumerate(odds)]
