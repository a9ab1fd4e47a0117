"""A page with the look-ups that finding records needs, among them the grid of each table."""

import re
import sys
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import count, takewhile
from typing import Self

from sitesift.document.html import vocabulary
from sitesift.document.tree import NO_CHILDREN, Node, PageTree
from sitesift.extract.search import fold
from sitesift.extract.shapes import has_letters

TEXT, RECORD = "#text", "#record"
HEADINGS = vocabulary.HEADINGS | {"caption", "summary", "legend"}
_MAX_LABEL_LENGTH = 40
_LABELLED = re.compile(rf"([^\W\d][^:：\d]{{0,{_MAX_LABEL_LENGTH}}})[:：](?!//)")

_LEVELS_BELOW_TABLE = {"table": 0, "thead": 1, "tbody": 1, "tfoot": 1, "tr": 2, "td": 3, "th": 3}
_MAX_COLUMNS = 1000  # HTML's own limit on colspan.
_BOLD = frozenset({"b", "strong", "th"})


class Grid:
    """The rows, columns and headers of one table, with spanning cells resolved."""

    def __init__(self, tree: PageTree, table: Node) -> None:
        self._tree = tree
        self.rows: dict[Node, list[Node]] = {}  # Each row's cells, with those that span down into it.
        self._columns: dict[Node, int] = {}  # Only where cells span; else a cell's column is its position.
        has_spans = table.contains("[colspan], [rowspan]")
        for group in table.children:
            rows = [row for row in ([group] if group.tag == "tr" else group.children) if row.tag == "tr"]
            (self._lay_out if has_spans else self._lay_out_plainly)(rows)
        self.header_rows = self._header_rows()
        self.headers = self._headers()

    def cells(self, row: Node) -> Iterator[tuple[int, Node]]:
        """Each cell of the row, after the column in which it starts."""
        cells = self.rows[row]
        return zip(map(self._columns.__getitem__, cells) if self._columns else count(), cells, strict=False)

    def is_header(self, row: Node) -> bool:
        """Whether the row is a header or a footer, or repeats the header as long tables do."""
        return row in self._header_like

    @cached_property
    def _header_like(self) -> set[Node]:
        texts = {tuple(self._texts(row)) for row in self.header_rows}
        apart = {row for row in self.rows if row.parent and row.parent.tag in ("thead", "tfoot")}
        return apart | {row for row in self.rows if tuple(self._texts(row)) in texts}

    def _texts(self, row: Node) -> list[str]:
        return [text_run.text for text_run in self._tree.text_runs_of(row)]

    def _lay_out_plainly(self, rows: list[Node]) -> None:
        for row in rows:
            cells = [cell for cell in row.children if cell.tag in ("td", "th")]
            self.rows[row] = row.children if cells == row.children else cells

    def _lay_out(self, rows: list[Node]) -> None:
        # Cells from above, each with the number of rows that it has left.
        hanging: list[tuple[Node, int]] = []
        for row in rows:
            taken = {column for cell, _ in hanging for column in _covered(self._columns[cell], cell)}
            column = 0
            for cell in row.children:
                if cell.tag in ("td", "th"):
                    while column in taken:
                        column += 1
                    self._columns[cell] = column
                    column += _span(cell, "colspan") or 1
                    hanging.append((cell, _span(cell, "rowspan") or len(rows)))
            self.rows[row] = sorted((cell for cell, _ in hanging), key=self._columns.__getitem__)
            hanging = [(cell, left - 1) for cell, left in hanging if left > 1][:_MAX_COLUMNS]

    def _header_rows(self) -> list[Node]:
        """The rows at the top that name columns. A title across the whole table is passed over."""
        rows = [row for row, cells in self.rows.items() if len(cells) > 1 or _in_head(row)]
        found = list(takewhile(self._is_marked_header, rows))
        if all(_span(cell, "colspan") > 1 for row in found for cell in self.rows[row]):
            styled = list(takewhile(self._is_bold, rows[len(found) : len(found) + 3]))
            if len(styled) < min(3, len(rows) - len(found)):
                return found + styled
        return found

    def _is_marked_header(self, row: Node) -> bool:
        cells = [cell for cell in self.rows[row] if cell.has_text]
        return _in_head(row) or (len(cells) > 1 and all(cell.tag == "th" for cell in cells))

    def _is_bold(self, row: Node) -> bool:
        text_runs = self._tree.text_runs_of(row)
        if len(text_runs) < 2 or not all(has_letters(each.text) or len(each.text) < 4 for each in text_runs):
            return False
        if any("head" in name.lower() for node in (row, *row.children[-1:]) for name in node.names):
            return True
        inner = (text_run.node.path[len(row.path) :].split("/") for text_run in text_runs)
        is_bold = all(_BOLD.intersection(tags) for tags in inner)
        return is_bold and not any(each.text[0].isdigit() for each in text_runs)

    def _headers(self) -> dict[int, str]:
        """The header of each column. Stacked ones are joined, as in "Goals For"."""
        stacks: dict[int, dict[str, None]] = {}
        width = max(self._columns.values(), default=-1) + 1 or max(map(len, self.rows.values()), default=1)
        for row in self.header_rows:
            for first, cell in self.cells(row):
                if _span(cell, "colspan") <= max(0.7 * width, 1):  # Anything wider is the table's title.
                    text = self._tree.text_of(cell) or cell.attribute("title") or ""
                    for column in _covered(first, cell) if text else ():
                        stacks.setdefault(column, {})[text] = None
        return {column: " ".join(stack) for column, stack in sorted(stacks.items())}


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

    def __init__(self, tree: PageTree) -> None:
        self.tree = tree
        self.traits: dict[Node, set[str]] = {}
        self._contents: dict[Node, list[Node]] = {}
        self._grids: dict[Node, Grid] = {}
        self._names: dict[str, set[str]] = {}  # By attribute.

    @cached_property
    def without_hidden(self) -> Self:
        shown = copy(self)
        shown.tree = self.tree.without_hidden
        return shown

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

    def grid(self, node: Node) -> Grid | None:
        """The grid of the table that this cell, row or group of rows belongs to."""
        if (table := _table_of(node)) and table not in self._grids:
            self._grids[table] = Grid(self.tree, table)
        return self._grids[table] if table else None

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


def _table_of(node: Node) -> Node | None:
    if node.tag not in _LEVELS_BELOW_TABLE or node.element is None:
        return None
    above: Node | None = node
    for _ in range(_LEVELS_BELOW_TABLE[node.tag]):
        above = above.parent if above and above.tag != "table" else above
    return above if above and above.tag == "table" else None


def _covered(first: int, cell: Node) -> range:
    return range(first, min(first + (_span(cell, "colspan") or 1), _MAX_COLUMNS))


def _in_head(row: Node) -> bool:
    return row.parent is not None and row.parent.tag == "thead"


def _span(cell: Node, attribute: str) -> int:
    text = cell.attribute(attribute)
    return int(text) if text and text.isdecimal() and len(text) < 6 else 1
