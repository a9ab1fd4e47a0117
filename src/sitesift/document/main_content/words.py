"""A first judgement of each block: a weight for each word in its text and in the names around it."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from math import exp
from typing import NamedTuple, TypeVar

from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.names import PartOf, telling_words
from sitesift.document.main_content.outline import ROOT

T = TypeVar("T", float, tuple[str, ...])

_HEADING = int(PartOf.HEADING)


class WordScores(NamedTuple):
    of_names: list[float]
    chances: list[float]


class WordModel:
    """Logistic regression."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self._weigh = lru_cache(maxsize=8192)(lambda words: sum([weights.get(word, 0.0) for word in words]))

    def scores(self, layout: Layout) -> WordScores:
        names, others = evidence(layout, self._weigh)
        return WordScores(names, [chance(name + other) for name, other in zip(names, others, strict=True)])


def evidence(layout: Layout, weigh: Callable[[tuple[str, ...]], T]) -> tuple[list[T], list[T]]:
    """For each block, the sum of `weigh` over the names around it, and over all its other words."""
    nothing, parents = weigh(()), layout.outline.parents
    names = {ROOT: nothing}
    for element, naming in layout.namings.items():
        if not layout.holds_most(element):
            names[element] = names[parents[element]] + weigh(naming.words)
        elif naming.words[0] == "<body>":
            names[element] = nothing
        else:  # What holds most of the page is no sidebar, so its names have weights of their own.
            names[element] = names[parents[element]] + weigh(tuple([f"^{word}" for word in naming.words]))
    others, heading = [], nothing
    for text, part, shape in zip(layout.texts, layout.parts, _shapes(layout), strict=True):
        if part & _HEADING:
            heading = weigh(telling_words(text, "#"))
        others.append(weigh(telling_words(text, "'")) + weigh(_shape_words(*shape)) + heading)
    return [names[holder] for holder in layout.holders], others


def _shapes(layout: Layout) -> Iterable[tuple[int, int, bool, bool, int]]:
    blocks, title = len(layout.texts), layout.title
    return zip(
        [min(size.bit_length(), 10) for size in layout.sizes],
        [round(2 * share) for share in layout.link_shares],
        layout.sentences,
        layout.repeats,
        [0] * blocks if title is None else [-1] * title + [1] * (blocks - title),
        strict=True,
    )


@lru_cache(maxsize=1024)
def _shape_words(size: int, links: int, is_sentence: bool, is_repeat: bool, side: int) -> tuple[str, ...]:
    return (
        f"size {size} links {links}",
        f"size {size} sentence {is_sentence}",
        f"repeat {is_repeat}",
        f"side {side}",
    )


def chance(log_odds: float) -> float:
    return 1 / (1 + exp(min(-log_odds, 50)))
