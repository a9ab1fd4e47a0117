"""The steps that change a draft's fields. Each gives a new state, and says in it what was done."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice

from sitesift.document import read
from sitesift.document.tree import Node
from sitesift.errors import InputError
from sitesift.extract import dump
from sitesift.extract.corrections import CellId, CellValue, ColumnValues, add_field, correct
from sitesift.extract.extractor import LocatedRow, unused_name
from sitesift.render.summary import counted
from sitesift.service import check_field_names
from sitesift.web.picker.picking import pick_value
from sitesift.web.workbench.pointing import address_at, clicked_value, rows_near, typed_value
from sitesift.web.workbench.rows import with_list
from sitesift.web.workbench.state import Choice, Combine, DraftState

MAX_FIELDS = 100
_MAX_ITEMS_ASKED = 20
_MAX_ROWS_TRIED = 3
_IN_NO_ROW = "that is in no row of the table: click the value in its own item"


def chosen(
    state: DraftState, names: Mapping[str, str], on: Collection[str], combine: Combine | None = None
) -> DraftState:
    """The fields in `names` are renamed, and are on only if they are in `on`."""
    choices = tuple(
        replace(each, name=" ".join(names[each.key].split()), on=each.key in on)
        if each.key in names
        else each
        for each in state.choices
    )
    combine = combine or state.combine
    changed = [(old, new) for old, new in zip(state.choices, choices, strict=True) if old != new]
    if not changed and combine == state.combine:
        return state
    step = _choice_in_words(changed) if changed else f"Chose the {combine}"
    state = replace(state, choices=choices, combine=combine, step=step)
    check_field_names(list(state.names.values()))
    return state


def without_field(state: DraftState, key: str) -> DraftState:
    gone = state.choice(key)
    kept = tuple(each for each in state.choices if each is not gone)
    if state.extractor and kept:
        text = dump(state.extractor.without(key))
    else:  # A list keeps its last column out of sight, since that says which list it is.
        text = state.text if state.of_records else ""
    return replace(state, text=text, choices=kept, step=f"Deleted “{gone.name}”")


def with_value(state: DraftState, number: int, text: str, selector: str) -> DraftState:
    """A field for the value that was picked on a page. In another list, that list is read instead."""
    page = state.page(number)
    node = page.node_at(selector)
    if node and (switched := _with_other_list(state, number, node)):
        return switched
    taken = {name for choice in state.choices for name in (choice.key, choice.name)}
    taken.update(state.extractor.fields if state.extractor else ())
    if not text.strip() and node and (address := address_at(node)):
        name, value = unused_name("image", taken), address
    else:
        pick = pick_value(read(page.preview.page), text, selector, taken)
        name, value = pick.name, pick.value
    example = CellValue(value, selector if node else "")
    cells = _cells_for(state, number, example)
    if known := _field_with(state, cells[0], example):
        return _turned_on(state, known)
    if len(state.choices) >= MAX_FIELDS:
        raise InputError(f"there are {MAX_FIELDS} fields already, which is the limit here")
    parsed, errors = [each.parsed for each in state.pages], []
    for cell in cells:
        try:
            with _without_name(name):
                extractor = add_field(state.extractor, name, parsed, cell, example)
        except InputError as error:
            errors.append(error)
            continue
        choices = (*state.choices, Choice(name, name))
        return replace(state, text=dump(extractor), choices=choices, step=f"Added “{name}”")
    raise errors[0]


def corrected(
    state: DraftState, key: str, number: int, row: int | None, text: str, selector: str
) -> DraftState:
    """The cell has the clicked or typed value, or with no text none, and its column is learned again.

    A click inside another row of a list corrects that row. With no `row`, the nearest is meant.
    """
    choice, page = state.choice(key), state.page(number)
    column, node = state.column(choice), page.node_at(selector)
    rows = page.read_by(state.extractor).rows if state.of_records else []
    clicked_row = _row_at(rows, node.start) if node else None
    if clicked_row:
        row = clicked_row.start
    elif row is None and node:  # Outside the rows, a value is a heading of those that follow.
        row = next((each.start for each in reversed(rows_near(rows, node.start))), None)
    cell = CellId(number, row or 0)
    if state.extractor is None or (cell not in column and (state.of_records or cell.row)):
        raise InputError(_IN_NO_ROW)
    right = clicked_value(state, choice, cell, text, selector) if selector else typed_value(page, text)
    corrections = {each: value for each, value in choice.corrections.items() if each != cell} | {cell: right}
    with _without_name(key):
        extractor = correct(state.extractor, key, [each.parsed for each in state.pages], column, corrections)
    choice = replace(choice, corrections=corrections)
    state = replace(state.with_choice(choice), text=dump(extractor))
    now = state.column(choice)
    _check_held(corrections, cell, column, now)
    changed = [
        now.get(each, CellValue()) for each in column if each != cell and not _is_same(each, column, now)
    ]
    emptied = sum(not each.value for each in changed)
    if rows and node and not clicked_row and 2 * emptied > len(column):
        raise InputError(_IN_NO_ROW)  # Such as an advert between the items.
    return replace(state, step=f"Corrected “{choice.name}”, and {_effect_in_words(len(changed), emptied)}")


@contextmanager
def _without_name(key: str) -> Iterator[None]:
    """A learner's error opens with the field's key, which the screen may not show."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{key}: ")) from error


def _is_same(cell: CellId, first: ColumnValues, second: ColumnValues) -> bool:
    return first.get(cell, CellValue()).says(second.get(cell, CellValue()))


def _check_held(corrections: ColumnValues, new: CellId, before: ColumnValues, after: ColumnValues) -> None:
    """The column was learned alone, and is read together with the other fields."""
    held = (cell for cell in corrections if cell == new or _is_same(cell, corrections, before))
    if not all(_is_same(cell, corrections, after) for cell in held):
        raise InputError("the column could not be made to read that: pick a longer or a shorter part of it")


def _effect_in_words(changed: int, emptied: int) -> str:
    if not changed:
        return "no other cell changed"
    followed = f"{counted(changed, 'other cell')} followed"
    return f"{followed}, with {emptied:,} left empty" if emptied else followed


def _with_other_list(state: DraftState, number: int, node: Node) -> DraftState | None:
    """The state with the clicked list read, or None if it is so already.

    A list may span tables that no one wrapper reads, and then the clicked table is meant.
    """
    page = state.pages[number]
    if not state.of_records or (at := page.list_around(node.start)) is None:
        return None
    whole = page.lists[at]
    part = whole.part_around(node.start)

    def is_read(each: DraftState) -> bool:
        rows = page.read_by(each.extractor).rows
        starts = (item.start for item in islice(part.members, _MAX_ITEMS_ASKED))
        return any(_row_at(rows, position) for position in (node.start, *starts))

    if is_read(state):
        return None
    if part is not whole:
        with suppress(InputError):
            if is_read(switched := with_list(state, number, whole)):
                return switched
    return with_list(state, number, part)


def _row_at(rows: list[LocatedRow], position: int) -> LocatedRow | None:
    return next((row for row in rows if row.start <= position < row.end), None)


def _cells_for(state: DraftState, number: int, example: CellValue) -> list[CellId]:
    """The cells that a new field's value may belong in, the likeliest first."""
    page = state.pages[number]
    if not state.of_records:
        return [CellId(number)]
    rows = page.read_by(state.extractor).rows
    positions = page.positions_of(example)
    near = [row for position in positions if (row := _row_at(rows, position))]
    near += (row for position in positions for row in rows_near(rows, position))
    if not near:
        raise InputError("that is in no item of the list: click a value inside one")
    return list(dict.fromkeys(CellId(number, row.start) for row in near))[:_MAX_ROWS_TRIED]


def _field_with(state: DraftState, cell: CellId, example: CellValue) -> Choice | None:
    """A field that is off, and reads this very value there."""
    for row in state.pages[cell.page].read_by(state.extractor).rows:
        for choice in state.choices if row.start == cell.row else ():
            is_off = not choice.on and state.is_offered(choice)
            is_alike = is_off and example.says(CellValue(row.data[choice.key]))
            if is_alike and example.selector in ("", *row.places(choice.key)):
                return choice
    return None


def _turned_on(state: DraftState, choice: Choice) -> DraftState:
    name = unused_name(choice.name, state.names.values())
    return chosen(state, {choice.key: name}, [choice.key])


def _choice_in_words(changed: list[tuple[Choice, Choice]]) -> str:
    (old, new), *more = changed
    if more:
        return f"Changed {counted(len(changed), 'field')}"
    if old.on == new.on:
        return f"Renamed “{old.name}” to “{new.name}”"
    return f"Turned “{new.name}” {'on' if new.on else 'off'}"
