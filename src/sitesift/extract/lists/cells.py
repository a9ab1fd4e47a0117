"""Split an item into its values, each with the path in the item's markup that it has."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sitesift.document.html.vocabulary import FORMATTING, HEADINGS, names_in
from sitesift.document.tree import BREAK, Node, common_ancestor
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.shapes import has_words
from sitesift.lexicon.values import CURRENCY_SIGN, is_price

_MAX_TEXT_RUNS = 200  # Of one item.
_MAX_LABEL_LENGTH = 30
_MAX_FIGURE_PARTS = 5
_PROSE_LENGTH = 50
_IN_SENTENCES = FORMATTING | names_in("abbr code q kbd wbr")
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader|off-?screen|a11y|assistive", re.I)
_FIGURE_PART = re.compile(
    rf"[\d.,'’ –-]+|[A-Z]{{0,3}}{CURRENCY_SIGN}?[\d.,'’ ]*{CURRENCY_SIGN}?|[^\W\d]{{1,3}}\.?"
)


@dataclass(slots=True, eq=False)
class CellPath:
    """An element inside an item. Elements of different items that are built alike share one."""

    parent: "CellPath | None"
    tag: str
    names: str  # Its classes, and what else says what it is for.
    is_heading: bool = False  # These hold of it, or of an element around it.
    is_link: bool = False
    is_control: bool = False
    is_unseen: bool = False


@dataclass(slots=True, eq=False)
class TextCell:
    """One value of one item."""

    text: str
    node: Node  # The innermost one that holds it all.
    path: CellPath
    start: int
    end: int
    label: str = ""


class CellReader:
    """Reads the cells of the items of one list."""

    def __init__(self, page: ListPage) -> None:
        self._page, self._runs = page, page.tree.text_runs
        self._root = CellPath(None, "", "")
        self._paths: dict[tuple[CellPath, str, str], CellPath] = {}
        self._of_nodes: dict[Node | None, CellPath] = {}

    def enter(self, item: ListItem) -> None:
        """Let paths be counted from this item."""
        self._of_nodes[item.head.parent] = self._root

    def cells(self, item: ListItem) -> list[TextCell]:
        self.enter(item)
        hidden = frozenset() if self._page.tree.is_hidden(item.head) else self._page.tree.hidden
        end = min(item.end, item.start + _MAX_TEXT_RUNS)
        nodes = {at: self._runs[at].node for at in range(item.start, end) if at not in hidden}
        own: dict[Node, int] = {}  # The length of the text that stands directly in each node.
        for at, node in nodes.items():
            own[node] = own.get(node, 0) + len(self._page.texts[at])
        cells: list[TextCell] = []
        for at, node in nodes.items():
            holder = self._holder(node, own, item) if node.is_inline else node
            last = cells[-1] if cells else None
            if last and last.node is holder and last.end == at and self._runs_on(last, at):
                last.end, last.text = at + 1, self._page.tree.text(last.start, at + 1)
            else:
                cells.append(TextCell(self._page.texts[at], holder, self.path(holder), at, at + 1))
        return _labelled([cell for cell in self._with_whole_figures(cells) if has_words(cell.text)])

    def path(self, node: Node) -> CellPath:
        if (path := self._of_nodes.get(node)) is None:
            element, parent = node.element, self.path(node.parent) if node.parent else self._root
            names = ""
            if element is not None:
                attr = element.attr
                names = attr("class") or ""
                if purpose := attr("itemprop") or attr("data-testid") or attr("data-test") or attr("data-qa"):
                    names = f"{names} {purpose}"
            if (path := self._paths.get((parent, node.tag, names))) is None:
                path = self._paths[parent, node.tag, names] = _path(parent, node, names)
            self._of_nodes[node] = path
        return path

    def joined(self, cells: list[TextCell]) -> TextCell:
        first, last = cells[0], cells[-1]
        node = common_ancestor(first.node, last.node)
        return TextCell(
            self._page.tree.text(first.start, last.end), node, self.path(node), first.start, last.end
        )

    def _holder(self, node: Node, own: dict[Node, int], item: ListItem) -> Node:
        """The element whose sentence a marked word or a link is a part of, or else the node itself."""
        holder, inner, is_plain = node, node, True
        while inner.is_inline and inner is not item.head and (outer := inner.parent):
            is_plain = is_plain and inner.tag in _IN_SENTENCES and not self.path(inner).names
            if length := own.get(outer):
                is_inside = outer.start < inner.start and inner.end < outer.end
                is_label = inner.start == outer.start and self._page.texts[inner.end - 1].endswith(":")
                if is_label or not (is_plain or (is_inside and length >= _PROSE_LENGTH)):
                    break
                holder, is_plain = outer, True
            inner = outer
        return holder

    def _runs_on(self, cell: TextCell, at: int) -> bool:
        """Whether the text run goes on from the cell. A short line is a value of its own."""
        is_whole = cell.path.is_heading or cell.node.tag == "a" or len(cell.text) > 2 * _PROSE_LENGTH
        return is_whole or self._runs[at].gap != BREAK

    def _with_whole_figures(self, cells: list[TextCell]) -> list[TextCell]:
        """The cells, with the parts of a price joined: its currency, its units and its cents."""
        whole, at = [], 0
        while at < len(cells):
            count = 0
            for cell in cells[at : at + _MAX_FIGURE_PARTS]:
                if not _FIGURE_PART.fullmatch(cell.text) or (
                    count and not self._adjoins(cells[at + count - 1], cell)
                ):
                    break
                count += 1
            while count > 1 and not is_price(
                self._page.tree.text(cells[at].start, cells[at + count - 1].end)
            ):
                count -= 1
            whole.append(self.joined(cells[at : at + count]) if count > 1 else cells[at])
            at += max(count, 1)
        return whole

    def _adjoins(self, before: TextCell, cell: TextCell) -> bool:
        return before.end == cell.start and self._runs[cell.start].gap != BREAK


def _path(parent: CellPath, node: Node, names: str) -> CellPath:
    tag = node.tag
    return CellPath(
        parent,
        tag,
        names,
        parent.is_heading or tag in HEADINGS or node.attribute("role") == "heading",
        parent.is_link or tag == "a",
        parent.is_control or tag in ("button", "select", "label", "noscript"),
        parent.is_unseen or _is_for_screen_readers(names),
    )


@lru_cache(maxsize=4096)
def _is_for_screen_readers(names: str) -> bool:
    return bool(_FOR_SCREEN_READERS.search(names))


def _labelled(cells: list[TextCell]) -> list[TextCell]:
    """The cells, with each caption such as "Brand:" made the label of the cell after it."""
    kept, label = [], ""
    for cell in cells:
        is_caption = cell.text[-1] in ":：" or (cell.node.tag == "dt" and cell is not cells[0])
        if (
            is_caption
            and len(cell.text) <= _MAX_LABEL_LENGTH
            and not cell.path.is_heading
            and cell is not cells[-1]
        ):
            label = cell.text.rstrip(":： ")
        else:
            cell.label, label = label, ""
            kept.append(cell)
    return kept
