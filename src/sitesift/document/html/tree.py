"""The `PageTree` of an HTML page.

Its nodes are made on first use: a wrapper looks at a few places on a page, and making a node for every
element takes longer than all the looking.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from threading import Lock
from typing import cast

from sitesift.document.dom import DomNode, Element, Text
from sitesift.document.html.visibility import MAY_BE_HIDDEN, Visibility, element_visibility
from sitesift.document.html.vocabulary import INLINE, UNSEEN
from sitesift.document.text import normalise
from sitesift.document.tree import BREAK, GLUED, NO_CHILDREN, SPACE, Node, PageTree, TextRun, selector_for

_LEFT_OUT = UNSEEN - {"head", "title"}  # The title and the `meta` elements hold values.


class HtmlTree(PageTree):
    def __init__(self, html: Element) -> None:
        super().__init__()
        self._html = html
        self._by_tag: dict[str, dict[str, list[Element]]] = {}
        self._by_name: dict[str, list[Element]] = {}
        self._paths: dict[DomNode | None, str] = {html.parent: ""}
        # Each element's node or, until that is made, its start. An element that is left out has no entry.
        self._entries: dict[DomNode | None, Node | int] = {html.parent: self.root, html: 0}
        self._lock = Lock()  # Threads share a wrapper's pages, and must all get the same nodes.
        self._read()
        self.root.end = len(self.segments)
        self.root.children.append(self.node(html))

    def _read(self) -> None:
        segments, entries = self.segments, self._entries
        count, gap, pending = 0, BREAK, [self._html.descendants]
        while pending:
            for dom_node in pending.pop():
                if type(dom_node) is Element:
                    if (tag := dom_node.tag) in _LEFT_OUT:
                        pending.append(dom_node.following)  # All that comes after its end tag.
                        break
                    entries[dom_node] = count
                    gap = gap if tag in INLINE else BREAK
                elif type(dom_node) is Text:
                    if (raw := dom_node.data).isspace() or not (text := normalise(raw)):
                        gap = gap or SPACE
                    else:
                        gap = gap or (SPACE if raw[0].isspace() else GLUED)
                        segments.append(_LazyTextRun(text, _parent(dom_node), gap, count, self))
                        count, gap = count + 1, SPACE if raw[-1].isspace() else GLUED

    def node(self, element: Element) -> Node:
        if isinstance(entry := self._entries[element], int):
            parent = self.node(_parent(element))
            node = _LazyNode(element, parent, entry, self._end(element, entry, parent), self)
            with self._lock:
                if isinstance(entry := self._entries[element], int):
                    entry = self._entries[element] = node
        return entry

    def _end(self, element: Element, start: int, parent: Node) -> int:
        """Where its next sibling element starts, less the parent's own text between the two."""
        following = element.next_sibling
        while following is not None and following not in self._entries:
            following = following.next_sibling
        entry = parent.end if following is None else self._entries[following]
        end = entry if isinstance(entry, int) else entry.start
        while end > start and cast(_LazyTextRun, self.segments[end - 1]).element is parent.element:
            end -= 1
        return end

    @cached_property
    def nodes(self) -> list[Node]:
        return [*map(self.node, self.kept(self._html.iter_elements(include_self=True))), *self._added]

    def at(self, path: str) -> list[Node]:
        elements = self._with_tag(path.rpartition("/")[2]).get(path)
        return list(map(self.node, elements)) if elements else super().at(path)

    def paths_to(self, tag: str) -> list[str]:
        return [*self._with_tag(tag), *super().paths_to(tag)]

    @cached_property
    def paths(self) -> set[str]:
        return {*map(self._path, self.kept(self._html.iter_elements(include_self=True))), *self._by_path}

    def named(self, name: str, most: int) -> list[Node]:
        if name not in self._by_name:
            self._by_name[name] = list(self.kept(self._html.select(selector_for(name))))
        return list(map(self.node, self._by_name[name][:most]))

    def select(self, selector: str) -> list[Node]:
        return list(map(self.node, self.kept(self._html.select(selector))))

    @cached_property
    def hidden(self) -> set[int]:
        hidden: set[int] = set()
        for element in self.kept(self._html.select(MAY_BE_HIDDEN)):
            if visibility := element_visibility(element):  # As in the diff, the innermost element decides.
                node = self.node(element)
                update = hidden.difference_update if visibility is Visibility.FOLDED else hidden.update
                update(range(node.start, node.end))
        return hidden

    def kept(self, elements: Iterable[Element]) -> Iterator[Element]:
        return filter(self._entries.__contains__, elements)

    def _with_tag(self, tag: str) -> dict[str, list[Element]]:
        if tag not in self._by_tag:
            by_path = defaultdict(list)
            for element in self.kept(self._html.iter_elements(tag, include_self=True)):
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

    def __init__(self, element: Element, parent: Node, start: int, end: int, tree: HtmlTree) -> None:
        # Node.__init__ would add it to its parent's children, which are made later or never.
        self.element, self.parent, self._tree, self._names = element, parent, tree, None
        self._children: list[Node] | None = None
        self.tag = tag = sys.intern(element.tag)
        self.path = sys.intern(f"{parent.path}/{tag}")
        self.start, self.end = start, end

    @property
    def children(self) -> list[Node]:  # type: ignore[override]
        if self._children is None:
            elements = self._tree.kept(cast("Iterable[Element]", self.element))
            self._children = list(map(self._tree.node, elements)) or NO_CHILDREN
        return self._children


class _LazyTextRun(TextRun):
    __slots__ = ("_gap", "_index", "_tree", "element")

    def __init__(self, text: str, element: Element, gap: str, index: int, tree: HtmlTree) -> None:
        """`gap` takes no account of end tags, which a walk of the DOM does not meet."""
        self.text, self.element, self._gap, self._index, self._tree = text, element, gap, index, tree

    @property
    def node(self) -> Node:  # type: ignore[override]
        return self._tree.node(self.element)

    @property
    def gap(self) -> str:  # type: ignore[override]
        if self._gap == BREAK or _block_around(self._tree.segments[self._index - 1].node).end == self._index:
            return BREAK
        return self._gap


def _block_around(node: Node) -> Node:
    while node.is_inline and node.parent:
        node = node.parent
    return node


def _parent(dom_node: DomNode) -> Element:
    return cast(Element, dom_node.parent)
