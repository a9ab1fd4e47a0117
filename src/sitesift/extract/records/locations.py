"""Describe where a list is on its page, and find the other containers that continue it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Self

from rapidfuzz.distance import LCSseq

from sitesift.document.html.regions import ASIDE_TAGS, ASIDE_WORDS, LAYOUT_WORDS
from sitesift.document.tree import Node
from sitesift.extract.records.index import HEADINGS, RecordIndex
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.search import fold

_ASIDE_TAGS = ASIDE_TAGS | {"header", "select", "head", "dialog"}
_STATE_WORDS = LAYOUT_WORDS | {"and"}
_ACTIVE_CLASSES = frozenset({".active", ".current", ".selected", ".is-active", ".show"})
# A redesign does not move a list into or out of these.
_DECISIVE_TAGS = frozenset({"form", "table"})
_PLAIN_WRAPPERS = frozenset({"div", "section", "span"})


@dataclass(frozen=True)
class ListLocation:
    """A stored description of where a list's container stands on its page."""

    path: str
    names: tuple[str, ...] = ()  # Of the node and those around it.
    headers: tuple[str, ...] = ()
    aside: bool = False

    @classmethod
    def of(cls, page: RecordIndex, node: Node) -> Self:
        names = {name: None for above in _below_body(node) for name in above.classes}
        grid = page.grid(node)
        headers = tuple(dict.fromkeys(grid.headers.values())) if grid else ()
        return cls(node.path, tuple(names), headers, bool(aside_signs(node)))

    def likeness(self, other: "ListLocation", page: RecordIndex) -> float:
        """How well `other` matches, from 0 to 1. Added wrappers and renamed classes cost little."""
        mine, theirs = self.path.split("/")[3:], other.path.split("/")[3:]
        common = LCSseq.similarity(mine, theirs) + 1
        score = _blend(common / (len(theirs) + 1), common / (len(mine) + 1), Weights.place_known_path)
        if lasting := [name for name in self.names if page.has(name)]:
            score = _blend(
                score, sum(name in other.names for name in lasting) / len(lasting), Weights.place_names
            )
        if self.headers or other.headers:
            as_wide = len(self.headers) == len(other.headers) and self.path == other.path
            headers = max(header_overlap(self.headers, other.headers), Weights.place_as_wide * as_wide)
            score = _blend(score, headers, Weights.place_headers)
        if _DECISIVE_TAGS & ({*mine} ^ {*theirs}):
            score *= Weights.place_other_container
        return score * (1.0 if self.aside == other.aside else Weights.place_other_side)


def _blend(first: float, second: float, weight: float) -> float:
    """`weight` is the share of the second."""
    return (1 - weight) * first + weight * second


def header_overlap(first: tuple[str, ...], second: tuple[str, ...]) -> float:
    """From 0 to 1. The first header may differ freely, since it often names the table's subject."""
    if len(first) == len(second) and first[1:] == second[1:]:
        return 1.0
    mine, theirs = set(map(header_key, first)), set(map(header_key, second))
    return 2 * len(mine & theirs) / (len(mine) + len(theirs))


def header_key(header: str) -> str:
    """A header without its numbers and its sort arrow."""
    return re.sub(r"[\W\d]", "", fold(header)) or header


def is_built_alike(page: RecordIndex, main: Node, other: Node) -> bool:
    """Whether two containers have the same headers, and the same path but for a wrapper or two."""
    paths = [node.path.split("/") for node in (main, other)]
    solid = [[tag for tag in path if tag not in _PLAIN_WRAPPERS] for path in paths]
    if solid[0] != solid[1] or abs(len(paths[0]) - len(paths[1])) > 2:
        return False
    mine, theirs = ListLocation.of(page, main), ListLocation.of(page, other)
    has_same_headers = header_overlap(mine.headers, theirs.headers) >= Weights.min_same_headers
    return has_same_headers and aside_signs(main) == aside_signs(other)


def continues(page: RecordIndex, main: Node, other: Node, *, same_class: bool) -> bool:
    """Whether the container `other` continues the list in `main`, as a grid's next row does.

    `same_class` says that the records in the two have a class in common.
    """
    shared = set(main.lineage()) & set(other.lineage())
    left, right = ([node for node in _below_body(end) if node not in shared] for end in (main, other))
    is_marked = same_class or bool(ListLocation.of(page, main).headers)
    if main.path != other.path:
        return is_marked and _conflicts(left[::-1], right[::-1]) < 2
    return _conflicts(left, right) <= is_marked or _headed_sections(left, right)


def is_in_closed_tab(node: Node, beside: Node) -> bool:
    """Whether the node is in a closed tab or otherwise out of sight, while `beside` is not."""
    theirs = list(beside.lineage())
    mine = [above for above in node.lineage() if above not in theirs]
    showing = {name for above in theirs[: len(mine)] for name in above.names} & _ACTIVE_CLASSES
    is_closed = any(above.looks_hidden or ".inactive" in above.names for above in mine)
    return is_closed or bool(showing - {name for above in mine for name in above.names})


def is_in_plain_view(node: Node) -> bool:
    return not (node.is_data or aside_signs(node) or seems_hidden(node))


def seems_hidden(node: Node) -> bool:
    """Whether the node, or one around it, looks hidden."""
    return any(above.looks_hidden for above in node.lineage())


def aside_signs(node: Node) -> frozenset[str]:
    """The tags and class words that place the node beside the main content, as in a sidebar."""
    around = takewhile(lambda above: above.tag != "main", _below_body(node))
    return frozenset().union(*(_signs(above.tag, above.names) for above in around))


@lru_cache(maxsize=4096)
def _signs(tag: str, names: tuple[str, ...]) -> frozenset[str]:
    said = (words & ASIDE_WORDS for words in map(words_of, names) if not words & _STATE_WORDS)
    return (_ASIDE_TAGS & {tag}).union(*said)


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall("[A-Z]?[a-z]+", name))


def _below_body(node: Node) -> list[Node]:
    """The node's lineage without `html` and `body`, whose classes tell only of the page's state."""
    return [above for above in node.lineage() if above.tag not in ("", "html", "body")]


def _conflicts(left: list[Node], right: list[Node]) -> int:
    """The number of levels at which both lineages have classes, but share no word of them."""
    words = ([set().union(*map(words_of, node.classes)) for node in side] for side in (left, right))
    return sum(bool(a and b and not a & b and a | b != {"odd", "even"}) for a, b in zip(*words, strict=False))


def _headed_sections(left: list[Node], right: list[Node]) -> bool:
    """Whether two lineages end in sibling sections with headings, such as div.starters and div.mains."""
    if len(left) < 2 or _conflicts(left[:-1], right[:-1]):
        return False
    mine, theirs = ({child.tag for child in side[-1].children} for side in (left, right))
    return bool(mine & theirs & HEADINGS)
