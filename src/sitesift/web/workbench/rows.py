"""Choose what a row is: a whole page, or an item of one of its lists. The fields are then found anew."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sitesift.document.text import shorten
from sitesift.document.tree import overlaps
from sitesift.errors import InputError, MismatchError
from sitesift.extract import dump, learn
from sitesift.extract.extractor import FIRST_FIELDS, Extractor, LocatedRow
from sitesift.extract.fields.wrapper import FieldWrapper
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.records.discovery import list_wrapper
from sitesift.render.summary import counted
from sitesift.tables.cells import as_text
from sitesift.web.workbench.pages import DraftPage
from sitesift.web.workbench.state import Choice, DraftState

PAGES = "pages"
_MAX_LABEL_LENGTH = 40
_MAX_ROWS_ASKED = 20


class RowChoice(NamedTuple):
    name: str  # PAGES, or as `list_name` gives it.
    label: str


def list_name(page: int, number: int) -> str:
    return f"{page}-{number}"


def row_choices(state: DraftState) -> list[RowChoice]:
    """Whole pages, the lists of the first page that has any, and a list of another that was clicked."""
    first = next((at for at, page in enumerate(state.pages) if page.offered_lists), None)
    choices = [RowChoice(PAGES, "Each page is a row")]
    for at, page in enumerate(state.pages):
        for number, found in enumerate(page.lists if at == first or state.rows.startswith(f"{at}-") else ()):
            if (name := list_name(at, number)) == state.rows:
                # A wrapper may take in items that stand apart, and drop those with too few values.
                size = counted(len(state.readings()[at].rows or found.members), "row")
                choices.append(RowChoice(name, f"{size}: {_title(found)}"))
            elif at == first and number in page.offered_lists:
                choices.append(RowChoice(name, f"{counted(len(found.members), 'item')}: {_title(found)}"))
    return choices


def first_state(pages: Sequence[DraftPage], saved: Extractor | None, *, records: bool) -> DraftState:
    """A state with the saved wrapper's fields or automatic ones, or with none if none is found."""
    state = DraftState(tuple(pages), rows=PAGES)
    if saved:
        choices = tuple(Choice(key, key) for key in saved.fields)
        return replace(state, text=dump(saved), choices=choices, rows="")
    if records or (len(pages) == 1 and pages[0].may_be_list):
        with suppress(InputError):
            state = _with_fields(state, learn([page.parsed for page in pages], records=True))
            return replace(state, rows=_list_read(state))
    return _of_pages(state)


def with_rows(state: DraftState, name: str) -> DraftState:
    if name == PAGES:
        return replace(_of_pages(state), step="Made a row of each page")
    for at, page in enumerate(state.pages):
        for number, found in enumerate(page.lists if name.startswith(f"{at}-") else ()):
            if name == list_name(at, number):
                return with_list(state, at, found)
    raise InputError("there is no such list here: reload")


def with_list(state: DraftState, at: int, found: MarkupList) -> DraftState:
    """Read one of the lists of a page, or a part of one."""
    page = state.pages[at]
    name = list_name(at, page.lists.index(found)) if found in page.lists else ""
    state = _with_fields(state, _wrapper_of(page, found))
    return replace(state, rows=name, step=f"Switched to the list “{_title(found)}”")


def with_pages(state: DraftState, pages: Sequence[DraftPage]) -> DraftState:
    """More pages. A second one shows what differs, and those fields join any that were clicked."""
    grown = replace(state, pages=(*state.pages, *pages), step=f"Added {counted(len(pages), 'page')}")
    if len(state.pages) > 1 or not state.rows:
        return grown
    if state.of_records:  # If that list was only a guess, this is the second page that was asked for.
        return grown if state.step or state.pages[0].looks_like_list else _of_pages(grown)
    found = _of_pages(grown)
    own, automatic = state.extractor, found.extractor
    if not (isinstance(own, FieldWrapper) and isinstance(automatic, FieldWrapper)):
        return grown if own else found
    clicked = [grown.sample(choice) for choice in state.choices]
    taken = {name for choice in state.choices for name in (choice.key, choice.name)}
    fresh = [each for each in found.choices if each.key not in taken and found.sample(each) not in clicked]
    both = FieldWrapper([*own.by_name.values(), *(automatic.by_name[each.key] for each in fresh)])
    return replace(grown, text=dump(both), choices=(*state.choices, *fresh))


def _title(found: MarkupList) -> str:
    opening = found.page.tree.text_of(found.members[0].head)
    return shorten(found.heading or f"{opening}, …", _MAX_LABEL_LENGTH)


def _of_pages(state: DraftState) -> DraftState:
    state = DraftState(state.pages, rows=PAGES, step=state.step)
    if state.pages[1:]:
        with suppress(InputError):
            return _with_fields(state, learn([page.parsed for page in state.pages]))
    return state


def _wrapper_of(page: DraftPage, found: MarkupList) -> Extractor:
    with suppress(MismatchError):
        if wrapper := list_wrapper(page.parsed, found):
            return wrapper
    raise InputError("the items of that list are too unlike to make a table of: choose another")


def _with_fields(state: DraftState, extractor: Extractor) -> DraftState:
    """Automatic fields come in the order of their use. The first are on, but for their fragments."""
    state = replace(state, text=dump(extractor), combine="union")
    rows = [row for page in state.pages for row in page.read_by(state.extractor).rows[:_MAX_ROWS_ASKED]]
    on: list[str] = []
    for key in extractor.fields:
        if len(on) < FIRST_FIELDS and not any(_is_fragment(key, whole, rows) for whole in on):
            on.append(key)
    found = not extractor.of_records
    choices = [Choice(key, key, key in on, found, folded=key not in on) for key in extractor.fields]
    return replace(state, choices=tuple(sorted(choices, key=lambda choice: choice.folded)))


def _is_fragment(key: str, whole: str, rows: Sequence[LocatedRow]) -> bool:
    """Whether the field is always cut from the other's text, as an amount is from its price."""

    def is_cut(row: LocatedRow) -> bool:
        shares_place = any(
            overlaps(part, node) for part in row.nodes[key] for node in row.nodes.get(whole, ())
        )
        return shares_place and as_text(row.data[key]) in as_text(row.data[whole])

    filled = [row for row in rows if row.data[key]]
    return bool(filled) and all(map(is_cut, filled))


def _list_read(state: DraftState) -> str:
    """The name of the list that the state's wrapper reads, if that is one of those on offer."""
    for at, page in enumerate(state.pages):
        if rows := page.read_by(state.extractor).rows:
            number = page.list_around(rows[len(rows) // 2].start)
            return "" if number is None else list_name(at, number)
    return ""
