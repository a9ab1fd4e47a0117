"""Find the records of a known list on a page."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.tree import Node
from sitesift.extract.records import locations
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex, RecordNode
from sitesift.extract.records.locations import ListLocation
from sitesift.extract.records.traits import (
    Traits,
    is_name,
    own_traits,
    present_traits,
    recall,
    resemblance,
    traits_of,
)
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.search import fold

_PERFECT_FIT = 0.99  # No other container need be looked into.
_LONG_LIST = 10  # More records than this make a container no likelier to be the list.
_MAX_CONTAINERS = 12  # Only those whose place fits best are looked into.
_TOTAL = r"<list.total>\b ?:?"


class FoundList(NamedTuple):
    """The records that a pattern finds on a page."""

    records: list[Node]
    fit: float  # How well its place and its records agree with the pattern, from 0 to 1.


@dataclass(frozen=True)
class RecordPattern:
    """How to recognise a list's records. A record is a head element, and perhaps siblings after it."""

    tag: str
    traits: Traits
    place: ListLocation  # Of the heads' parent.
    size: int  # The most text runs seen in a head.
    length: int = 1  # The most siblings seen in a record.
    followers: tuple[Traits, ...] = ()  # Of the siblings that have the head's tag, and begin no record.
    stride: int = 1  # Where followers look like heads, every nth such element is a head,
    offset: int = 0  # starting with this one.
    captions: tuple[str, ...] = ()  # Texts of header lines that are marked up as records are.
    section: str = ""  # If set, only the part under this heading counts.
    rivals: tuple[ListLocation, ...] = ()  # Of other lists that look the same.
    alone: bool = False  # The example list was all in one container.
    spans: bool = False  # A cell that spans columns belongs to each. The first release gave it the first.
    joins_members: bool = False  # The other items of the page's list are records too, if they are alike.

    def __post_init__(self) -> None:
        if min(self.size, self.offset) < 0 or min(self.length, self.stride) < 1:
            raise ValueError("a pattern's sizes are out of range")

    def has_its_classes(self, page: RecordIndex) -> bool:
        """False if the page has none of the records' classes: it was redesigned, or is of another site."""
        classes = {trait: share for trait, share in self.traits.items() if is_name(trait)}
        return not classes or bool(present_traits(classes, page))

    @property
    def may_join_members(self) -> bool:
        """Only for cards. Rows are told by their table, and a section was chosen on purpose."""
        is_card = self.length == self.stride == 1 and self.tag not in ("tr", TEXT)
        return is_card and self.place.path.startswith("/html") and not (self.section or self.captions)


class ListFinder:
    """Finds the records of one pattern on one page."""

    def __init__(self, pattern: RecordPattern, page: RecordIndex) -> None:
        self._pattern, self._page = pattern, page
        self._traits = present_traits(pattern.traits, page)
        self._followers = [present_traits(traits, page) for traits in pattern.followers]
        self._own = {
            trait
            for trait, share in self._traits.items()
            if trait[0] == "&" and share > Weights.min_own_share
        }
        self._heads: dict[Node, dict[Node, float]] = {}
        if pattern.tag == TEXT:
            parents = [text_run.node for text_run in page.tree.text_runs]
        else:
            parents = [node.parent for node in page.tree.nodes if node.tag == pattern.tag and node.parent]
        self._containers = list(dict.fromkeys(parents))

    def best(self) -> FoundList | None:
        main = max(self.ranked(), key=lambda each: each[1] * (1 + self._size_bonus(each[0])), default=None)
        return main and FoundList(self.records(main[0]), main[1])

    def ranked(self, *, thorough: bool = False) -> list[tuple[Node, float]]:
        """The likeliest containers that hold records, each with its fit."""
        fits = self._place_fits()
        found: list[tuple[Node, float]] = []
        for node in sorted(fits, key=lambda each: -fits[each]):
            if fits[node] < Weights.min_place_fit or (
                len(found) >= _MAX_CONTAINERS and fits[node] < fits[found[-1][0]]
            ):
                break
            if heads := self.heads(node):
                seen = Weights.place_hidden if locations.seems_hidden(node) else 1.0
                found.append((node, fits[node] * seen * median_high(heads.values())))
                if found[-1][1] > _PERFECT_FIT and len(heads) >= _LONG_LIST and not thorough:
                    break
        return found

    def _place_fits(self) -> dict[Node, float]:
        pattern, page = self._pattern, self._page
        places = {node: ListLocation.of(page, node) for node in self._containers}
        fits = {place: pattern.place.likeness(place, page) for place in set(places.values())}
        fits |= {rival: 0.0 for rival in pattern.rivals if rival != pattern.place}
        return {node: fits[place] for node, place in places.items()}

    def records(self, main: Node) -> list[Node]:
        return [RecordNode(run) for run in self.runs(self.parts(main))]

    def parts(self, main: Node) -> list[Node]:
        """The containers that together hold the list, in document order."""
        parts = [node for node in self._containers if node is main or self._belongs(node, main)]
        heads = {head for node in parts for head in self.heads(node)}
        parts = [
            node for node in parts if node is main or self._may_nest(node) or heads.isdisjoint(node.lineage())
        ]
        if section := self._pattern.section:
            return [node for node in parts if self._page.heading_before(node) == section] or parts
        return parts

    def runs(self, parts: list[Node]) -> list[list[Node]]:
        runs = [run for node in parts for run in self._runs(node)]
        return sorted(runs, key=lambda run: run[0].start)

    def heads(self, container: Node) -> dict[Node, float]:
        """The container's children that begin a record, each with its likeness to one."""
        if container not in self._heads:
            pattern = self._pattern
            nodes = [node for node in self._page.contents(container) if self._is_eligible(node)]
            width = None
            if nodes and pattern.tag == "tr" and pattern.length == 1:
                width, nodes = self._full_rows(nodes)
            scores = self._likenesses(nodes[pattern.offset :: pattern.stride], width)
            self._heads[container] = {
                node: score for node, score in scores.items() if score >= Weights.min_likeness
            }
        return self._heads[container]

    def _full_rows(self, rows: list[Node]) -> tuple[int, list[Node]]:
        """The usual number of cells, and the rows without the narrower ones that only add details."""
        widths = {row: len(self._page.contents(row)) for row in rows}
        counts = Counter(widths.values())
        usual = max(counts, key=lambda n: (self._traits.get(f"{n} cells", 0) > 0.5, counts[n], n))

        def is_detail(row: Node, width: int) -> bool:
            if width >= usual or f"{width} cells" in self._traits:
                return False
            is_common = counts[width] >= Weights.min_detail_rows * counts[usual] > 1
            is_spanning = self._pattern.spans and self._fills_its_columns(row)
            return row.looks_hidden or 2 * width <= usual or (is_common and not is_spanning)

        return usual, [row for row, width in widths.items() if not is_detail(row, width)]

    def _fills_its_columns(self, row: Node) -> bool:
        """Whether a row under headers is short only because a cell after its first spans columns."""
        grid = self._page.grid(row)
        if (
            not (grid and grid.headers)
            or not grid.rows[row][0].has_text
            or grid.rows[row][0].attribute("colspan")
        ):
            return False
        return grid.headers.keys() <= {column for column, _ in grid.spread(row)}

    def _size_bonus(self, container: Node) -> float:
        return Weights.place_long_list * math.log(min(len(self.heads(container)), _LONG_LIST))

    def _is_eligible(self, node: Node) -> bool:
        pattern, page = self._pattern, self._page
        size = node.size
        is_too_large = size > Weights.max_growth * pattern.size + Weights.max_growth_extra
        if node.tag != pattern.tag or is_too_large or (pattern.size and not size):
            return False
        if pattern.captions and fold(page.text(node)) in pattern.captions:
            return False
        if node.tag != "tr" or not (grid := page.grid(node)):
            return True
        is_section = len(grid.rows[node]) == 1 and "1 cells" not in pattern.traits
        is_last = node.end == (node.parent or node).end
        is_total = is_last and lexicon.pattern(_TOTAL, re.IGNORECASE).fullmatch(page.opening(node))
        return not (is_section or is_total or grid.is_header(node))

    def _likenesses(self, nodes: list[Node], width: int | None) -> dict[Node, float]:
        """Each node's likeness to a record. Those with the records' class or width share a sampled score."""
        scores: dict[Node, float] = {}
        sample: list[float] = []
        for node in nodes:
            names = own_traits(node)
            is_as_wide = bool(width) and len(self._page.contents(node)) == width
            is_marked = is_as_wide or (bool(self._own) and self._own <= names)
            if self._is_advert(names):
                scores[node] = 0.0
            elif is_marked and len(sample) == _LONG_LIST and not self._followers:
                scores[node] = median_high(sample)
            else:
                scores[node] = self._likeness(node, is_marked=is_marked)
                sample += [scores[node]] * is_marked
        return scores

    def _likeness(self, node: Node, *, is_marked: bool) -> float:
        found = traits_of(self._page, node)
        if any(resemblance(each, found) > resemblance(self._traits, found) for each in self._followers):
            return 0.0
        score = recall(self._traits, found)
        if is_marked:
            return max(score, Weights.min_marked_likeness)
        if self._own and self._own.isdisjoint(found):  # Without their classes, it needs their contents.
            inner = {trait: share for trait, share in self._traits.items() if trait[0] != "&"}
            distinctive = len(inner) > 4 or (len(inner) > 2 and self._pattern.length == 1)
            return (
                Weights.min_likeness
                if distinctive and recall(inner, found) >= Weights.min_inner_recall
                else 0.0
            )
        return score

    def _is_advert(self, names: set[str]) -> bool:
        other_names = (name for name in names if name not in self._pattern.traits)
        words = (word for name in other_names for word in locations.words_of(name))
        return any(word in lexicon.words("page.advert") for word in words)

    def _belongs(self, other: Node, main: Node) -> bool:
        if other.path != main.path and not (self._own or self._pattern.place.headers):
            return False
        if self._pattern.alone and self._rivals_were_renamed():
            return False
        if not locations.is_built_alike(self._page, main, other):
            return False
        heads, known = self.heads(other), self.heads(main)
        nested = not known.keys().isdisjoint(other.lineage()) and not self._may_nest(other)
        if not heads or nested or not heads.keys().isdisjoint(main.lineage()):
            return False
        classes = [{name for head in each for name in head.classes} for each in (heads, known)]
        if not locations.continues(self._page, main, other, same_class=bool(classes[0] & classes[1])):
            return False
        return not (locations.is_in_closed_tab(other, main) and self._repeats_list(other, main))

    def _may_nest(self, container: Node) -> bool:
        """Whether the container's records may lie inside others, as replies with a comment's classes do."""
        return bool(self._own) and any(self._own <= own_traits(head) for head in self.heads(container))

    def _rivals_were_renamed(self) -> bool:
        """Whether the page has lost the classes that told this list from a similar one."""
        place, rivals = self._pattern.place, self._pattern.rivals
        copies = (
            rival
            for rival in rivals
            if locations.header_overlap(rival.headers, place.headers) > Weights.min_same_headers
        )
        telling = [name for rival in copies for name in {*rival.names} ^ {*place.names}]
        return bool(telling) and not any(map(self._page.has, telling))

    def _repeats_list(self, other: Node, main: Node) -> bool:
        """Whether `other` lists the same things as `main`, as another view in a closed tab does."""
        mine, theirs = (self._subjects(node) for node in (main, other))
        return len(mine & theirs) >= Weights.min_repeated_share * min(len(mine), len(theirs))

    def _subjects(self, container: Node) -> set[str]:
        tree = self._page.tree
        texts = Counter(each.text for head in self.heads(container) for each in tree.text_runs_of(head))
        return {text for text, count in texts.items() if count == 1 and text[0].isalpha()} or set(texts)

    def _runs(self, container: Node) -> list[list[Node]]:
        heads, length = self.heads(container), self._pattern.length
        if length == 1:
            return [[head] for head in heads]
        runs: list[list[Node]] = []
        is_open = False
        for node in self._page.contents(container):
            if node in heads:
                runs.append([node])
                is_open = True
            elif is_open := is_open and len(runs[-1]) < 3 * length and not self._interrupts(node, runs[-1]):
                runs[-1].append(node)
        if runs:  # Nothing says where the last one ends, so it is no longer than any other.
            del runs[-1][max([length, *map(len, runs[:-1])]) :]
        return runs

    def _interrupts(self, node: Node, run: list[Node]) -> bool:
        """Whether the node starts a new section: a heading that ranks above the record's own."""
        is_subheading = run[0].tag in HEADINGS and run[0].tag < node.tag
        return node.tag in HEADINGS and len(run) > 1 and not is_subheading
