"""The `PageTree` of an HTML page.

Its nodes are made on first use: a wrapper looks at a few places on a page, and making a node for every
element takes longer than all the looking. A reader that asks for all `nodes` gets the rest in one pass.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import islice
from threading import Lock
from typing import cast

from propcache import cached_property
from turbohtml import DocumentFragment, Namespace

from sitesift.document.dom import DomNode, Element, Text
from sitesift.document.html.visibility import MAY_BE_HIDDEN, Visibility, element_visibility
from sitesift.document.html.vocabulary import INLINE, SUBDOCUMENTS, UNSEEN
from sitesift.document.text import normalise
from sitesift.document.tree import (
    BREAK,
    GLUED,
    NO_CHILDREN,
    SPACE,
    Node,
    PageTree,
    TextRun,
    grouped,
    selector_for,
)

_DESCRIPTIONS = frozenset({"title", "desc", "metadata"})
_MAY_BE_LEFT_OUT = (UNSEEN - {"head"}) | SUBDOCUMENTS | _DESCRIPTIONS  # The head holds values.
# XPath follows such a path quickly. It names foreign elements otherwise, and does not enter templates.
_PLAIN_PATH = re.compile(r"/html(?:/(?!svg|math|template)[a-z][a-z0-9-]*){0,60}")
_SHADOW_ROOTS = "template[shadowrootmode]"


class HtmlTree(PageTree):
    def __init__(self, html: Element, *, subdocuments: bool) -> None:
        super().__init__()
        self._html = html = _with_shadow_roots(html) if subdocuments else html
        self._subdocuments = subdocuments
        self._by_tag: dict[str, dict[str, list[Element]]] = {}
        self._at: dict[str, list[Node]] = {}
        self._by_name: dict[str, list[Element]] = {}
        self._paths: dict[DomNode | None, str] = {html.parent: ""}
        # Each element's node or, until that is made, its start. An element that is left out has no entry.
        self._entries: dict[DomNode | None, Node | int] = {html.parent: self.root, html: 0}
        self._lock = Lock()  # Threads share a wrapper's pages, and must all get the same nodes.
        self._runs = self._read()
        self.text_runs = list(self._runs)
        self.root.end = len(self.text_runs)
        self.root.children.append(self.node(html))

    def _read(self) -> list["_LazyTextRun"]:
        text_runs, entries = [], self._entries
        count, gap, pending = 0, BREAK, [self._html.descendants]
        while pending:
            for dom_node in pending.pop():
                if type(dom_node) is Element:
                    if (tag := dom_node.tag) not in INLINE:
                        if tag in _MAY_BE_LEFT_OUT and self._leaves_out(dom_node):
                            pending.append(dom_node.following)  # All that comes after its end tag.
                            break
                        gap = BREAK
                    entries[dom_node] = count
                elif type(dom_node) is Text:
                    text = (raw := dom_node.data).strip()
                    if text and not (text.isascii() and text.isprintable() and "  " not in text):
                        text = normalise(text)
                    if text:
                        gap = gap or (SPACE if raw[0].isspace() else GLUED)
                        text_runs.append(_LazyTextRun(text, dom_node.parent, gap, count, self))
                        count, gap = count + 1, SPACE if raw[-1].isspace() else GLUED
                    elif not gap:
                        gap = SPACE
        return text_runs

    def _leaves_out(self, element: Element) -> bool:
        """The tree has the diff's text, less what a drawing does not draw.

        That is mostly the names of icons, which would run on into the values beside them.
        """
        if element.tag in _DESCRIPTIONS:
            return element.namespace is Namespace.SVG
        if element.tag in UNSEEN or not self._subdocuments or not element.text.strip():
            return True
        if element.tag == "svg":
            return element.select_one("text, foreignObject") is None
        return element_visibility(element) is Visibility.NEVER

    def node(self, element: DomNode | None) -> Node:
        entries = self._entries
        if isinstance(entry := entries[element], int):
            assert type(element) is Element
            if isinstance(parent := entries[above := element.parent], int):
                parent = self.node(above)
            node = _LazyNode(element, parent, entry, self._end(element, entry, parent), self)
            with self._lock:
                if isinstance(entry := entries[element], int):
                    entry = entries[element] = node
        return entry

    def _end(self, element: Element, start: int, parent: Node) -> int:
        """Where its next sibling element starts, less the parent's own text between the two."""
        following = element.next_sibling
        while following is not None and following not in self._entries:
            following = following.next_sibling
        entry = parent.end if following is None else self._entries[following]
        end = entry if isinstance(entry, int) else entry.start
        while end > start and self._runs[end - 1].element is parent.element:
            end -= 1
        return end

    @cached_property
    def nodes(self) -> list[Node]:
        with self._lock:
            self._entries.update(nodes := self._all_nodes())
        self._settle_text_runs(nodes)
        return [*islice(nodes.values(), 1, None), *self.added]

    def _all_nodes(self) -> dict[DomNode | None, Node]:
        """As `node` would make them one by one. Under a node that is still to be made, none has been."""
        nodes: dict[DomNode | None, Node] = {}
        made = []
        for element, entry in self._entries.items():
            if isinstance(entry, int):
                assert type(element) is Element
                entry = _ElementNode(element, nodes[element.parent], entry)
                made.append(entry)
            nodes[element] = entry
        for end, text_run in enumerate(self._runs, 1):
            if (node := nodes[text_run.element]).end < end:
                node.end = end
        for node in reversed(made):
            if (parent := node.parent) and parent.end < node.end:
                parent.end = node.end
        return nodes

    def _settle_text_runs(self, nodes: dict[DomNode | None, Node]) -> None:
        """Replace the lazy text runs with plain ones, which are quicker to read."""
        node = self.root
        for index, text_run in enumerate(self._runs):
            if self.text_runs[index] is text_run:  # `without_hidden` has its own.
                gap = text_run.gap_after(node)
                self.text_runs[index] = TextRun(text_run.text, node := nodes[text_run.element], gap)

    def at(self, path: str) -> list[Node]:
        if path not in self._at:
            self._at[path] = list(map(self.node, self._elements_at(path)))
        return self._at[path] or super().at(path)

    def _elements_at(self, path: str) -> Iterable[Element]:
        tag = path.rpartition("/")[2]
        if tag in self._by_tag or not _PLAIN_PATH.fullmatch(path):
            return self._with_tag(tag).get(path, ())
        return self.kept(cast("list[Element]", self._html.xpath("." + path.removeprefix("/html"))))

    def paths_to(self, tag: str) -> list[str]:
        return [*self._with_tag(tag), *super().paths_to(tag)]

    @cached_property
    def paths(self) -> set[str]:
        return {*map(self._path, self._elements()), *self._by_path}

    def named(self, name: str, limit: int) -> list[Node]:
        if name not in self._by_name:
            self._by_name[name] = list(self.kept(self._html.select(selector_for(name))))
        return list(map(self.node, self._by_name[name][:limit]))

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

    def kept(self, dom_nodes: Iterable[DomNode]) -> Iterator[Element]:
        """Those that are elements of this tree."""
        return cast("Iterator[Element]", filter(self._entries.__contains__, dom_nodes))

    def _elements(self) -> Iterator[DomNode | None]:
        """In document order. The first entry is the root's."""
        return islice(self._entries, 1, None)

    def _with_tag(self, tag: str) -> dict[str, list[Element]]:
        if tag not in self._by_tag:
            # The parser finds an element by its name in lower case, and so never SVG's `foreignObject`.
            found = self._html.iter_elements(tag, include_self=True) if tag.islower() else self._elements()
            elements = (element for element in self.kept(filter(None, found)) if element.tag == tag)
            self._by_tag[tag] = grouped((self._path(element), element) for element in elements)
        return self._by_tag[tag]

    def _path(self, element: DomNode | None) -> str:
        if (path := self._paths.get(element)) is None:
            assert type(element) is Element
            path = self._paths[element] = sys.intern(f"{self._path(element.parent)}/{element.tag}")
        return path


class _ElementNode(Node):
    """A node that is made along with all those under it."""

    __slots__ = ()

    def __init__(self, element: Element, parent: Node, start: int) -> None:
        self.element, self.parent, self._names = element, parent, None
        self.tag = tag = sys.intern(element.tag)
        self.path = sys.intern(f"{parent.path}/{tag}")
        self.start = self.end = start
        self.children = NO_CHILDREN
        if type(parent) is not _ElementNode:
            return  # A lazy node finds its children itself.
        if parent.children:
            parent.children.append(self)
        else:
            parent.children = [self]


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
            self._children = list(map(self._tree.node, self._tree.kept(self.element))) or NO_CHILDREN
        return self._children

    @property
    def is_redundant_div(self) -> bool:
        """As in any node, but without making nodes of many children only to count them."""
        if self.tag != "div":
            return False
        return (
            len(self._children or [*islice(self._tree.kept(self.element), 2)]) == 1
            and super().is_redundant_div
        )


class _LazyTextRun(TextRun):
    __slots__ = ("_gap", "_index", "_tree", "element")

    def __init__(self, text: str, element: DomNode | None, gap: str, index: int, tree: HtmlTree) -> None:
        """`gap` takes no account of end tags, which a walk of the DOM does not meet."""
        self.text, self.element, self._gap, self._index, self._tree = text, element, gap, index, tree

    @property
    def node(self) -> Node:  # type: ignore[override]
        return self._tree.node(self.element)

    @property
    def gap(self) -> str:  # type: ignore[override]
        return BREAK if self._gap == BREAK else self.gap_after(self._tree.text_runs[self._index - 1].node)

    def gap_after(self, previous: Node) -> str:
        """Its gap, given the node of the text run before it."""
        return BREAK if self._gap == BREAK or _block_around(previous).end == self._index else self._gap


def _with_shadow_roots(html: Element) -> Element:
    """The page, or a copy in which each shadow root's content is its template's children, not a fragment."""
    if html.select_one(_SHADOW_ROOTS):
        html = copy(html)
        for template in html.select(_SHADOW_ROOTS):
            for fragment in [child for child in template if type(child) is DocumentFragment]:
                fragment.unwrap()
    return html


def _block_around(node: Node) -> Node:
    while node.tag in INLINE and node.parent:
        node = node.parent
    return node
