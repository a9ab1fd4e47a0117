"""A page as anchors see it: a fingerprint for each text run, and the boxes that hold them."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import islice
from zlib import crc32

from propcache import cached_property

from sitesift.document.dom import Dom
from sitesift.document.html.tree import HtmlTree
from sitesift.document.tree import Node, grouped

_NUMBER = re.compile(r"\d+")
_DIGEST_LENGTH = 4
_MAX_PARTS_READ = 200
_ANCESTORS_READ = 3


def fingerprint(text: str) -> str:
    """A digest of the text, and then one of its form. Stored anchors depend on it."""
    return _digest(text) + _digest(without_numbers(text))


def form_of(fingerprint: str) -> str:
    """What texts share that differ only in their numbers."""
    return fingerprint[_DIGEST_LENGTH:]


def without_numbers(text: str) -> str:
    return _NUMBER.sub("0", text)


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"[:_DIGEST_LENGTH]


class Box:
    """The nodes that hold just the same text runs, from the outermost in. On screen they are one thing."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes
        self.start, self.end = nodes[0].start, nodes[0].end
        self.names = {name for node in nodes for name in node.names}

    @property
    def size(self) -> int:
        return self.end - self.start

    def holds(self, other: "Box") -> bool:
        return self.nodes[0] in other.nodes[0].lineage()

    def is_like(self, other: "Box") -> bool:
        shares_a_class = self.classes == other.classes or not self.classes.isdisjoint(other.classes)
        return shares_a_class and self.tags == other.tags

    @cached_property
    def classes(self) -> frozenset[str]:
        return frozenset(name for node in self.nodes for name in node.classes)

    @cached_property
    def tags(self) -> list[str]:
        return _telling_tags(self.nodes)

    @cached_property
    def path(self) -> list[str]:
        return _telling_tags([*self.nodes[0].lineage()][-2:0:-1])

    @property
    def names_around(self) -> set[str]:
        named = (node for node in islice(self.nodes[0].lineage(), 1, None) if node.names)
        return {name for node in islice(named, _ANCESTORS_READ) for name in node.names}

    @cached_property
    def parts(self) -> list[Node]:
        """The first nodes inside it, breadth first."""
        parts = self.nodes[-1].children[:_MAX_PARTS_READ]
        for part in parts:
            parts += part.children[: _MAX_PARTS_READ - len(parts)]
        return parts

    @cached_property
    def part_tags(self) -> Counter[str]:
        return Counter(_telling_tags(self.parts))

    @property
    def part_classes(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.parts for name in part.classes))


def _telling_tags(nodes: list[Node]) -> list[str]:
    """All but `div`, which a redesign adds at will."""
    return [node.tag for node in nodes if node.tag != "div"]


class BoxedPage:
    def __init__(self, dom: Dom) -> None:
        assert dom.root is not None
        self.tree = HtmlTree(dom.root, subdocuments=False)
        self._nodes = self.tree.nodes
        self._twins: dict[Hashable, list[Box]] = {}
        self.fingerprints = [fingerprint(text_run.text) for text_run in self.tree.text_runs]

    @cached_property
    def box_of(self) -> dict[Node, Box]:
        spans = grouped(((node.start, node.end) if node.has_text else node, node) for node in self._nodes)
        return {node: box for box in map(Box, spans.values()) for node in box.nodes}

    @cached_property
    def boxes(self) -> list[Box]:
        return list(dict.fromkeys(self.box_of.values()))

    @cached_property
    def named(self) -> dict[str, list[Box]]:
        return grouped((name, box) for box in self.boxes for name in box.names)

    @cached_property
    def name_forms(self) -> Counter[str]:
        """How many boxes have each name, whatever the numbers in it."""
        forms: Counter[str] = Counter()
        for name, boxes in self.named.items():
            forms[without_numbers(name)] += len(boxes)
        return forms

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The indexes of the text runs with each fingerprint."""
        return grouped((each, index) for index, each in enumerate(self.fingerprints))

    def length_of(self, box: Box) -> int:
        return sum(len(text_run.text) for text_run in self.tree.text_runs[box.start : box.end])

    def count_like(self, box: Box) -> int:
        """How many boxes of the page have its size, tags and path."""
        same_size = (each for each in self.boxes if each.size == box.size)
        return sum(each.tags == box.tags and each.path == box.path for each in same_size)

    def twins_of(self, box: Box) -> list[Box]:
        """The boxes beside it that are made as it is, itself among them. Text often rolls through such."""
        key = box.nodes[0].parent, tuple(box.tags), box.classes, None if box.size else box
        if key not in self._twins:  # A table may have many thousands of rows, and several are candidates.
            siblings = (self.box_of[node] for node in box.nodes[0].siblings)
            self._twins[key] = [each for each in siblings if each is box or (each.size and each.is_like(box))]
        return self._twins[key]
