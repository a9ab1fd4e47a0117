"""Choose, of the amounts in each item, its price and its price before a sale."""

from itertools import islice
from typing import NamedTuple

from sitesift.document.html.visibility import hyphenated
from sitesift.extract.lists.cells import TextCell
from sitesift.extract.lists.sheet import CellSheet
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.sales import Sales, is_other_amount, is_rate
from sitesift.extract.shapes import has_digits
from sitesift.lexicon.values import find_prices

_MAX_WORDS_BESIDE = 12  # Characters. An amount with more beside it is part of a remark.


class ItemPrices(NamedTuple):
    current: TextCell | None = None
    old: TextCell | None = None


def prices_of(sheet: CellSheet) -> list[ItemPrices]:
    columns = {each for each in sheet.columns if each.kind == "price" or each.name == "price"}
    if sum(len(each.cells) for each in columns) < ItemWeights.min_role_share * len(sheet.items):
        return [ItemPrices()] * len(sheet.items)
    sales = Sales(sheet.page.tree)
    # What holds of a column's first cell holds of all, since their markup is the same.
    ranks = {column: _unlikeliness(column.first, column.header) for column in columns}
    found = []
    for cells in sheet.rows:
        amounts = [cell for cell in cells if sheet.column_of.get(cell) in columns]
        struck = [cell for cell in amounts if len(amounts) > 1 and sales.is_struck(cell.start)]
        current = [cell for cell in amounts if cell not in struck] or amounts
        price = min(
            current, key=lambda cell: (not has_digits(cell.text), ranks[sheet.column_of[cell]]), default=None
        )
        found.append(ItemPrices(price, next((cell for cell in struck if cell is not price), None)))
    return found


def _unlikeliness(cell: TextCell, header: str) -> tuple[bool, ...]:
    """A sort key for an item's amounts: a saving, postage or a price by the kilo is not its price."""
    found = next(find_prices(cell.text), None)
    before, after = (cell.text[: found.start], cell.text[found.end :]) if found else ("", "")
    names = hyphenated(" ".join(path.names for path in islice(cell.path.lineage(), 2)))
    is_other = is_other_amount(names, f"{cell.label or header} {before}", after)
    return is_other, is_rate(after), len(before + after) > _MAX_WORDS_BESIDE, not found
