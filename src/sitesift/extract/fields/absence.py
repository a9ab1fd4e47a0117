"""Tell that a value is gone from a page, as opposed to not found: its surroundings stand, and it does not."""

import re
from typing import NamedTuple

from sitesift.document.tree import ValueSpan
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.search import fold
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import NUMBER, possible_amounts

_NUMBER = re.compile(NUMBER)


class Surroundings(NamedTuple):
    """The text runs between the nearest neighbours of a value that both pages have, on each of the two."""

    old: range
    new: range


def surroundings(alignment: PageAlignment, spans: tuple[ValueSpan, ...]) -> Surroundings | None:
    """None if the page is built otherwise there, as after a redesign, or has much more in that place."""
    before, after = _neighbour(alignment, spans[0].start, -1), _neighbour(alignment, spans[-1].end - 1, 1)
    if not (before and after):
        return None
    names = alignment.sample.start_of(spans[0]).names
    if names and not any(alignment.page.tree.named(name, 1) for name in names):
        return None
    old, new = range(before[0] + 1, after[0]), range(before[1] + 1, after[1])
    return Surroundings(old, new) if len(new) <= len(old) + MatchWeights.max_added_in_place else None


def is_shown(value: str, page: PageIndex, indexes: range) -> bool:
    """Whether these text runs show the value, as it is spelled or as a number."""
    tree = page.tree
    texts = [page.text_runs[index].text for index in indexes if tree.is_shown(index, index + 1)]
    if not (_NUMBER.fullmatch(value) and (amounts := set(possible_amounts(value)))):
        return fold(value) in fold("".join(texts))
    numbers = {*_NUMBER.findall("|".join(texts)), *_NUMBER.findall("".join(texts))}  # Cents may stand apart.
    return value in numbers or any(amounts.intersection(possible_amounts(each)) for each in numbers)


def stands_alone(value: str, page: PageIndex) -> bool:
    """Whether some text run of the body shows the value and little more, such as its currency."""
    longest = len(value) + MatchWeights.unit_length
    short = (index for index in body_of(page) if len(page.text_runs[index].text) <= longest)
    return any(is_shown(value, page, range(index, index + 1)) for index in short)


def body_of(page: PageIndex) -> range:
    return next((range(body.start, body.end) for body in page.tree.at("/html/body")), range(0))


def _neighbour(alignment: PageAlignment, index: int, step: int) -> tuple[int, int] | None:
    """The nearest text run in one direction that the page has in the same markup, and its index there."""
    sample, page = alignment.sample, alignment.page
    for old in sample.word_text_runs(index, step, MatchWeights.neighbour_reach):
        if (new := alignment.counterpart(old)) is not None:
            one, other = sample.text_runs[old].node, page.text_runs[new].node
            if (one.path, one.classes) == (other.path, other.classes):
                return old, new
    return None
