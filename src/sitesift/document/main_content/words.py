"""A first judgement of each block: a weight for each word in its text and in the names around it."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from itertools import repeat
from math import tanh
from operator import add
from typing import NamedTuple, TypeVar

from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.names import PartOf, telling_words
from sitesift.document.main_content.outline import ROOT

T = TypeVar("T", float, tuple[str, ...])

_HEADING = int(PartOf.HEADING)


class WordKind(StrEnum):
    """A word has a weight for each place where it may stand."""

    NAME = "name"
    OUTER_NAME = "outer name"  # What holds most of the page is no sidebar, whatever it is called.
    TEXT = "text"
    HEADING = "heading"  # Of the section.
    SHAPE = "shape"


class WordScores(NamedTuple):
    of_names: list[float]
    chances: list[float]


class WordModel:
    """Logistic regression."""

    def __init__(self, weights: Mapping[str, Mapping[str, float]]) -> None:
        self.weights = weights  # By kind, and then by word.
        self._weighers = {kind: _weigher(weights.get(kind, {})) for kind in WordKind}

    def scores(self, layout: Layout) -> WordScores:
        names, others = evidence(layout, self._weighers)
        return WordScores(names, chances_of(map(add, names, others)))


def _weigher(weights: Mapping[str, float]) -> Callable[[tuple[str, ...]], float]:
    return lru_cache(maxsize=4096)(lambda words: sum(map(weights.get, words, repeat(0.0))))


def evidence(
    layout: Layout, weighers: Mapping[WordKind, Callable[[tuple[str, ...]], T]]
) -> tuple[list[T], list[T]]:
    """For each block, the sum of what the names around it weigh, and that of all its other words."""
    name, outer_name, text, heading, shape = (weighers[kind] for kind in WordKind)
    nothing, parents, outer = name(()), layout.outline.parents, layout.outer
    names = {ROOT: nothing}
    for element, (words, _) in layout.namings.items():
        if element not in outer:
            names[element] = names[parents[element]] + name(words)
        else:  # The body's classes are of the whole page.
            names[element] = nothing if words[0] == "<body>" else names[parents[element]] + outer_name(words)
    others, section = [], nothing
    for words, parts, form in zip(
        map(telling_words, layout.texts), layout.parts, _shapes(layout), strict=True
    ):
        if parts & _HEADING:
            section = heading(words)
        others.append(text(words) + shape(form) + section)
    return list(map(names.__getitem__, layout.holders)), others


def _shapes(layout: Layout) -> Iterable[tuple[str, ...]]:
    blocks, title = len(layout.texts), layout.title
    return map(
        _shape_words,
        map(int.bit_length, layout.sizes),
        [int(2 * share + 0.5) for share in layout.link_shares],
        layout.sentences,
        layout.repeats,
        ["unknown"] * blocks if title is None else ["before"] * title + ["after"] * (blocks - title),
    )


@lru_cache(maxsize=2048)
def _shape_words(bits: int, links: int, is_sentence: bool, is_repeat: bool, side: str) -> tuple[str, ...]:
    size = f"size {min(bits, 10)}"
    return f"{size} links {links}", f"{size} sentence {is_sentence}", f"repeat {is_repeat}", f"title {side}"


def chances_of(log_odds: Iterable[float]) -> list[float]:
    return [0.5 + 0.5 * tanh(0.5 * each) for each in log_odds]
