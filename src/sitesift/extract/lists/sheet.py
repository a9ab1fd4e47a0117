"""The cells of a list's items, by item and by column."""

from collections.abc import Iterator, Sequence

from sitesift.document.tree import Node
from sitesift.extract.grid import Grid
from sitesift.extract.lists.cells import CellReader
from sitesift.extract.lists.columns import CellColumn, align
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.posts import bodies_of

# A table that is stacked on a small screen repeats its headers in one of these.
_CELL_HEADERS = ("data-label", "data-title", "data-th")


class CellSheet:
    """`columns` hold the single values, and `rows` have the same cells by item.

    A reader sees a card by its values and a table by its cells: those columns are `primary`. `parts` are the
    values within a table's cells. The `bodies` of free text are in no column.
    """

    def __init__(self, page: ListPage, items: Sequence[ListItem]) -> None:
        self.page, self.items = page, items
        self.reader = CellReader(page)
        self.targets = list(map(page.targets, items))
        grids = [page.grid(item.head) for item in items if item.head.tag == "tr" and len(item.nodes) == 1]
        self.is_table = len(grids) == len(items) and all(grid and grid.headers for grid in grids)
        self.parts: list[CellColumn] = []
        self.bodies: list[Node | None] = [None] * len(items) if self.is_table else bodies_of(page, items)
        if self.is_table:
            parts = {column: self._parts(column) for column in self._of_table(list(filter(None, grids)))}
            self.primary, self.parts = list(parts), [each for some in parts.values() for each in some]
            self.columns = [each for column, some in parts.items() for each in some or [column]]
            self.rows = [
                [each.cells[at] for each in self.columns if at in each.cells] for at in range(len(items))
            ]
        else:
            self.rows = list(map(self.reader.cells, items, self.bodies))
            self.columns = self.primary = align(self.rows)
        self.column_of = {cell: column for column in self.columns for cell in column.cells.values()}

    def lines(self) -> list[CellColumn]:
        """A card's lines of several values."""
        return [] if self.is_table else align(list(map(self.reader.lines, self.items, self.rows)))

    def body_texts(self) -> list[str | None]:
        pairs = zip(self.bodies, self.items, strict=True)
        return [(body and self._shown_text(body, item)) or None for body, item in pairs]

    def _of_table(self, grids: list[Grid]) -> list[CellColumn]:
        """A table's cell keeps all its lines."""
        by_key: dict[object, CellColumn] = {}
        for number, (item, grid) in enumerate(zip(self.items, grids, strict=True)):
            self.reader.enter(item)
            for key, header, node in _headed_cells(grid, item.head):
                if text := self._shown_text(node, item):
                    column = by_key.setdefault(key, CellColumn(header=header))
                    column.cells[number] = self.reader.whole(node, text)
        return list(by_key.values())

    def _shown_text(self, node: Node, item: ListItem) -> str:
        tree = self.page.tree
        is_whole = tree.is_shown(node.start, node.end) or tree.is_hidden(item.head)
        return (tree if is_whole else tree.without_hidden).text_of(node)

    def _parts(self, column: CellColumn) -> list[CellColumn]:
        """The values within a column's cells, if many of those have several."""
        if 4 * sum(cell.end > cell.start + 1 for cell in column.cells.values()) < len(column.cells):
            return []
        cells = map(column.cells.get, range(len(self.items)))
        parts = align([self.reader.cells(ListItem.of(cell.node)) if cell else [] for cell in cells])
        return parts if len(parts) > 1 else []


def _headed_cells(grid: Grid, row: Node) -> Iterator[tuple[object, str, Node]]:
    """Each cell with its column's key and header."""
    headers: list[str] = []
    for position, node in grid.spread(row):
        said = () if node.attribute("colspan") else map(node.attribute, _CELL_HEADERS)
        own = next(filter(None, said), "").rstrip(":： ")
        headers.append(header := own or grid.headers.get(position, ""))
        yield (header, headers.count(header)), header, node
