"""The rows, columns and headers of a page's tables."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import count, takewhile

from sitesift.document.tree import Node, PageTree
from sitesift.extract.shapes import has_letters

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

    def spread(self, row: Node) -> Iterator[tuple[int, Node]]:
        """As `cells`, but a cell that spans columns comes again for each that is a column of its own."""
        for first, cell in self.cells(row):
            yield first, cell
            for column in _covered(first, cell)[1:] if self._columns else ():
                is_named = self.headers.get(column) not in (None, self.headers.get(column - 1))
                if is_named or (not self.headers and column in self._starts):
                    yield column, cell

    @cached_property
    def _starts(self) -> set[int]:
        """The columns in which most rows have a cell start."""
        counts = Counter(self._columns.values())
        return {column for column, count in counts.items() if 2 * count > len(self.rows)}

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


class Grids:
    """The grid of each table of a page, made on first use."""

    def __init__(self, tree: PageTree) -> None:
        self._tree = tree
        self._grids: dict[Node, Grid] = {}

    def around(self, node: Node) -> Grid | None:
        """The grid of the table that this cell, row or group of rows belongs to."""
        if (table := _table_of(node)) and table not in self._grids:
            self._grids[table] = Grid(self._tree, table)
        return self._grids[table] if table else None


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
