"""The outline of an HTML page, whose nodes are made only as they are asked for.

A wrapper looks at a few places on a page, and a box for every element took longer than all the looking.
"""

from collections import defaultdict
from functools import cached_property
from typing import cast

from turbohtml import Element, Text
from turbohtml import Node as DomNode

from sitesift.document.text import normalise
from sitesift.document.tree import BREAK, GLUED, INLINE_TAGS, SPACE, Node, PageTree, TextRun, selector_for

_UNSEEN = "script, style, noscript, template, svg, iframe"


class HtmlOutline(PageTree):
    """Takes what is never seen out of the tree that it is given."""

    def __init__(self, html: Element) -> None:
        super().__init__()
        self._html = html.remove(_UNSEEN)
        self._tree = tree = _Tree(html, self.root)
        self._by_tag: dict[str, dict[str, list[Element]]] = {}
        self._by_name: dict[str, list[Element]] = {}
        self.segments += [_TextSegment(text, node, tree) for node, text in tree.texts.items()]
        self.root.end = len(self.segments)
        self.root.children.append(tree.box(html))

    @cached_property
    def nodes(self) -> list[Node]:
        return [*map(self._tree.box, self._html.iter_elements(include_self=True)), *self._added]

    def at(self, path: str) -> list[Node]:
        elements = self._with_tag(path.rpartition("/")[2]).get(path)
        return list(map(self._tree.box, elements)) if elements else super().at(path)

    def paths_to(self, tag: str) -> list[str]:
        return [*self._with_tag(tag), *super().paths_to(tag)]

    @cached_property
    def paths(self) -> set[str]:
        return {*map(self._tree.path, self._html.iter_elements(include_self=True)), *self._by_path}

    def named(self, name: str, most: int) -> list[Node]:
        if name not in self._by_name:
            self._by_name[name] = self._html.select(selector_for(name))
        return list(map(self._tree.box, self._by_name[name][:most]))

    def _with_tag(self, tag: str) -> dict[str, list[Element]]:
        if tag not in self._by_tag:
            by_path = defaultdict(list)
            for element in self._html.iter_elements(tag, include_self=True):
                by_path[self._tree.path(element)].append(element)
            self._by_tag[tag] = by_path
        return self._by_tag[tag]


class _Tree:
    """Knows how many segments come before each node. All else about a node follows from that."""

    def __init__(self, html: Element, root: Node) -> None:
        texts: dict[Text, str] = {}
        starts: dict[DomNode | None, int] = {html: 0}
        for node in html.descendants:
            starts[node] = len(texts)
            if type(node) is Text and not (raw := node.data).isspace() and (text := normalise(raw)):
                texts[node] = text
        self.texts, self.starts = texts, starts
        self._boxes: dict[DomNode | None, Node] = {html.parent: root}
        self._paths: dict[DomNode | None, str] = {html.parent: ""}

    def box(self, element: Element) -> Node:
        if (box := self._boxes.get(element)) is None:
            # Threads share a wrapper's pages, and must all get the same box.
            box = self._boxes.setdefault(element, _ElementBox(element, self.box(_parent(element)), self))
        return box

    def path(self, element: Element) -> str:
        if (path := self._paths.get(element)) is None:
            path = self._paths[element] = f"{self.path(_parent(element))}/{element.tag}"
        return path


class _ElementBox(Node):
    __slots__ = ("__dict__", "_tree")
    element: Element

    def __init__(self, element: Element, parent: Node, tree: _Tree) -> None:
        # Node.__init__ would add it to its parent's children, which are made later or never.
        self.element, self.parent, self._tree, self._names = element, parent, tree, None
        self.tag = tag = element.tag
        self.path = f"{parent.path}/{tag}"
        self.start = tree.starts[element]
        self.end = tree.starts.get(element.next_sibling, parent.end)

    @cached_property
    def children(self) -> list[Node]:  # type: ignore[override]
        return [self._tree.box(node) for node in self.element if type(node) is Element]


class _TextSegment(TextRun):
    __slots__ = ("__dict__", "_node", "_tree")

    def __init__(self, text: str, node: Text, tree: _Tree) -> None:
        self.text, self._node, self._tree = text, node, tree

    @cached_property
    def node(self) -> Node:  # type: ignore[override]
        return self._tree.box(_parent(self._node))

    @cached_property
    def gap(self) -> str:  # type: ignore[override]
        """A break if a block starts or ends since the segment before; else a space, if there is any."""
        tree, index = self._tree, self._tree.starts[self._node]
        if _block_around(self.node).start == index:
            return BREAK
        gap = SPACE if self._node.data[0].isspace() else GLUED
        for node in self._node.preceding:
            if type(node) is Element and node.tag not in INLINE_TAGS:
                break
            if type(node) is Text:
                if node in tree.texts:
                    has_ended = _block_around(tree.box(_parent(node))).end == index
                    return BREAK if has_ended else SPACE if node.data[-1].isspace() else gap
                gap = SPACE
        return BREAK


def _block_around(box: Node) -> Node:
    while box.tag in INLINE_TAGS and box.parent:
        box = box.parent
    return box


def _parent(node: DomNode) -> Element:
    return cast(Element, node.parent)
