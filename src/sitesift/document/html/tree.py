"""The `PageTree` of an HTML page.

Its nodes are made on first use: a wrapper looks at a few places on a page, and making a node for every
element takes longer than all the looking.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import cast

from sitesift.document.dom import DomNode, Element, Text
from sitesift.document.html.visibility import MAY_BE_HIDDEN, Visibility, element_visibility
from sitesift.document.html.vocabulary import INLINE, UNSEEN
from sitesift.document.text import normalise
from sitesift.document.tree import BREAK, GLUED, SPACE, Node, PageTree, TextRun, selector_for

_LEFT_OUT = UNSEEN - {"head", "title"}  # The title and the `meta` elements hold values.


class HtmlTree(PageTree):
    def __init__(self, html: Element) -> None:
        super().__init__()
        self._html = html
        self._by_tag: dict[str, dict[str, list[Element]]] = {}
        self._by_name: dict[str, list[Element]] = {}
        self._nodes: dict[DomNode | None, Node] = {html.parent: self.root}
        self._paths: dict[DomNode | None, str] = {html.parent: ""}
        # How many segments come before each element and text. What is left out has no entry.
        self.starts: dict[DomNode, int] = {html: 0}
        rest: Iterator[DomNode] | None = html.descendants
        while rest:
            rest = self._read(rest)
        self.root.end = len(self.segments)
        self.root.children.append(self.node(html))

    def _read(self, dom_nodes: Iterator[DomNode]) -> Iterator[DomNode] | None:
        """Read up to an element that is left out, and return what follows that element."""
        segments, starts = self.segments, self.starts
        count = len(segments)
        for dom_node in dom_nodes:
            if type(dom_node) is Element:
                if dom_node.tag in _LEFT_OUT:
                    return dom_node.following
                starts[dom_node] = count
            elif type(dom_node) is Text:
                starts[dom_node] = count
                if not (raw := dom_node.data).isspace() and (text := normalise(raw)):
                    segments.append(_LazyTextRun(text, dom_node, self))
                    count += 1
        return None

    def node(self, element: Element) -> Node:
        if (node := self._nodes.get(element)) is None:
            # Threads share a wrapper's pages, and must all get the same node.
            node = self._nodes.setdefault(element, _LazyNode(element, self.node(_parent(element)), self))
        return node

    @cached_property
    def nodes(self) -> list[Node]:
        return [*map(self.node, self._kept(self._html.iter_elements(include_self=True))), *self._added]

    def at(self, path: str) -> list[Node]:
        elements = self._with_tag(path.rpartition("/")[2]).get(path)
        return list(map(self.node, elements)) if elements else super().at(path)

    def paths_to(self, tag: str) -> list[str]:
        return [*self._with_tag(tag), *super().paths_to(tag)]

    @cached_property
    def paths(self) -> set[str]:
        return {*map(self._path, self._kept(self._html.iter_elements(include_self=True))), *self._by_path}

    def named(self, name: str, most: int) -> list[Node]:
        if name not in self._by_name:
            self._by_name[name] = list(self._kept(self._html.select(selector_for(name))))
        return list(map(self.node, self._by_name[name][:most]))

    def select(self, selector: str) -> list[Node]:
        return list(map(self.node, self._kept(self._html.select(selector))))

    @cached_property
    def hidden(self) -> set[int]:
        hidden: set[int] = set()
        for element in self._kept(self._html.select(MAY_BE_HIDDEN)):
            if visibility := element_visibility(element):  # As in the diff, the innermost element decides.
                node = self.node(element)
                update = hidden.difference_update if visibility is Visibility.FOLDED else hidden.update
                update(range(node.start, node.end))
        return hidden

    def _kept(self, elements: Iterable[Element]) -> Iterator[Element]:
        return filter(self.starts.__contains__, elements)

    def _with_tag(self, tag: str) -> dict[str, list[Element]]:
        if tag not in self._by_tag:
            by_path = defaultdict(list)
            for element in self._kept(self._html.iter_elements(tag, include_self=True)):
                by_path[self._path(element)].append(element)
            self._by_tag[tag] = by_path
        return self._by_tag[tag]

    def _path(self, element: Element) -> str:
        if (path := self._paths.get(element)) is None:
            path = self._paths[element] = f"{self._path(_parent(element))}/{element.tag}"
        return path


class _LazyNode(Node):
    __slots__ = ("_children", "_tree")
    element: Element

    def __init__(self, element: Element, parent: Node, tree: HtmlTree) -> None:
        # Node.__init__ would add it to its parent's children, which are made later or never.
        self.element, self.parent, self._tree, self._names = element, parent, tree, None
        self._children: list[Node] | None = None
        self.tag = tag = sys.intern(element.tag)
        self.path = sys.intern(f"{parent.path}/{tag}")
        self.start = tree.starts[element]
        following = element.next_sibling
        while following is not None and following not in tree.starts:
            following = following.next_sibling
        self.end = parent.end if following is None else tree.starts[following]

    @property
    def children(self) -> list[Node]:  # type: ignore[override]
        if self._children is None:
            tree = self._tree
            self._children = [
                tree.node(child) for child in self.element if type(child) is Element and child in tree.starts
            ]
        return self._children


class _LazyTextRun(TextRun):
    __slots__ = ("_dom_text", "_gap", "_tree")

    def __init__(self, text: str, dom_text: Text, tree: HtmlTree) -> None:
        self.text, self._dom_text, self._tree = text, dom_text, tree
        self._gap: str | None = None

    @property
    def node(self) -> Node:  # type: ignore[override]
        return self._tree.node(_parent(self._dom_text))

    @property
    def gap(self) -> str:  # type: ignore[override]
        if self._gap is None:
            self._gap = self._find_gap()
        return self._gap

    def _find_gap(self) -> str:
        """A break if a block starts or ends since the segment before; else a space, if there is any."""
        tree, index = self._tree, self._tree.starts[self._dom_text]
        if _block_around(self.node).start == index:
            return BREAK
        gap = SPACE if self._dom_text.data[0].isspace() else GLUED
        for before in filter(tree.starts.__contains__, self._dom_text.preceding):
            if type(before) is Element and before.tag not in INLINE:
                break
            if type(before) is Text:
                if tree.starts[before] < index:  # It is the segment before.
                    has_ended = _block_around(tree.node(_parent(before))).end == index
                    return BREAK if has_ended else SPACE if before.data[-1].isspace() else gap
                gap = SPACE
        return BREAK


def _block_around(node: Node) -> Node:
    while node.is_inline and node.parent:
        node = node.parent
    return node


def _parent(dom_node: DomNode) -> Element:
    return cast(Element, dom_node.parent)
