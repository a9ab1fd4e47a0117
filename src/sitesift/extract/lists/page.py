"""The items of a list, and a page with the look-ups that reading them needs."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from sitesift.document.dom import Element
from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.links import absolute_url, web_base_of
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.extract.grid import Grids
from sitesift.extract.lists.zones import Zone, Zones
from sitesift.model.urls import without_credentials

HEADING_SELECTOR = ", ".join([*sorted(HEADINGS), "[role=heading]"])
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

    def select(self, selector: str) -> list[Element]:
        """The elements that match a CSS selector, its own among them."""
        found = []
        for node in self.nodes:
            if (element := node.element) is not None:
                found += [element] * element.matches(selector) + element.select(selector)
        return found

    def targets(self) -> list[str]:
        """Where its links lead, or the link around it, as the page spells them."""
        links = self.select("a[href]")
        if not links and self.head.element is not None and (around := self.head.element.closest("a[href]")):
            links = [around]
        return [target for link in links if (target := target_of(link))]


class ListPage:
    """Each look-up is made on first use."""

    def __init__(self, source: ParsedPage) -> None:
        self.source, self.tree = source, source.tree
        self.grid = Grids(self.tree).around
        self.zones = Zones(self.tree)
        self.texts = [text_run.text for text_run in self.tree.text_runs]
        self._offsets = list(accumulate(map(len, self.texts), initial=0))

    def length(self, part: Node | ListItem) -> int:
        """In characters."""
        return self._offsets[part.end] - self._offsets[part.start]

    def url(self, target: str) -> str:
        """The target as an absolute URL. It stays as it is if a saved page does not say where it is from."""
        return without_credentials(absolute_url(self._base, target) or target)

    @cached_property
    def headings(self) -> list[Node]:
        return [node for node in self.tree.select(HEADING_SELECTOR) if node.has_text]

    @cached_property
    def title(self) -> Node | None:
        """The heading of the whole page."""
        titles = (node for node in self.tree.select("h1") if node.has_text)
        return next((node for node in titles if not self.zones.of(node) & Zone.HIDDEN), None)

    def headings_before(self, start: int) -> list[Node]:
        """Those that end by this text run, the nearest first."""
        return self.headings[: bisect_right(self.headings, start, key=lambda node: node.end)][::-1]

    @cached_property
    def _base(self) -> str:
        return web_base_of(self.source.dom, self.source.page.address)


def target_of(link: Element) -> str:
    """Where a link leads, without the fragment. Empty unless that is another page."""
    target = (link.attr("href") or "").strip()
    return "" if target[:11].lower().startswith(_NO_PAGE) else target.partition("#")[0]


def classes_of(node: Node) -> str:
    """The class attribute as it stands, which is quicker to read and compare than `Node.names`."""
    return "" if node.element is None else node.element.attr("class") or ""
