"""Choose, of the amounts in each item, its price and its price before a sale."""

from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from sitesift.document.html.visibility import hyphenated
from sitesift.extract.lists.cells import TextCell
from sitesift.extract.lists.columns import CellColumn
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.sales import Sales, is_other_amount, is_rate
from sitesift.extract.shapes import has_digits
from sitesift.lexicon.values import find_prices, parse_price

_MAX_TEXT_RUNS_APART = 3
_MAX_REDUCTION = 4  # No old price is so many times the new.
_MAX_WORDS_BESIDE = 12  # Characters. An amount with more beside it is part of a remark.


class ItemPrices(NamedTuple):
    """What an item costs, and what it did before a sale."""

    current: TextCell | None = None
    old: TextCell | None = None


class Doubts(NamedTuple):
    """Reasons why an amount may not be the price, the weightiest first."""

    is_other: bool  # It is a saving, postage or the like.
    is_rate: bool
    is_in_remark: bool
    lacks_currency: bool


def prices_of(sheet: CellSheet) -> list[ItemPrices]:
    columns = {each for each in sheet.columns if each.kind == "price" or each.name == "price"}
    if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * len(sheet.items):
        return [ItemPrices()] * len(sheet.items)
    sales = Sales(sheet.page.tree)
    # What holds of a column's first cell holds of all, since their markup is the same.
    doubts = {column: _doubts(column.first, column.header) for column in columns}
    bare = sum(len(column.cells) for column in columns if not doubts[column].is_in_remark)
    if 2 * bare > len(sheet.items):  # Then an item with only a remark, as on a free gift, shows no price.
        doubts = {column: doubt for column, doubt in doubts.items() if not _is_remark(column, doubt)}
    return [
        _choose(
            sales, {cell: doubts[column] for cell in cells if (column := sheet.column_of.get(cell)) in doubts}
        )
        for cells in sheet.rows
    ]


def _is_remark(column: CellColumn, doubts: Doubts) -> bool:
    return doubts.is_in_remark and "price" not in column.meanings


def _choose(sales: Sales, doubts: dict[TextCell, Doubts]) -> ItemPrices:
    amounts = sorted(doubts, key=lambda cell: (not has_digits(cell.text), doubts[cell]))
    if len(amounts) == 1 and _doubts(amounts[0], "").is_other:  # Such as "$50 off", with the price withheld.
        return ItemPrices()
    if len({cell.text for cell in amounts}) < 2:
        return ItemPrices(*amounts[:1])
    struck = [cell for cell in amounts if sales.is_struck(cell.start)]
    current = [cell for cell in amounts if cell not in struck]
    if struck and current:
        return ItemPrices(current[0], struck[0])
    # A style sheet that is not read may strike one out. It is the higher of two that stand together.
    first = amounts[0]
    for other in (cell for cell in amounts[1:] if abs(cell.start - first.start) <= _MAX_TEXT_RUNS_APART):
        if (ratio := _ratio(other, first)) and 1 < ratio < _MAX_REDUCTION and not doubts[other].is_rate:
            return ItemPrices(first, other)
        if ratio and 1 < 1 / ratio < _MAX_REDUCTION and doubts[other] == doubts[first]:
            return ItemPrices(other, first)
    return ItemPrices(first)


def _ratio(one: TextCell, other: TextCell) -> Decimal | None:
    """Of two amounts in one currency that are not the ends of a range."""
    mine, theirs = parse_price(one.text), parse_price(other.text)
    is_range = one.path is other.path and max(one.start, other.start) > min(one.end, other.end)
    if (
        mine
        and theirs
        and mine.currency == theirs.currency
        and min(mine.amount, theirs.amount) > 0
        and not is_range
    ):
        return mine.amount / theirs.amount
    return None


def _doubts(cell: TextCell, header: str) -> Doubts:
    found = next(find_prices(cell.text), None)
    before, after = (cell.text[: found.start], cell.text[found.end :]) if found else ("", "")
    names = hyphenated(" ".join(path.names for path in islice(cell.path.lineage(), 2)))
    is_other = is_other_amount(names, f"{cell.label or header} {before}", after)
    return Doubts(is_other, is_rate(after), len(before + after) > _MAX_WORDS_BESIDE, not found)
