"""The items of a list, and a page with the look-ups that reading them needs."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.dom import Element
from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.links import absolute_url
from sitesift.document.page_url import base_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node, PageTree, common_ancestor
from sitesift.extract.grid import Grids
from sitesift.extract.lists.zones import Zone, Zones
from sitesift.model.urls import without_credentials

HEADING_SELECTOR = ", ".join([*sorted(HEADINGS), "[role=heading]", "caption", "summary"])
_MAX_TITLES = 3
_MAX_BOX_HEADING_LENGTH = 60
_NO_PAGE = ("#", "javascript:", "mailto:", "tel:", "data:")


class ListItem(NamedTuple):
    """The siblings that make up one item. It holds the text runs from `start` up to `end`."""

    nodes: tuple[Node, ...]
    start: int
    end: int

    @classmethod
    def of(cls, *nodes: Node) -> "ListItem":
        return cls(nodes, nodes[0].start, nodes[-1].end)

    @property
    def head(self) -> Node:
        return self.nodes[0]

    def elements(self, tag: str) -> list[Element]:
        """Those with this tag, its own among them."""
        own = (node.element for node in self.nodes if node.element is not None)
        return [element for each in own for element in each.iter_elements(tag, include_self=True)]


def container_of(items: list[ListItem]) -> Node:
    """The innermost node that holds these items and is none of them."""
    first, last = items[0].head, items[-1].nodes[-1]
    return common_ancestor(first.parent or first, last.parent or last)


class ListPage:
    """Each look-up is made on first use."""

    def __init__(self, source: ParsedPage, tree: PageTree) -> None:
        self.source, self.tree = source, tree
        self.is_data = not tree.root.children or tree.root.children[0].tag != "html"
        self.grid = Grids(self.tree).around
        self.zones = Zones(self.tree)
        self.texts = [text_run.text for text_run in self.tree.text_runs]
        self._targets: dict[tuple[Node, ...], list[str]] = {}
        self._offsets = list(accumulate(map(len, self.texts), initial=0))

    def count_headings(self, item: ListItem) -> int:
        starts = self._heading_starts
        return bisect_left(starts, item.end) - bisect_left(starts, item.start)

    def has_headline(self, item: ListItem) -> bool:
        """Whether its only heading is a link. That of a section mostly is not."""
        if self.count_headings(item) != 1:
            return False
        heading = self.headings[bisect_left(self._heading_starts, item.start)]
        return heading.contains("a") or heading.is_within("a")

    def length(self, part: Node | ListItem) -> int:
        """In characters."""
        return self._offsets[part.end] - self._offsets[part.start]

    def targets(self, item: ListItem) -> list[str]:
        """Where the item's links lead, or the link around it, as the page spells them."""
        if (targets := self._targets.get(item.nodes)) is None:
            links, element = item.elements("a"), item.head.element
            if not links and element is not None and (around := element.closest("a")):
                links = [around]
            targets = self._targets[item.nodes] = [target for link in links if (target := target_of(link))]
        return targets

    def url(self, target: str) -> str:
        """The target as an absolute URL. It stays as it is if a saved page does not say where it is from."""
        if target.startswith("https://") and "@" not in target:  # Most are, and parsing is slow.
            return target
        address, mark, fragment = target.partition("#")
        address = address or self.base.partition("#")[0]
        return without_credentials(absolute_url(self.base, address) or address) + mark + fragment

    @cached_property
    def headings(self) -> list[Node]:
        return [node for node in self.tree.select(HEADING_SELECTOR) if node.has_text]

    @cached_property
    def headings_of_other_items(self) -> set[Node]:
        """Not "Results related to …", which are what was searched for."""
        says_so = lexicon.pattern(r"^(?!<list.results>\b).*\b<list.other_items>\b").search
        short = (node for node in self.headings if self.length(node) <= _MAX_BOX_HEADING_LENGTH)
        return {node for node in short if says_so(self.tree.text_of(node).lower())} - {self.title}

    @cached_property
    def title(self) -> Node | None:
        """The heading of the whole page."""
        titles = [node for node in self.tree.select("h1") if node.has_text]
        if len(titles) > _MAX_TITLES:  # Each card has one.
            titles = [node for node in titles if not node.is_within("a, article, li")]
        return next((node for node in titles if not self.zones.of(node) & Zone.HIDDEN), None)

    def headings_before(self, start: int) -> list[Node]:
        """Those that end by this text run, the nearest first."""
        return self.headings[: bisect_right(self.headings, start, key=lambda node: node.end)][::-1]

    @cached_property
    def _heading_starts(self) -> list[int]:
        return [node.start for node in self.headings]

    @cached_property
    def base(self) -> str:
        return self.source.page.address if self.is_data else base_url(self.source)


def target_of(link: Element) -> str:
    """Where a link leads, without the fragment. Empty unless that is another page."""
    target = (link.attr("href") or "").strip()
    return "" if target.lower().startswith(_NO_PAGE) else target.partition("#")[0]


def classes_of(node: Node) -> str:
    """The class attribute as it stands, which is quicker to read and compare than `Node.names`."""
    return "" if node.element is None else node.element.attr("class") or ""
