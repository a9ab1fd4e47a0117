"""A page being searched for records, and what has been worked out about it so far."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import cast

from sitesift.document.tree import Node, PageTree
from sitesift.extract.records.grids import Grid, table_of
from sitesift.extract.spelling import fold

TEXT, RECORD = "#text", "#record"
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "caption", "summary", "legend"})
_ATTRIBUTE = re.compile("[a-z][a-z-]*")
_LONGEST_LABEL = 40
_LABELLED = re.compile(rf"([^\W\d][^:：\d]{{0,{_LONGEST_LABEL}}})[:：](?!//)")


class RecordIndex:
    def __init__(self, outline: PageTree) -> None:
        self.outline = outline
        self.traits: dict[Node, set[str]] = {}
        self._contents: dict[Node, list[Node]] = {}
        self._grids: dict[Node, Grid] = {}
        self._names: dict[str, set[str]] = {}  # By attribute.

    def text(self, box: Node) -> str:
        return self.outline.text_of(box)

    def opening(self, box: Node) -> str:
        return self.outline.segments[box.start].text if box.end > box.start else ""

    def contents(self, box: Node) -> list[Node]:
        """Its children, and a box for each text between them. A row has the cells that span into it."""
        if box not in self._contents:
            grid = self.grid(box) if box.tag == "tr" else None
            self._contents[box] = grid.rows[box] if grid else _with_texts(box)
        return self._contents[box]

    def descendants(self, box: Node) -> Iterator[Node]:
        """The elements inside, in document order."""
        waiting = [child for child in reversed(self.contents(box)) if child.tag != TEXT]
        while waiting:
            yield (inner := waiting.pop())
            waiting += reversed(inner.children)

    def bundle(self, run: list[Node]) -> Node:
        """One box around the siblings that make up a record."""
        record = _loose(RECORD, run[0].parent, run[0].start, run[-1].end)
        self._contents[record] = run
        return record

    def grid(self, box: Node) -> Grid | None:
        """Of the table that this cell, row or group of rows belongs to."""
        if (table := table_of(box)) and table not in self._grids:
            self._grids[table] = Grid(self.outline, table)
        return self._grids[table] if table else None

    def has(self, name: str) -> bool:
        """Whether any element still has this class or naming attribute: a redesign renames them."""
        attribute, _, value = ("class", "", name[1:]) if name[0] == "." else name[1:-1].partition("=")
        if attribute not in self._names:
            texts = set(self._values_of(attribute))
            spelled = texts if attribute == "class" else ("_".join(text.split()) for text in texts)
            self._names[attribute] = set(" ".join(spelled).split())
        return value in self._names[attribute]

    def _values_of(self, attribute: str) -> list[str]:
        root = self.outline.boxes[0].element if self.outline.boxes else None
        is_name = _ATTRIBUTE.fullmatch(attribute)  # A damaged wrapper may hold anything.
        return cast("list[str]", root.xpath(f"//@{attribute}")) if root is not None and is_name else []

    def label(self, box: Node, before: Node | None) -> str:
        """What may be a caption, in an element of its own, that stands before the box or opens it."""
        if before and before.end - before.start == 1 and _is_caption(before, self.opening(before)):
            return self.opening(before).rstrip(":： ")
        if box.end > box.start and _is_caption(self.outline.segments[box.start].box, self.opening(box)):
            return self.opening(box).rstrip(":： ")
        return ""

    def lead(self, box: Node) -> str:
        """The words before a colon in the box's text, which may be a caption or part of a title."""
        match = _LABELLED.match(self.opening(box))
        return match[1].strip() if match else ""

    def heading_before(self, box: Node) -> str:
        earlier = [heading for heading in self._headings if heading.start <= box.start]
        return fold(self.text(earlier[-1])) if earlier else ""

    @cached_property
    def _headings(self) -> list[Node]:
        return [box for box in self.outline.boxes if box.tag in HEADINGS and box.end > box.start]


def names_of(box: Node) -> list[str]:
    """Without its id, which no two records share."""
    return [name for name in names if name[0] != "#"] if (names := box.names) else []


def _is_caption(box: Node, text: str) -> bool:
    if len(text) > _LONGEST_LABEL or not text[0].isalpha():
        return False
    return text[-1] in ":：" or box.tag in ("dt", "th") or any("label" in name for name in box.names)


def _with_texts(box: Node) -> list[Node]:
    contents: list[Node] = []
    at = box.end if box.tag == TEXT else box.start
    for child in box.children:
        if at < child.start:
            contents += _texts(box, at, child.start)
        contents.append(child)
        at = child.end
    return contents + _texts(box, at, box.end) if at < box.end else contents


def _texts(parent: Node, start: int, end: int) -> list[Node]:
    return [_loose(TEXT, parent, index, index + 1) for index in range(start, end)]


def _loose(tag: str, parent: Node | None, start: int, end: int) -> Node:
    """A box that knows its parent, but is not among that parent's children."""
    box = Node(tag, None, start)
    box.parent, box.end, box.path = parent, end, f"{parent.path if parent else ''}/{tag}"
    return box
