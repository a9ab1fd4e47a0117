"""Turn the items of a list into records: a title, a URL, a price and a date, and the rest under names."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import TypeAlias

from sitesift.extract.extractor import unused_name
from sitesift.extract.lists.cells import TextCell
from sitesift.extract.lists.columns import CellColumn
from sitesift.extract.lists.headings import group_headings
from sitesift.extract.lists.model import ROLES
from sitesift.extract.lists.naming import meanings_of
from sitesift.extract.lists.prices import prices_of
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.titles import targets_of, title_texts, titles_of
from sitesift.extract.lists.values import is_date
from sitesift.extract.lists.weights import ItemWeights
from sitesift.lexicon.values import find_prices
from sitesift.model.changes import Record, Value

Values: TypeAlias = list[Value]  # One field, for each item.

_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")


def records_of(sheet: CellSheet) -> list[Record]:
    fields = _fields(sheet)
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def _fields(sheet: CellSheet) -> dict[str, Values]:
    """The fields that most items have come first. The last are other views of what is there already."""
    titles = titles_of(sheet)
    dates = [None if date is title else date for date, title in zip(_dates(sheet), titles, strict=True)]
    prices, old_prices = zip(*prices_of(sheet), strict=True)
    headings = group_headings(sheet.page, sheet.items)
    groups: Values = [sheet.page.tree.text_of(node) if node else None for node in headings]
    is_grouped_by_date = not any(dates) and all(is_date(str(text)) for text in set(groups) if text)
    roles = (
        title_texts(sheet, titles),
        _urls(sheet, titles),
        _texts(prices),
        groups if is_grouped_by_date else _texts(dates),
    )
    fields = {name: values for name, values in zip(ROLES, roles, strict=True) if any(values)}
    used = {cell for cell in (*titles, *prices, *old_prices, *dates) if cell}
    others = (
        ("list_price", _texts(old_prices), False),
        *_others(sheet, sheet.primary, used),
        ("section", groups, False),
        ("image", _images(sheet), False),
        *_others(
            sheet,
            list(filterfalse(_joins_prices, sheet.secondary)),
            used,
            "_part" if sheet.is_table else "_line",
        ),
        ("amount", [(cell and cell.amount) or None for cell in prices], False),
    )
    for name, values, is_headed in others:
        if any(values) and (is_headed or not any(_repeats(values, each) for each in fields.values())):
            fields[unused_name(name, {*fields, *ROLES})] = values
    return fields


def _joins_prices(column: CellColumn) -> bool:
    return sum(1 for _ in find_prices(column.first.text)) > 1


def _repeats(values: Values, known: Values) -> bool:
    return all(value is None or value == other for value, other in zip(values, known, strict=True))


def _texts(cells: Iterable[TextCell | None]) -> Values:
    return [cell.text if cell else None for cell in cells]


def _urls(sheet: CellSheet, titles: list[TextCell | None]) -> Values:
    targets = targets_of(sheet, titles)
    if sum(map(bool, targets)) < ItemWeights.min_column_share * len(targets):
        return []
    return [sheet.page.url(target) if target else None for target in targets]


def _dates(sheet: CellSheet) -> list[TextCell | None]:
    """A date whose day and month are elements of their own is taken whole."""
    count = len(sheet.items)
    columns = [each for each in (*sheet.primary, *sheet.secondary) if each.kind == "date"]
    if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * count:
        return [None] * count
    columns.sort(key=lambda each: 2 * len(each.cells) < count)
    return [next((each.cells[at] for each in columns if at in each.cells), None) for at in range(count)]


def _others(
    sheet: CellSheet, columns: list[CellColumn], used: set[TextCell], suffix: str = ""
) -> Iterator[tuple[str, Values, bool]]:
    """The name and the values of each column that tells something more, and whether it has a header."""
    count = len(sheet.items)
    for column in sorted(columns, key=lambda each: not each.header and 2 * len(each.cells) < count):
        left = sum(cell not in used for cell in column.cells.values())
        if column.header and left:
            yield column.header, _values(column, count), True
        elif left >= ItemWeights.min_column_share * count and _is_informative(column, count):
            yield (
                ("name" if column.name == "title" and not suffix else column.name) + suffix,
                _values(column, count),
                False,
            )


def _is_informative(column: CellColumn, items: int) -> bool:
    """Whether it is more than a button, a word that every item says, or prices said again."""
    count, path = len(column.cells), column.first.path
    if column.kind == "price" and path.is_unseen:
        return False
    if count > 1 and round(column.variety * count) == 1:
        is_wording = path.is_control or path.is_unseen or column.first.text.islower()
        is_named = (
            bool(column.name in meanings_of(path.names) or column.first.label) or column.kind != "words"
        )
        is_badge = count < ItemWeights.max_badge_share * items and path.tag != "a"
        return not is_wording and (is_named or is_badge)
    return not (path.is_control and column.kind == "words")


def _values(column: CellColumn, count: int) -> Values:
    values: Values = [None] * count
    for number, cell in column.cells.items():
        more = [each.text for each in column.more.get(number, ())]
        values[number] = [cell.text, *more] if column.more else cell.text
    return values


def _images(sheet: CellSheet) -> Values:
    images = []
    for item in sheet.items:
        sources = (image.attr(name) for image in item.elements("img") for name in _IMAGE_SOURCES)
        images.append(next((each for each in sources if each and not each.startswith("data:")), None))
    if 2 * len(set(images)) <= len(images):  # Icons, or one stand-in for pictures that load later.
        return []
    return [sheet.page.url(source) if source else None for source in images]
