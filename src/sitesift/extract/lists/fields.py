"""Turn the items of a list into records: a title, a URL, a price and a date, and the rest under names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import log, log1p

from sitesift.document.tree import BREAK, Node
from sitesift.extract.extractor import unused_name
from sitesift.extract.lists.cells import CellPath, CellReader, TextCell
from sitesift.extract.lists.columns import CellColumn, align
from sitesift.extract.lists.headings import group_headings
from sitesift.extract.lists.naming import fitting_name, meanings_of
from sitesift.extract.lists.page import ListItem, ListPage, target_of
from sitesift.extract.lists.values import is_date, is_time_of_day
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.sales import Sales, is_other_amount, is_rate
from sitesift.extract.shapes import has_digits
from sitesift.lexicon.values import find_prices
from sitesift.model.changes import Record, Value

Values = list[Value]  # One field, for each item.

_MAX_NAMED_LEVELS = 3
_HEADLINE_LENGTH = 40
_TITLE_NAMES = frozenset({"title", "name"})
_BESIDE_TITLES = frozenset({"kicker", "badge", "category", "date", "time", "subtitle", "comments", "rank"})
_LABEL = re.compile(r"([^\W\d][^:：\d]{1,28})[:：] ")
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")


def read_items(page: ListPage, items: Sequence[ListItem]) -> list[Record]:
    fields = _ItemReader(page, items).fields()
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


class _ItemReader:
    def __init__(self, page: ListPage, items: Sequence[ListItem]) -> None:
        self._page, self._items = page, items
        self._reader = CellReader(page)
        self._targets = [item.targets() for item in items]
        grid = page.grid(items[0].head)
        is_table = (
            grid and grid.headers and all(item.head.tag == "tr" == item.nodes[-1].tag for item in items)
        )
        if is_table and len(items[0].nodes) == 1:
            self._rows, self._columns = self._table()
        else:
            self._rows = list(map(self._reader.cells, items))
            self._columns = align(self._rows)
        self._column_of = {cell: column for column in self._columns for cell in column.cells.values()}
        self._used: set[TextCell] = set()

    def fields(self) -> dict[str, Values]:
        titles = self._titles()
        prices, old_prices = self._prices()
        groups: Values = list(group_headings(self._page, self._items))
        dates = self._dates()
        if not any(dates) and all(is_date(str(text)) for text in set(groups) if text):
            dates, groups = groups, []
        fields: dict[str, Values] = {
            "title": [cell.text if cell else None for cell in titles],
            "url": self._urls(titles),
            "price": prices,
            "date": dates,
            "list_price": old_prices,
        }
        fields = {name: values for name, values in fields.items() if any(values)}
        for name, values in (*self._others(), ("section", groups), ("image", self._images())):
            if any(values) and (values not in fields.values() or self._columns[0].header):
                fields[unused_name(name, {*fields, "title", "url"})] = values
        return fields

    def _table(self) -> tuple[list[list[TextCell]], list[CellColumn]]:
        """A cell keeps all its lines, and one that spans columns belongs to each."""
        tree, rows = self._page.tree, []
        columns: dict[int, CellColumn] = {}
        for number, item in enumerate(self._items):
            grid, cells = self._page.grid(item.head), []
            self._reader.enter(item)
            for at, node in grid.spread(item.head) if grid else ():
                shown = (
                    tree
                    if tree.is_shown(node.start, node.end) or tree.is_hidden(item.head)
                    else tree.without_hidden
                )
                if text := shown.text_of(node):
                    cells.append(TextCell(text, node, self._reader.path(node), node.start, node.end))
                    header = grid.headers.get(at, "") if grid else ""
                    columns.setdefault(at, CellColumn(header=header)).cells[number] = cells[-1]
            rows.append(cells)
        return rows, [columns[at] for at in sorted(columns)]

    def _titles(self) -> list[TextCell | None]:
        scores = {column: self._title_score(column) for column in self._columns}
        titles: list[TextCell | None] = []
        for cells in self._rows:
            known = (cell for cell in cells if cell in self._column_of)
            best = max(known, key=lambda cell: scores[self._column_of[cell]], default=None)
            if best is None or scores[self._column_of[best]] < ItemWeights.min_title:
                titles.append(None)
            else:
                titles.append(self._whole_title(best, cells))
        return titles

    def _title_score(self, column: CellColumn) -> float:
        number, cell = next(iter(column.cells.items()))
        meanings = self._meanings(column)[:1]
        link = _link_of(cell.node)
        commonest = Counter(self._targets[number]).most_common(1)
        images = self._items[number].select("img[alt]")[:3]
        weights = ItemWeights
        return (
            weights.title_heading * cell.path.is_heading
            + weights.title_named * any(name in _TITLE_NAMES for name in meanings)
            + weights.title_misnamed
            * (any(name not in _TITLE_NAMES for name in meanings) or bool(cell.label))
            + weights.title_misnamed * (cell.path.is_unseen or cell.path.is_control)
            + weights.title_linked * bool(link)
            + weights.title_main_link * bool(link and commonest and link == commonest[0][0])
            + weights.title_varied * column.variety
            + weights.title_filled * len(column.cells) / len(self._items)
            + weights.title_length * log(min(column.length, _HEADLINE_LENGTH))
            + weights.title_long * (column.kind == "sentence")
            + weights.title_position * log1p(self._rows[number].index(cell))
            + weights.title_figure * (column.kind in ("number", "price", "date"))
            + weights.title_echoed * any(cell.text in (image.attr("alt") or "") for image in images)
        )

    def _whole_title(self, best: TextCell, cells: list[TextCell]) -> TextCell:
        """The title with the other parts of its line, such as a maker's name, but not a kicker or a badge."""
        line = next((node for node in islice(best.node.lineage(), 4) if _is_line(node)), best.node)
        is_named = best.node is not line and meanings_of(best.path.names)[:1] == ("title",)
        first = last = cells.index(best)
        while not is_named and first and self._goes_with_title(cells[first - 1], cells[first], line):
            first -= 1
        while (
            not is_named
            and last + 1 < len(cells)
            and self._goes_with_title(cells[last + 1], cells[last + 1], line)
        ):
            last += 1
        if first == last:
            self._used.add(best)
            return best
        return self._reader.joined(cells[first : last + 1])

    def _goes_with_title(self, cell: TextCell, later: TextCell, line: Node) -> bool:
        if not line.start <= cell.start < line.end or self._page.tree.text_runs[later.start].gap == BREAK:
            return False
        column = self._column_of.get(cell)
        if cell.path.is_unseen or (column and column.kind in ("date", "price")):
            return False
        return _BESIDE_TITLES.isdisjoint(meanings_of(cell.path.names))

    def _urls(self, titles: list[TextCell | None]) -> Values:
        """Where each item's title leads, or else its commonest link that no other item has."""
        shared = Counter(target for targets in self._targets for target in set(targets))
        urls: Values = []
        for title, targets in zip(titles, self._targets, strict=True):
            target = _link_of(title.node) if title else ""
            if not target and (own := [each for each in targets if shared[each] <= 2]):
                target = max(own, key=own.count)
            urls.append(self._page.url(target) if target else None)
        return urls if sum(map(bool, urls)) >= ItemWeights.min_column_share * len(urls) else []

    def _prices(self) -> tuple[Values, Values]:
        """What each item costs, and what it cost before a sale."""
        columns = {each for each in self._columns if self._name(each) == "price" or each.kind == "price"}
        if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * len(self._items):
            return [], []
        sales = Sales(self._page.tree)
        prices: Values = []
        old_prices: Values = []
        for cells in self._rows:
            amounts = [
                cell for cell in cells if self._column_of.get(cell) in columns and cell not in self._used
            ]
            struck = [cell for cell in amounts if len(amounts) > 1 and sales.is_struck(cell.start)]
            current = [cell for cell in amounts if cell not in struck] or amounts
            price = min(current, key=self._unlikeliness) if len(current) > 1 else next(iter(current), None)
            old = next((cell for cell in struck if cell is not price), None)
            self._used.update(
                cell for cell in amounts if cell.text in (price and price.text, old and old.text)
            )
            prices.append(price.text if price else None)
            old_prices.append(old.text if old else None)
        return prices, old_prices

    def _unlikeliness(self, cell: TextCell) -> tuple[bool, ...]:
        """A sort key for an item's amounts: a saving, postage or a price by the kilo is not its price."""
        found = next(find_prices(cell.text), None)
        before, after = (cell.text[: found.start], cell.text[found.end :]) if found else ("", "")
        names = " ".join(path.names for path in islice(_lineage(cell.path), 2)).lower()
        caption = cell.label or self._column_of[cell].header
        is_other = is_other_amount(names, f"{caption} {before}", after)
        return not has_digits(cell.text), is_other, is_rate(after), len(before + after) > 12, not found

    def _dates(self) -> Values:
        columns = [each for each in self._columns if each.kind == "date"]
        columns.sort(key=lambda each: -round(4 * len(each.cells) / len(self._items)))
        if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * len(self._items):
            return []
        dates: Values = []
        for number in range(len(self._items)):
            cells = (each.cells.get(number) for each in columns)
            cell = next((cell for cell in cells if cell and cell not in self._used), None)
            self._used.update([cell] if cell else [])
            dates.append(cell.text if cell else None)
        return dates

    def _others(self) -> Iterator[tuple[str, Values]]:
        count = len(self._items)
        for column in self._columns:
            left = {number for number, cell in column.cells.items() if cell not in self._used}
            if column.header:
                if left:
                    yield column.header, self._values(column, set(column.cells))
            elif len(left) >= ItemWeights.min_column_share * count and self._is_informative(column):
                is_mostly_used = 2 * len(left) < len(column.cells)
                yield self._name(column), self._values(column, set(column.cells) if is_mostly_used else left)

    def _is_informative(self, column: CellColumn) -> bool:
        """Whether it is more than a button, or a word that every item says."""
        count, path = len(column.cells), column.first.path
        if count > 1 and round(column.variety * count) == 1:
            is_wording = path.is_control or path.is_unseen or (path.tag == "a" and not self._meanings(column))
            is_named = bool(self._meanings(column) or column.first.label) or column.kind != "words"
            return not is_wording and (is_named or count < len(self._items))
        return not path.is_control or column.kind != "words"

    def _values(self, column: CellColumn, numbers: set[int]) -> Values:
        values: Values = [None] * len(self._items)
        for number in numbers:
            text = column.cells[number].text
            values[number] = (
                [text, *(cell.text for cell in column.more.get(number, ()))] if column.more else text
            )
        return values

    def _name(self, column: CellColumn) -> str:
        labels = {match[1] if (match := _LABEL.match(text)) else "" for text in column.sample}
        label = column.first.label or (labels.pop() if len(labels) == 1 < len(column.sample) else "")
        if label:
            return "_".join(re.findall(r"\w+", label.lower()))
        if column.kind in ("number", "date") and all(map(is_time_of_day, column.sample)):
            return "time"
        name = fitting_name(self._meanings(column), column.kind)
        return "name" if name == "title" else "tags" if column.more and name == "text" else name

    def _meanings(self, column: CellColumn) -> list[str]:
        if column.header:
            return list(meanings_of(column.header))
        paths = (path for path in islice(_lineage(column.first.path), _MAX_NAMED_LEVELS))
        return [name for path in paths for name in meanings_of(path.names)]

    def _images(self) -> Values:
        images: Values = []
        for item in self._items:
            sources = (image.attr(name) for image in item.select("img") for name in _IMAGE_SOURCES)
            source = next((each for each in sources if each and not each.startswith("data:")), None)
            images.append(source)
        if 2 * len(set(images)) <= len(images):  # Icons, or one stand-in for pictures that load later.
            return []
        return [self._page.url(str(source)) if source else None for source in images]


def _lineage(path: CellPath) -> Iterator[CellPath]:
    """The path and those around it, short of the item's own element, whose classes name no one value."""
    while path.parent and path.parent.parent:
        yield path
        path = path.parent


def _is_line(node: Node) -> bool:
    return node.tag == "a" or not node.is_inline


def _link_of(node: Node) -> str:
    if (element := node.element) is None:
        return ""
    link = element.closest("a[href]") or element.select_one("a[href]")
    return target_of(link) if link else ""
