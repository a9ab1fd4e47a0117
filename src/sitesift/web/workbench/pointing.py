"""What a click or a typed text means as the value of a cell."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from sitesift.document.text import normalise
from sitesift.document.tree import Node, PageTree
from sitesift.errors import InputError
from sitesift.extract.corrections import CellId, CellValue
from sitesift.extract.examples import listed
from sitesift.extract.extractor import LocatedRow
from sitesift.extract.search import ValueFinder
from sitesift.model.changes import Value
from sitesift.web.workbench.pages import DraftPage
from sitesift.web.workbench.state import Choice, DraftState

_LINK, _PICTURE = ("href",), ("src", "data-src")  # The attributes that hold their addresses.
_MAX_JOINER_LENGTH = 3  # As in ", " and "and".
_MAX_CELLS_ASKED = 20
_MAX_LEVELS = 3  # How far above an item its list may be.


class _FilledCell(NamedTuple):
    page: DraftPage
    holder: Node
    value: Value


def rows_near(rows: list[LocatedRow], position: int) -> list[LocatedRow]:
    """The rows that a text run may belong to: the one that it is in or after, then the one that it heads."""
    before = [row for row in rows if row.start <= position]
    return before[-1:] + rows[len(before) :][:1]


def typed_value(page: DraftPage, text: str) -> CellValue:
    """The table joins a cell's values with semicolons and makes links absolute, and both are undone here."""
    finder, text = ValueFinder(page.parsed.tree), normalise(text)
    if not text or finder.find(text):
        return CellValue(text or None)
    if not page.parsed.is_html and finder.find(value := text.partition(": ")[2]):
        return CellValue(value)  # A clicked line of JSON starts with its key.
    links = page.parsed.dom.links() if page.parsed.is_html else ()
    spelled = {str(page.absolute(link.url.strip())): link.url.strip() for link in links}
    parts = [spelled.get(part, part) for part in filter(None, map(str.strip, text.split("; ")))]
    return CellValue(parts if parts[1:] else parts[0])


def clicked_value(state: DraftState, choice: Choice, cell: CellId, text: str, selector: str) -> CellValue:
    """The value in the form of its column: a link's address, all of a list, or a text without its label."""
    page, text = state.page(cell.page), normalise(text)
    node = page.node_at(selector)
    if node is None:
        return _of_text(text)
    models = list(islice(_filled_cells(state, choice), _MAX_CELLS_ASKED))
    is_whole = text.replace(" ", "") == page.parsed.tree.text_of(node).replace(" ", "")
    if is_whole and (address := _address_like(node, models) or (None if text else address_at(node))):
        return CellValue(address, selector)
    plain = _of_text(text, selector)
    if not is_whole:
        return plain
    if any(isinstance(value, list) for _, _, value in models):
        meant = _whole_list(page, node) or plain
    else:
        meant = CellValue(_without_label(text, models), selector)
    # Nobody corrects a cell to what it says already, so then the click means just what was clicked.
    return plain if meant.says(state.column(choice).get(cell, CellValue())) else meant


def _of_text(text: str, selector: str = "") -> CellValue:
    if not text:
        raise InputError("there is no value there: click some words, a link or a picture")
    return CellValue(text, selector)


def address_at(node: Node, attributes: Sequence[str] = _PICTURE + _LINK) -> str | None:
    """That of a picture, or of the link around a text."""
    addresses = (each.attribute(name) for each in node.lineage() for name in attributes)
    return next((each for each in addresses if each and not each.startswith("data:")), None)


def _address_like(node: Node, models: list[_FilledCell]) -> str | None:
    """The node's link in a column of links, and its picture in one of pictures."""
    for attributes in (_LINK, _PICTURE):
        if models and all(
            listed(value)[0] in map(holder.attribute, attributes) for _, holder, value in models
        ):
            return address_at(node, attributes)
    return None


def _filled_cells(state: DraftState, choice: Choice) -> Iterator[_FilledCell]:
    for cell, row, name in state.cells(choice):
        if row.data[name] and (nodes := row.nodes.get(name)):
            yield _FilledCell(state.pages[cell.page], nodes[0], row.data[name])


def _whole_list(page: DraftPage, node: Node) -> CellValue | None:
    """The texts of the element and of its like in the nearest element that has several."""
    tree = page.parsed.tree
    alike = [each for each in tree.at(node.path) if each.kind == node.kind and each.has_text]
    for above in islice(node.lineage(), 1, _MAX_LEVELS + 1):
        items = [each for each in alike if above.start <= each.start < above.end]
        is_only_items = 2 * sum(each.size for each in items) > above.size or above.tag in ("ul", "ol")
        if _have_labels(tree, items):
            return None
        if items[1:] and (above is node.parent or is_only_items) and above.element is not None:
            return CellValue(list(map(tree.text_of, items)), above.element.css_path())
    return None


def _have_labels(tree: PageTree, items: list[Node]) -> bool:
    """Whether other words stand before each, as they do before the facts of a box, which are no list."""
    gaps = {tree.text(one.end, following.start) for one, following in pairwise(items)}
    return sum(len(gap) > _MAX_JOINER_LENGTH for gap in gaps) > 1


def _without_label(text: str, models: list[_FilledCell]) -> str:
    """The text without the words that the column's other cells leave out too, such as "Price:"."""
    for page, node, value in models:
        lead, found, tail = page.parsed.tree.text_of(node).partition(listed(value)[0])
        is_alike = found and (lead or tail) and text.startswith(lead) and text.endswith(tail)
        if is_alike and (inner := text[len(lead) : len(text) - len(tail)].strip()):
            return inner
    return text
