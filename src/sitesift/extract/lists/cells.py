"""Split an item into its values, each with the path to it in the item's markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, pairwise

from sitesift.document.html.vocabulary import FORMATTING, HEADINGS, names_in
from sitesift.document.tree import BREAK, Node, common_ancestor
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.shapes import has_digits, has_words
from sitesift.lexicon.values import CURRENCY_SIGN, is_price

_MAX_TEXT_RUNS = 200  # Of one item.
_MAX_LABEL_LENGTH = 30
_MAX_FIGURE_PARTS = 5
_MAX_LINE_PARTS = 9  # With the separators.
_MAX_SUFFIX_LENGTH = 2
_MIN_SENTENCE_LENGTH = 12
_PROSE_LENGTH = 50
_IN_SENTENCES = (FORMATTING - {"span"}) | names_in("abbr code q kbd wbr")
_CONTROLS = names_in("button select label noscript")
_SEPARATORS = names_in("· • | , / - – —")
_PURPOSES = names_in(
    "itemprop data-testid data-test data-test-id data-qa data-cy data-automation data-automation-id"
    " data-component"
)
_FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader|off-?screen|a11y|assistive", re.I)
_BUTTON = re.compile(r"(?:^| )(?:btn|button)(?: |$)")
_HIGHLIGHT = re.compile(r"highlight|hilite|match|search-?(?:word|term)", re.I)
_FIGURE_PART = re.compile(
    rf"[A-Z]{{0,3}}{CURRENCY_SIGN}?[\d.,'’ –-]*(?:{CURRENCY_SIGN}(?: ?/ ?\w+)?)?|[^\W\d]{{1,3}}\.?"
)
_CENTS = re.compile(r"\d\d(?!\d)\D*")
_WORD = re.compile(r"[^\W_]")


@dataclass(slots=True, eq=False)
class CellPath:
    """An element inside an item. Elements of different items that are built alike share one."""

    parent: "CellPath | None"
    tag: str
    names: str  # What says what it is for, and its classes.
    is_heading: bool = False  # These hold of it, or of an element around it.
    is_link: bool = False
    is_control: bool = False
    is_unseen: bool = False

    def lineage(self) -> Iterator["CellPath"]:
        """It and those around it, short of the item's own element, whose classes name no one value."""
        path = self
        while path.parent and path.parent.parent:
            yield path
            path = path.parent


@dataclass(slots=True, eq=False)
class TextCell:
    """One value of one item."""

    text: str
    node: Node  # The innermost one that holds it all.
    path: CellPath
    start: int
    end: int
    label: str = ""

    @property
    def trimmed(self) -> str:
        """Without the marks that only set it apart from its neighbours."""
        return self.text.strip(" ·•|").removesuffix(",").removesuffix(" -")


class CellReader:
    """Reads the cells of the items of one list."""

    def __init__(self, page: ListPage) -> None:
        self._tree, self._runs, self._texts = page.tree, page.tree.text_runs, page.texts
        self._root = CellPath(None, "", "")
        self._paths: dict[tuple[CellPath, str, str], CellPath] = {}
        self._of_nodes: dict[Node | None, CellPath] = {}

    def enter(self, item: ListItem) -> None:
        """Let paths start from this item."""
        self._of_nodes[item.head.parent] = self._root

    def cells(self, item: ListItem, body: Node | None = None) -> list[TextCell]:
        """Those outside its body, if it has one."""
        self.enter(item)
        hidden = frozenset() if self._tree.is_hidden(item.head) else self._tree.hidden
        runs, texts = self._runs, self._texts
        around = (
            (range(item.start, body.start), range(body.end, item.end))
            if body
            else (range(item.start, item.end),)
        )
        nodes = {at: runs[at].node for at in islice(chain(*around), _MAX_TEXT_RUNS) if at not in hidden}
        own: dict[Node, int] = {}  # The length of the text that stands directly in each node.
        for at, node in nodes.items():
            own[node] = own.get(node, 0) + len(texts[at])
        cells: list[TextCell] = []
        for at, node in nodes.items():
            holder = self._holder(node, own, item)
            if cells and (last := cells[-1]).node is holder and last.end == at and self._runs_on(last, at):
                last.end, last.text = at + 1, self._tree.text(last.start, at + 1)
            else:
                cells.append(TextCell(texts[at], holder, self.path(holder), at, at + 1))
        return _labelled(
            [
                cell
                for cell in self._with_whole_prices(cells)
                if _WORD.search(cell.text) and cell.node.tag != "option"
            ]
        )

    def lines(self, item: ListItem, cells: list[TextCell]) -> list[TextCell]:
        """The lines that are made of several cells, such as "3 rooms · 80 m²"."""
        lines: dict[Node, TextCell | None] = {}
        for before, cell in pairwise(cells):
            is_separated = cell.start == before.end + 1 and self._texts[before.end] in _SEPARATORS
            if is_separated or self._adjoins(before, cell):
                node = common_ancestor(before.node, cell.node)
                if node not in lines:
                    lines[node] = self._line(node, cells) if node.size < item.end - item.start else None
        return list(filter(None, lines.values()))

    def whole(self, node: Node, text: str) -> TextCell:
        return TextCell(text, node, self.path(node), node.start, node.end)

    def joined(self, cells: list[TextCell]) -> TextCell:
        start, end = cells[0].start, cells[-1].end
        node = common_ancestor(cells[0].node, cells[-1].node)
        return TextCell(self._tree.text(start, end), node, self.path(node), start, end)

    def path(self, node: Node) -> CellPath:
        if (path := self._of_nodes.get(node)) is None:
            parent, names = self.path(node.parent) if node.parent else self._root, ""
            if (element := node.element) is not None:
                names = element.attr("class") or ""
                for name in sorted(_PURPOSES.intersection(element.attrs)):
                    names = f"{element.attr(name)} {names}"
            if (path := self._paths.get((parent, node.tag, names))) is None:
                path = self._paths[parent, node.tag, names] = _path(parent, node, names)
            self._of_nodes[node] = path
        return path

    def _line(self, node: Node, cells: list[TextCell]) -> TextCell | None:
        if node.size > _MAX_LINE_PARTS or not self._tree.is_shown(node.start, node.end):
            return None
        if any(
            cell.path.is_unseen or cell.path.is_control
            for cell in cells
            if node.start <= cell.start < node.end
        ):
            return None
        texts = self._texts[node.start : node.end]
        is_separated = not _SEPARATORS.isdisjoint(texts[1::2]) and len(texts) % 2
        is_unbroken = not any(map(self._is_set_apart, range(node.start + 1, node.end)))
        return self.whole(node, self._tree.text_of(node)) if is_separated or is_unbroken else None

    def _is_set_apart(self, at: int) -> bool:
        """Whether the text run begins a line, or only a style sheet keeps it from the word before."""
        text, gap = self._texts[at], self._runs[at].gap
        is_glued = (
            not gap
            and self._texts[at - 1][-1].isalnum()
            and text[0].isalnum()
            and len(text) > _MAX_SUFFIX_LENGTH
        )
        return gap == BREAK or is_glued

    def _holder(self, node: Node, own: dict[Node, int], item: ListItem) -> Node:
        """The element whose sentence a marked word or a link is a part of, or else the node itself."""
        holder = inner = node
        while _is_inline(inner) and inner is not item.head and (outer := inner.parent):
            if length := own.get(outer):
                if not self._is_in_sentence(holder, inner, outer, length):
                    break
                holder = outer
            inner = outer
        return holder

    def _is_in_sentence(self, node: Node, inner: Node, outer: Node, length: int) -> bool:
        """`inner` is the child of `outer` that holds the node, and `length` that of `outer`'s own text."""
        text, names = self._tree.text_of(inner), self.path(node).names + self.path(inner).names
        is_inside = outer.start < inner.start and inner.end < outer.end and self._runs[inner.end].gap != BREAK
        if inner.start == outer.start and text.endswith(":"):
            return False
        if (is_inside and length >= _PROSE_LENGTH) or _HIGHLIGHT.search(names):
            return True
        if not has_words(text):
            return length >= _MIN_SENTENCE_LENGTH
        is_plain = not names and (
            {node.tag, inner.tag} <= _IN_SENTENCES or (is_inside and node.tag == "span")
        )
        return is_plain and (length >= _PROSE_LENGTH or not is_price(text))

    def _runs_on(self, cell: TextCell, at: int) -> bool:
        """Whether the text run goes on from the cell. A short line is a value of its own."""
        if cell.path.is_heading or cell.node.tag == "a" or len(cell.text) > 2 * _PROSE_LENGTH:
            return True
        before, text_run = self._runs[at - 1 : at + 1]
        return text_run.gap != BREAK or "-" in before.node.tag + text_run.node.tag

    def _with_whole_prices(self, cells: list[TextCell]) -> Iterator[TextCell]:
        """The cells, with the parts of a price joined: its currency, its units and its cents."""
        at = 0
        while at < len(cells):
            parts = self._figure_at(cells, at)
            while len(parts) > 1 and not is_price(
                self._tree.text(parts[0].start, parts[-1].end).partition("/")[0]
            ):
                parts.pop()
            yield self._price(parts) if len(parts) > 1 else cells[at]
            at += len(parts) or 1

    def _figure_at(self, cells: list[TextCell], at: int) -> list[TextCell]:
        parts: list[TextCell] = []
        for cell in cells[at : at + _MAX_FIGURE_PARTS]:
            if not _FIGURE_PART.fullmatch(cell.text):
                break
            if parts and not self._adjoins(parts[-1], cell):
                break
            parts.append(cell)
        return parts

    def _adjoins(self, before: TextCell, cell: TextCell) -> bool:
        is_on_one_line = before.end == cell.start and self._runs[cell.start].gap != BREAK
        return is_on_one_line and before.path.is_unseen == cell.path.is_unseen

    def _price(self, parts: list[TextCell]) -> TextCell:
        """Raised cents with no mark before them get one, or the price would be a hundred times too high."""
        price, figures = self.joined(parts), [each.text for each in parts if has_digits(each.text)]
        if len(figures) == 2 and _CENTS.fullmatch(figures[1]) and figures[0][-1].isdigit():
            mark = "," if "." in figures[0] or not price.text[-1].isdigit() else "."
            price.text = price.text.replace("".join(figures), mark.join(figures))
        return price


def _is_inline(node: Node) -> bool:
    """A custom element with one text, such as an emoji's, is inline too."""
    return node.is_inline or ("-" in node.tag and node.size == 1)


def _path(parent: CellPath, node: Node, names: str) -> CellPath:
    tag = node.tag
    return CellPath(
        parent,
        tag,
        names,
        parent.is_heading or tag in HEADINGS or node.attribute("role") == "heading",
        parent.is_link or tag == "a",
        parent.is_control or tag in _CONTROLS or bool(_BUTTON.search(names)),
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
