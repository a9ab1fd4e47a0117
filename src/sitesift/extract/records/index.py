"""A page with the look-ups that finding records needs."""

import re
import sys
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Self

from sitesift.document.html import vocabulary
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import NO_CHILDREN, Node, PageTree
from sitesift.extract.grid import Grids
from sitesift.extract.search import fold

if TYPE_CHECKING:
    from sitesift.extract.lists.discovery import MarkupList

TEXT, RECORD = "#text", "#record"
HEADINGS = vocabulary.HEADINGS | {"caption", "summary", "legend"}
_MAX_LABEL_LENGTH = 40
_LABELLED = re.compile(rf"([^\W\d][^:：\d]{{0,{_MAX_LABEL_LENGTH}}})[:：](?!//)")


class _DetachedNode(Node):
    """A node that knows its parent, but is not among that parent's children."""

    __slots__ = ()

    def __init__(self, tag: str, parent: Node | None, start: int, end: int) -> None:
        super().__init__(tag, None, start)
        self.children, self.parent, self.end = NO_CHILDREN, parent, end
        self.path = sys.intern(f"{parent.path if parent else ''}/{tag}")


class RecordNode(_DetachedNode):
    """One node around the siblings that make up a record."""

    __slots__ = ("run",)

    def __init__(self, run: list[Node]) -> None:
        super().__init__(RECORD, run[0].parent, run[0].start, run[-1].end)
        self.run = run


class RecordIndex:
    """A page tree with the look-ups that finding records needs. Each is made on first use."""

    def __init__(self, tree: PageTree, source: ParsedPage | None = None) -> None:
        """`source` is the page that the tree is of, unless the tree was altered or is of its scripts."""
        self.tree, self._source = tree, source
        self.traits: dict[Node, set[str]] = {}
        self._contents: dict[Node, list[Node]] = {}
        self.grid = Grids(tree).around
        self._names: dict[str, set[str]] = {}  # By attribute.

    @cached_property
    def without_hidden(self) -> Self:
        shown = copy(self)
        shown.tree = self.tree.without_hidden
        return shown

    @cached_property
    def lists(self) -> "list[MarkupList]":
        """What `read` takes the page's lists to be."""
        from sitesift.extract.lists.discovery import find_lists  # A table's wrapper starts quicker without.

        return list(find_lists(self._source, self.tree)) if self._source else []

    def text(self, node: Node) -> str:
        return self.tree.text_of(node)

    def opening(self, node: Node) -> str:
        return self.tree.text_runs[node.start].text if node.has_text else ""

    def contents(self, node: Node) -> list[Node]:
        """The node's children, and a node for each text between them. A row has the cells that span it."""
        if isinstance(node, RecordNode):
            return node.run
        if node.tag == "tr" and (grid := self.grid(node)):
            return grid.rows[node]
        if node not in self._contents:
            self._contents[node] = _with_texts(node)
        return self._contents[node]

    def siblings(self, node: Node) -> list[Node]:
        return self.contents(node.parent) if node.parent else [node]

    def descendants(self, node: Node) -> Iterator[Node]:
        """The elements inside, in document order."""
        waiting = [child for child in reversed(self.contents(node)) if child.tag != TEXT]
        while waiting:
            yield (inner := waiting.pop())
            waiting += reversed(inner.children)

    def has(self, name: str) -> bool:
        """Whether any element still has this class or naming attribute: a redesign renames them."""
        attribute, _, value = ("class", "", name[1:]) if name[0] == "." else name[1:-1].partition("=")
        if attribute not in self._names:
            texts = set(self.tree.attribute_values(attribute))
            spelled = texts if attribute == "class" else ("_".join(text.split()) for text in texts)
            self._names[attribute] = set(" ".join(spelled).split())
        return value in self._names[attribute]

    def label(self, node: Node, before: Node | None) -> str:
        """What may be a caption, in an element of its own, that stands before the node or opens it."""
        if before and before.size == 1 and (caption := _caption(before, self.opening(before))):
            return caption
        return _caption(self.tree.text_runs[node.start].node, self.opening(node)) if node.has_text else ""

    def lead(self, node: Node) -> str:
        """The words before a colon in the node's text, which may be a caption or part of a title."""
        match = _LABELLED.match(self.opening(node))
        return match[1].strip() if match else ""

    def heading_before(self, node: Node) -> str:
        earlier = [heading for heading in self._headings if heading.start <= node.start]
        return fold(self.text(earlier[-1])) if earlier else ""

    @cached_property
    def _headings(self) -> list[Node]:
        return [node for node in self.tree.nodes if node.tag in HEADINGS and node.has_text]


def _caption(node: Node, text: str) -> str:
    if len(text) > _MAX_LABEL_LENGTH or not text[0].isalpha():
        return ""
    is_marked = text[-1] in ":：" or node.tag in ("dt", "th") or any("label" in name for name in node.names)
    return text.rstrip(":： ") if is_marked else ""


def _with_texts(node: Node) -> list[Node]:
    contents: list[Node] = []
    at = node.end if node.tag == TEXT else node.start
    for child in node.children:
        if at < child.start:
            contents += _texts(node, at, child.start)
        contents.append(child)
        at = child.end
    contents += _texts(node, at, node.end)
    return node.children if contents == node.children else contents


def _texts(parent: Node, start: int, end: int) -> list[Node]:
    return [_DetachedNode(TEXT, parent, index, index + 1) for index in range(start, end)]
