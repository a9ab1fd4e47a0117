"""Choose each item's title, and the link that leads to the item."""

import re
from collections import Counter
from itertools import islice, pairwise
from math import log, log1p

from sitesift.document.dom import Element
from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.text import normalise
from sitesift.document.tree import BREAK, Node
from sitesift.extract.lists.cells import TextCell
from sitesift.extract.lists.columns import CellColumn
from sitesift.extract.lists.naming import meanings_of
from sitesift.extract.lists.page import ListItem, target_of
from sitesift.extract.lists.posts import is_profile
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.weights import ItemWeights
from sitesift.model.changes import Value

_HEADLINE_LENGTH = 40
_MAX_LINE_DEPTH = 4
_MAX_TITLE_PARTS = 2  # A kicker and a headline.
_DESCRIPTIONS = (("a", "title"), ("img", "alt"), ("a", "aria-label"))
_ROUTES = ("#/", "#!")
_LETTER = re.compile(r"[^\W\d]")
_TITLE_NAMES = frozenset({"title", "name"})
_BESIDE_TITLES = frozenset({"kicker", "badge", "category", "date", "time", "subtitle", "comments", "rank"})
# A link that hands a URL to another site, or to an app.
_SHARING = re.compile(r"=https?(?::|%3A)|^(?!http)\w+:", re.IGNORECASE)


def _authors(sheet: CellSheet) -> list[TextCell | None]:
    """Who wrote each item, if the items are posts that have no headlines of their own. Empty otherwise."""
    if not any(sheet.bodies):
        return []
    authors = [_author(sheet, cells) for cells in sheet.rows]
    if 2 * sum(map(bool, authors)) <= len(authors):
        return []
    names = {author.text for author in authors if author}
    has_headlines = any(
        (column.first.path.is_heading or column.name == "title")
        and 2 * len(column.cells) > len(authors)
        and column.variety > ItemWeights.min_headline_variety
        and names.isdisjoint(column.sample)
        for column in sheet.columns
    )
    return [] if has_headlines else authors


def _author(sheet: CellSheet, cells: list[TextCell]) -> TextCell | None:
    """Beside a user's name stand an initial in place of a picture, counts, and words such as "Online"."""
    columns = ((cell, sheet.column_of.get(cell)) for cell in cells)
    named = [
        cell
        for cell, column in columns
        if column and len(cell.text) > 1 and _LETTER.search(cell.text) and _may_be_names(column)
    ]
    linked = (cell for cell in named if is_profile(_link_of(cell)))
    return next(linked, None) or next(
        (cell for cell in named if "author" in sheet.column_of[cell].meanings[:2]), None
    )


def _may_be_names(column: CellColumn) -> bool:
    return column.kind != "date" and column.meanings[:1] != ["status"] and not column.first.path.is_unseen


def titles_of(sheet: CellSheet) -> list[TextCell | None]:
    """The same part of every item that has it. A post is known by its author."""
    if authors := _authors(sheet):
        return authors
    scores = {column: _score(sheet, column) for column in sheet.columns if not _is_button(column)}
    fitting = sorted(
        (each for each in scores if scores[each] >= ItemWeights.min_title), key=lambda each: -scores[each]
    )
    if usual := next((each for each in fitting if 2 * len(each.cells) > len(sheet.items)), None):
        fitting = [each for each in fitting if each is usual or _stands_in(each, usual)]
    has_prices = any(column.kind == "price" for column in sheet.columns)
    titles: list[TextCell | None] = []
    for number, cells in enumerate(sheet.rows):
        column = next((each for each in fitting if number in each.cells), None)
        is_odd = usual and (column is None or column.cells[number].path is not usual.first.path)
        if usual and is_odd and (headline := _headline_like(sheet, usual, cells)):
            titles.append(headline)
        elif column is None:
            titles.append(None)
        elif column.length >= ItemWeights.min_headline_length and not has_prices:
            titles.append(column.cells[number])
        else:
            titles.append(_with_its_line(sheet, column.cells[number], cells))
    return titles


def _is_button(column: CellColumn) -> bool:
    """Whether it is one link with one text in all rows of a table, such as "Download"."""
    cells = column.cells.values()
    if not (column.header and len(cells) > 1 and len({cell.text for cell in cells}) == 1):
        return False
    links = set(map(_link_of, cells))
    return len(links) == 1 and all(links)


def _headline_like(sheet: CellSheet, usual: CellColumn, cells: list[TextCell]) -> TextCell | None:
    """A lead story may spell its headline in pieces, within a heading of the other titles' rank."""
    rank = _rank(usual.first)
    parts = [cell for cell in cells if _rank(cell) == rank] if rank in HEADINGS else []
    is_one = (
        len({next((node for node in cell.node.lineage() if node.tag == rank), None) for cell in parts}) == 1
    )
    return _joined(sheet, parts) if is_one and len(parts) > _MAX_TITLE_PARTS else None


def _stands_in(column: CellColumn, usual: CellColumn) -> bool:
    """Whether it is the title of items that are built otherwise, and not another part of the usual ones."""
    is_stronger = column.first.path.is_heading and not usual.first.path.is_heading
    return is_stronger or 2 * len(column.cells.keys() & usual.cells.keys()) <= len(column.cells)


def _score(sheet: CellSheet, column: CellColumn) -> float:
    number, cell = next(iter(column.cells.items()))
    weights, cells = ItemWeights, sheet.rows[number]
    meanings = column.meanings[:1]
    is_named = bool(meanings) and meanings[0] in _TITLE_NAMES
    is_misnamed = bool(meanings or cell.label) and not is_named
    link, targets = _link_of(cell), sheet.targets[number]
    headlines = (other.text for other in cells if other.path.is_heading and not cell.path.is_heading)
    return (
        weights.title_heading * cell.path.is_heading
        + weights.title_lesser_heading * (_rank(cell) > min(map(_rank, cells)) and cell.path.is_heading)
        + weights.title_named * is_named
        + weights.title_labelled * (is_named and bool(cell.label or column.header))
        + weights.title_misnamed * (is_misnamed + (cell.path.is_unseen or cell.path.is_control))
        + weights.title_linked * bool(link)
        + weights.title_main_link * bool(link and targets and link == max(targets, key=targets.count))
        + weights.title_varied * column.variety
        + weights.title_filled * len(column.cells) / len(sheet.items)
        + weights.title_length * log(min(column.length, _HEADLINE_LENGTH))
        + weights.title_long * (column.kind == "sentence")
        + weights.title_position * log1p(cells.index(cell))
        + weights.title_figure * (column.kind in ("number", "price", "date"))
        + weights.title_copy * any(2 * len(text) > len(cell.text) and text in cell.text for text in headlines)
        + weights.title_echoed
        * any(cell.text in (image.attr("alt") or "") for image in sheet.items[number].elements("img")[:3])
    )


def _rank(cell: TextCell) -> str:
    """The tag of the heading that it is in. Outside one, something that sorts after all of those."""
    headings = (path.tag for path in cell.path.lineage() if path.tag in HEADINGS)
    return next(headings, "h7") if cell.path.is_heading else "h7"


def _with_its_line(sheet: CellSheet, title: TextCell, cells: list[TextCell]) -> TextCell:
    """The title with the other parts of its line, such as a maker's name, but not a kicker or a badge."""
    around = islice(title.node.lineage(), _MAX_LINE_DEPTH)
    line = next((node for node in around if node.tag == "a" or not node.is_inline), title.node)
    if line.size == title.end - title.start:
        return title
    first = last = cells.index(title)
    while first and _goes_with_title(sheet, cells[first - 1], cells[first], line):
        first -= 1
    while last + 1 < len(cells) and _goes_with_title(sheet, cells[last + 1], cells[last + 1], line):
        last += 1
    return title if first == last else _joined(sheet, cells[first : last + 1])


def _joined(sheet: CellSheet, parts: list[TextCell]) -> TextCell:
    whole, text_runs = sheet.reader.joined(parts), sheet.page.tree.text_runs
    if any(one.end == other.start and not text_runs[other.start].gap for one, other in pairwise(parts)):
        whole.text = " ".join(part.text for part in parts)  # Only a style sheet sets them apart.
    return whole


def _goes_with_title(sheet: CellSheet, cell: TextCell, later: TextCell, line: Node) -> bool:
    """`later` is the second of the two that would be joined."""
    if not line.start <= cell.start < line.end or sheet.page.tree.text_runs[later.start].gap == BREAK:
        return False
    column = sheet.column_of.get(cell)
    if cell.path.is_unseen or (column and column.kind in ("date", "price", "sentence")):
        return False
    is_badge = column and cell.path.names and 2 * len(column.cells) < len(sheet.items) and column.variety < 1
    return not is_badge and _BESIDE_TITLES.isdisjoint(meanings_of(cell.path.names))


def title_texts(sheet: CellSheet, titles: list[TextCell | None]) -> list[Value]:
    """Where a title is missing, is cut short or says only "Details", a picture or a link may have it."""
    texts = [cell.trimmed if cell else "" for cell in titles]
    is_wording = len(texts) > 2 and len(set(texts)) == 1
    starts = ["" if is_wording else text.removesuffix("...").removesuffix("…").rstrip() for text in texts]
    if starts == texts and (all(texts) or any(sheet.bodies)):  # A post's pictures do not name it.
        return [text or None for text in texts]
    descriptions = list(map(_descriptions, sheet.items))
    counts = Counter(each for said in descriptions for each in set(said))  # A button's is in many items.
    found: list[Value] = []
    for said, start, text in zip(descriptions, starts, texts, strict=True):
        if start != text or not text:
            fuller = (each for each in said if each.startswith(start) and (start or counts[each] <= 2))
            text = next((each for each in fuller if len(each) > len(start)), text)
        found.append(text or None)
    return found if any(texts) or 2 * len(set(found)) > len(found) else []


def _descriptions(item: ListItem) -> list[str]:
    said = (each.attr(name) for tag, name in _DESCRIPTIONS for each in item.elements(tag))
    return [normalise(each) for each in said if each]


def targets_of(sheet: CellSheet, titles: list[TextCell | None]) -> list[str]:
    """Where each item's title leads, or else its commonest link that is its own. Empty if it has none."""
    shared = Counter(target for targets in sheet.targets for target in set(targets))
    found = []
    for title, targets in zip(titles, sheet.targets, strict=True):
        target = _link_of(title) if title else ""
        if not target and (own := [each for each in targets if shared[each] <= 2]):
            target = max(own, key=lambda each: (not _SHARING.search(each), own.count(each)))
        found.append(target)
    return found


def with_fragments(targets: list[str], titles: list[TextCell | None]) -> list[str]:
    """Where the items lead to parts of one page, or to an app's routes, only the fragment says to which."""
    if len(set(targets)) != 1:
        return targets
    links = (_anchor_of(title) if title else None for title in titles)
    whole = [(link.attr("href") or "").strip() if link else "" for link in links]
    is_elsewhere = all(each.startswith(targets[0] or _ROUTES) for each in whole)
    return whole if is_elsewhere and len(set(whole)) == len(whole) else targets


def _link_of(cell: TextCell) -> str:
    """Where the cell leads, if all or most of it is a link."""
    return target_of(link) if (link := _anchor_of(cell)) else ""


def _anchor_of(cell: TextCell) -> Element | None:
    if (element := cell.node.element) is None:
        return None
    if link := element.closest("a[href]"):
        return link
    link = element.select_one("a[href]")
    return link if link and 2 * len(link.text.strip()) > len(cell.text) else None
