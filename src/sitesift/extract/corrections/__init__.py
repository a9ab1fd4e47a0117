"""Correct a column of a wrapper's table by the right value of one cell.

The new value alone shows what the column may have meant. `_wanted` decides from that which other cells follow
and which stay, and the relearners of `fields` and `records` propose wrappers until one reads them all so.
"""

from collections.abc import Sequence

from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.extract.corrections.fields import FieldRelearner
from sitesift.extract.corrections.model import CellId, CellValue, ColumnValues, Relearner
from sitesift.extract.corrections.records import RecordsRelearner
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.records.wrapper import RecordsWrapper
from sitesift.extract.shapes import likeness

__all__ = ["CellId", "CellValue", "ColumnValues", "add_field", "correct"]

# A cell keeps its value if that is so much more like the right one than what would replace it.
_KEEPING_MARGIN = 0.15
_MAX_COMPARED = 20


def add_field(
    extractor: Extractor | None, name: str, pages: Sequence[ParsedPage], cell: CellId, example: CellValue
) -> Extractor:
    """The wrapper with a new field, which has this value in this cell."""
    return _relearner(extractor, name, pages).from_one(cell, example)


def correct(
    extractor: Extractor,
    name: str,
    pages: Sequence[ParsedPage],
    column: ColumnValues,
    corrections: ColumnValues,
) -> Extractor:
    """The wrapper with the field learned again. InputError if no wrapper reads all the corrections.

    `column` is what the field reads now. The last of the `corrections` is new, and the others must hold.
    """
    relearner = _relearner(extractor, name, pages)
    cell, right = list(corrections.items())[-1]
    if right.value:
        wanted = _wanted(column, relearner.column(relearner.from_one(cell, right)), cell, right)
    else:
        emptied = next(relearner.candidates({cell: right}, {}), None)
        wanted = _wanted_if_empty(column, relearner.column(emptied) if emptied else column, cell)
    wanted = {**wanted, **corrections}
    replaces_value = bool(right.value and column.get(cell, CellValue()).value)
    best, least_harm = None, (len(wanted), 0)
    for candidate in relearner.candidates(corrections, wanted):
        read = relearner.column(candidate)
        missed = [each for each, value in wanted.items() if not value.says(read.get(each, CellValue()))]
        broken = [each for each in missed if each in column and wanted[each].says(column[each])]
        # Filling or emptying one cell is no reason to change a value in another.
        is_allowed = replaces_value or not any(column[each].value for each in broken)
        if (
            is_allowed
            and corrections.keys().isdisjoint(missed)
            and (harm := (len(broken), len(missed))) < least_harm
        ):
            best, least_harm = candidate, harm
            if not missed:
                break
    if best is None:
        raise InputError(_refusal(right, has_earlier=len(corrections) > 1))
    return best


def _relearner(extractor: Extractor | None, name: str, pages: Sequence[ParsedPage]) -> Relearner:
    if isinstance(extractor, RecordsWrapper):
        return RecordsRelearner(extractor, name, pages)
    return FieldRelearner(extractor if isinstance(extractor, FieldWrapper) else FieldWrapper(()), name, pages)


def _wanted(column: ColumnValues, suggested: ColumnValues, cell: CellId, right: CellValue) -> ColumnValues:
    """What the cells should read. One that repeats the mistake may read anything."""
    mistake = column.get(cell, CellValue())
    wanted = {}
    for each, old in column.items():
        new = suggested.get(each, CellValue())
        if new.value and _follows(old, new, mistake, right):
            wanted[each] = new
        elif not (mistake.value and old.says(mistake)):
            wanted[each] = old
    return wanted


def _wanted_if_empty(column: ColumnValues, suggested: ColumnValues, cell: CellId) -> ColumnValues:
    """The cells that must stay. Others may be emptied too: those more like the mistake than like these."""
    mistake = column.get(cell, CellValue())
    kept = [old for each, old in column.items() if old.value and suggested.get(each, CellValue()).value]

    def may_follow(each: CellId, old: CellValue) -> bool:
        if not (old.value and mistake.value):
            return False
        if old.says(mistake):
            return True
        usual = max((_likeness(old, other) for other in kept[:_MAX_COMPARED]), default=1.0)
        return not suggested.get(each, CellValue()).value and _likeness(old, mistake) > usual

    return {each: old for each, old in column.items() if not may_follow(each, old)}


def _follows(old: CellValue, new: CellValue, mistake: CellValue, right: CellValue) -> bool:
    """Whether a cell that read `old` should read `new`, now that `right` replaces a `mistake` in another."""
    if not old.value:
        return True
    if not mistake.value:  # A gap in one cell says nothing against the others.
        return False
    return _likeness(old, right) < _likeness(new, right) + _KEEPING_MARGIN


def _likeness(first: CellValue, second: CellValue) -> float:
    return likeness(listed(first.value)[0], listed(second.value)[0])


def _refusal(right: CellValue, *, has_earlier: bool) -> str:
    if has_earlier:
        return "no rule reads both this and the column's earlier corrections: undo one, or add another field"
    if right.value:
        return "no rule reads this and keeps the column's other cells: add it as a field of its own"
    return "no rule empties this cell and keeps the column's others: correct it, or delete the field"
