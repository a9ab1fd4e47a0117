"""Turn the items of a list into records: a title, a URL, a price and a date, and the rest under names."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from sitesift import lexicon
from sitesift.extract.extractor import unused_name
from sitesift.extract.lists.cells import TextCell
from sitesift.extract.lists.columns import CellColumn
from sitesift.extract.lists.headings import group_headings, without_separator
from sitesift.extract.lists.model import ROLES
from sitesift.extract.lists.naming import NAMES_OF_KINDS, meanings_of
from sitesift.extract.lists.posts import is_profile, permalink_of
from sitesift.extract.lists.prices import prices_of
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.titles import targets_of, title_texts, titles_of, with_fragments
from sitesift.extract.lists.values import is_date
from sitesift.extract.lists.weights import ItemWeights
from sitesift.model.changes import Record, Value

Values: TypeAlias = list[Value]  # One field, for each item.

_MAX_KICKER_LENGTH = 40
_IMAGE_SOURCES = ("data-src", "data-lazy-src", "data-original", "src")


def records_of(sheet: CellSheet) -> list[Record]:
    fields = _fields(sheet)
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def _fields(sheet: CellSheet) -> dict[str, Values]:
    """The fields that most items have come first."""
    titles = titles_of(sheet)
    dates = [None if date is title else date for date, title in zip(_dates(sheet), titles, strict=True)]
    prices, old_prices = zip(*prices_of(sheet), strict=True)
    headings = group_headings(sheet.page, sheet.items)
    groups: Values = [without_separator(sheet.page.tree.text_of(node)) if node else None for node in headings]
    is_grouped_by_date = not any(dates) and all(is_date(str(text)) for text in set(groups) if text)
    roles = (
        title_texts(sheet, titles),
        _urls(sheet, titles),
        _texts(prices),
        groups if is_grouped_by_date else _texts(dates),
    )
    fields = {name: values for name, values in zip(ROLES, roles, strict=True) if any(values)}
    used = {cell for cell in (*titles, *prices, *old_prices, *dates) if cell}
    for cells, date in zip(sheet.rows, dates, strict=True):
        used.update(_parts_of(date, cells))
    halves = _brands_and_models(sheet, titles) if any(prices) else []
    for cells, title in zip(sheet.rows, titles, strict=True):
        parts = (cell for cell in _parts_of(title, cells) if cell in sheet.column_of)
        used.update(cell for cell in parts if sheet.column_of[cell].name in NAMES_OF_KINDS.values())
    others: tuple[tuple[str, Values, bool], ...] = (
        ("list_price", _texts(old_prices), False),
        *halves,
        ("text", [*sheet.body_texts()], False),
        *_others(sheet, sheet.primary, used),
        *_others(sheet, [each for each in sheet.parts if each.name not in NAMES_OF_KINDS.values()], used),
        ("section", groups, False),
        ("image", _images(sheet), False),
    )
    for name, values, is_headed in others:
        if any(values) and (is_headed or not _is_copy(values, fields)):
            fields[unused_name(name, {*fields, *ROLES})] = values
    return fields or {"title": [sheet.page.tree.text(item.start, item.end) or None for item in sheet.items]}


def _parts_of(whole: TextCell | None, cells: list[TextCell]) -> list[TextCell]:
    return [cell for cell in cells if whole and whole.start <= cell.start < whole.end]


def _brands_and_models(sheet: CellSheet, titles: list[TextCell | None]) -> list[tuple[str, Values, bool]]:
    """The halves of the titles of goods, if the page marks them apart and the first ones recur."""
    split = [_parts_of(title, cells) for title, cells in zip(titles, sheet.rows, strict=True)]
    brands = [parts[0].text for parts in split if len(parts) == 2]
    if 2 * len(brands) <= len(split) or len(set(brands)) == len(brands):
        return []
    return [
        (name, [parts[at].text if len(parts) == 2 else None for parts in split], False)
        for at, name in enumerate(("brand", "model"))
    ]


def _is_copy(values: Values, fields: dict[str, Values]) -> bool:
    """Whether most values repeat another field's, or add little to the title, the price or the date."""
    given = [at for at, value in enumerate(values) if value]
    most = ItemWeights.min_copy_share * len(given)
    if any(sum(values[at] == known[at] for at in given) >= most for known in fields.values()):
        return True
    roles = (fields[name] for name in ("title", "price", "list_price", "date") if name in fields)
    return any(sum(_restates(values[at], known[at]) for at in given) >= most for known in roles)


def _restates(value: Value, known: Value) -> bool:
    if not (isinstance(value, str) and isinstance(known, str)):
        return False
    return known.replace(" ", "") in value.replace(" ", "") and len(value) - len(known) <= _MAX_KICKER_LENGTH


def _texts(cells: Iterable[TextCell | None]) -> Values:
    return [cell.trimmed if cell else None for cell in cells]


def _urls(sheet: CellSheet, titles: list[TextCell | None]) -> Values:
    targets = with_fragments(targets_of(sheet, titles), titles)
    if 2 * sum(map(is_profile, targets)) > len(targets) and any(sheet.bodies):
        # An author's page is not the post, and is the same for all that they wrote.
        targets = [permalink_of(sheet.page, *each) for each in zip(sheet.items, sheet.bodies, strict=True)]
    if sum(map(bool, targets)) < ItemWeights.min_column_share * len(targets):
        return []
    return [sheet.page.url(target) if target else None for target in targets]


def _dates(sheet: CellSheet) -> list[TextCell | None]:
    """A date whose day and month are elements of their own is taken whole."""
    count = len(sheet.items)
    columns = [each for each in (*sheet.primary, *sheet.parts) if each.kind == "date"]
    if 2 * sum(len(each.cells) for each in columns) <= count:
        columns += [each for each in sheet.lines() if each.kind == "date"]
    columns = columns or [each for each in sheet.primary if each.name == "date"]
    if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * count:
        return [None] * count
    if any(sheet.bodies):  # The day on which a post's author joined often comes first.
        columns.sort(
            key=lambda each: (each.first.node.tag != "time", not each.first.path.is_link, -each.length)
        )
    columns.sort(key=lambda each: 2 * len(each.cells) < count)
    return [next((each.cells[at] for each in columns if at in each.cells), None) for at in range(count)]


def _others(
    sheet: CellSheet, columns: list[CellColumn], used: set[TextCell]
) -> Iterator[tuple[str, Values, bool]]:
    """The name and the values of each column that tells something more, and whether it has a header."""
    count = len(sheet.items)
    for column in sorted(columns, key=lambda each: not each.header and 2 * len(each.cells) < count):
        left = sum(cell not in used for cell in column.cells.values())
        if column.header and left:
            yield column.header, _values(column, count), True
        elif left >= ItemWeights.min_column_share * count and _is_informative(column, count):
            yield "name" if column.name == "title" else column.name, _values(column, count), False


def _is_informative(column: CellColumn, items: int) -> bool:
    """Whether it is more than a button, a word that every item says, or prices said again."""
    count, path = len(column.cells), column.first.path
    if column.kind == "price" and path.is_unseen:
        return False
    if column.kind == "words" and column.length == 1 and column.name == "text":  # An initial as a picture.
        return False
    if count > 1 and round(column.variety * count) == 1:
        is_wording = (
            path.is_control
            or path.is_unseen
            or column.first.text.islower()
            or column.first.text.lower() in lexicon.words("list.byline")
        )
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
