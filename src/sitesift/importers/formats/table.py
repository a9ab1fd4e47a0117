"""Watches from the rows of a table, with or without a header and a title above it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sitesift.importers import loose
from sitesift.importers.entries import Contents, Entry, Note
from sitesift.importers.formats.typed_options import TYPES, set_option

_WITH_SCHEME = re.compile(r"https?://\S", re.IGNORECASE)
_WITHOUT_SCHEME = re.compile(
    r"(?:localhost|\d{1,3}(?:\.\d{1,3}){3}|(?:[\w-]++\.)++(?:xn--[\w-]++|[^\W\d_]{2,}+))(?::\d+)?(?:[/?#]\S*)?"
)
_WORD = re.compile(r"[^\W\d]")
_MAX_TITLE_ROWS = 20
_SYNONYMS = {
    "url": "urls uri link links address web_address website site_url page_url href",
    "name": "title label",
    "tags": "tag folder group category",
    "every": "interval frequency",
    "select": "selector css xpath",
}
_NOT_COLUMNS = ("site", "price", "fields", "headers", "fetcher_options")
_OPTIONS = {name: name for name in ("url", *TYPES) if name not in _NOT_COLUMNS} | {
    word: option for option, words in _SYNONYMS.items() for word in words.split()
}  # A column called Site or Price is a shopper's own note, and no switch.


class TableRow(NamedTuple):
    place: str
    cells: list[str]


def url_likeness(cell: str) -> int:
    """2 for a URL, 1 for what may also be a name (Shop.com), and else 0."""
    return 2 if _WITH_SCHEME.match(cell) else 1 if _WITHOUT_SCHEME.fullmatch(cell) else 0


def option_of(heading: str) -> str | None:
    return _OPTIONS.get(loose.key_of(heading.strip(" :*#")))


def read_rows(rows: Sequence[TableRow], contents: Contents) -> None:
    rows = [row for row in rows if any(row.cells)]
    header_at, url_column = _layout(rows)
    if url_column is None:
        return
    header = rows[header_at].cells if header_at >= 0 else []
    for row in rows[: max(header_at, 0)]:
        if any(map(_WITH_SCHEME.match, row.cells)):
            contents.notes.append(Note(row.place, "it stands above the header, so it is taken for a title"))
    rows = [row for row in rows[header_at + 1 :] if row.cells != header]
    filled = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell} - {url_column})
    options = {at: option for at in filled if (option := option_of(_cell(header, at))) and option != "url"}
    if not any(map(option_of, header)) and sum(map(bool, header)) < 2:  # None, or only a title.
        wordy = (at for at in filled if any(_WORD.search(_cell(row.cells, at)) for row in rows))
        options = dict.fromkeys(islice(wordy, 1), "name")
    contents.entries += [_entry(row, url_column, options) for row in rows]
    for at in filled:
        if at not in options:
            contents.notes.append(Note(f"column {_cell(header, at) or at + 1}", "no option has its name"))


def is_address(cell: str) -> bool:
    return bool(url_likeness(cell)) or "://" in cell


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _entry(row: TableRow, url_column: int, options: Mapping[int, str]) -> Entry:
    if not is_address(url := _cell(row.cells, url_column)):
        return Entry(place=row.place)  # Nothing of such a row is shown: the file may be anything.
    entry = Entry(place=row.place, url=url)
    for column, option in options.items():
        if cell := _cell(row.cells, column):
            earlier = entry.options.get(option)
            set_option(entry, option, re.split("[;|\n]", cell) if option == "tags" else cell)
            if earlier and isinstance(earlier, list):  # Such as a column of folders and one of tags.
                entry.options[option] = earlier + entry.options[option]
    return entry


def _layout(rows: Sequence[TableRow]) -> tuple[int, int | None]:
    """The index of the header (or -1) and of the column of URLs."""
    scores: Counter[int] = Counter()
    for row in rows:
        scores.update({at: score for at, cell in enumerate(row.cells) if (score := url_likeness(cell))})
    if not scores:
        return -1, None
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        named = [at for at, cell in enumerate(row.cells) if option_of(cell) == "url" and scores[at]]
        if named and not any(map(_WITH_SCHEME.match, row.cells)):
            return index, max(named, key=scores.__getitem__)
    [(column, _)] = scores.most_common(1)
    first = next(at for at, row in enumerate(rows) if is_address(_cell(row.cells, column)))
    return first - 1, column
