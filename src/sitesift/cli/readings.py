"""Write what `sitesift read` found, for a reader or as a table."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, BinaryIO, TypeAlias

from sitesift.cli.output import printable
from sitesift.errors import InputError
from sitesift.extract.extractor import unused_name
from sitesift.extract.products import PRODUCT_FIELDS
from sitesift.extract.readings import Reading
from sitesift.model.changes import Record
from sitesift.model.urls import without_credentials
from sitesift.render.summary import counted
from sitesift.tables import write_table
from sitesift.tables.cells import as_text
from sitesift.tables.terminal import table_lines

TEXT_FORMATS = ("overview", "markdown", "text")
_NESTED = ("json", "jsonl")
_ITEMS_PREVIEWED = 3
_COLUMNS_SHOWN = 5

ReadPage: TypeAlias = dict[str, Any]  # As `--format jsonl` prints it. It holds nothing of the parsed page.


@dataclass(frozen=True)
class ReadOptions:
    format: str
    all_lists: bool
    number: int | None  # Of the list that gives the items.
    rows: str | None

    def __post_init__(self) -> None:
        if self.all_lists and self.format not in ("overview", *_NESTED):
            raise InputError(
                f"--lists cannot be written as {self.format}: see them first, then give --list N"
            )
        if self.number and self.format in ("markdown", "text"):
            raise InputError(f"{self.format} has the page's text, not its items: give --format table or csv")
        if self.rows and self.format in TEXT_FORMATS:
            raise InputError("--rows is for a table: give --format table, csv or xlsx")


def read_page(address: str, reading: Reading, options: ReadOptions) -> ReadPage:
    """Only what the format shows is read."""
    page: ReadPage = {"source": without_credentials(address)}
    if options.format in ("markdown", "text"):
        return page | {"text": reading.markdown if options.format == "markdown" else reading.text}
    if options.format != "overview" or not (options.number or options.all_lists):
        page |= reading.to_json()
    if options.number:
        if options.number > len(reading.lists):
            raise InputError(
                f"it has {counted(len(reading.lists), 'list')}, not {options.number}: see --lists"
            )
        page["items"] = reading.lists[options.number - 1].items
    if options.all_lists:
        page["lists"] = [
            {"heading": each.heading, "is_main": each.is_main, "items": each.items} for each in reading.lists
        ]
    return page


def write_readings(
    stream: BinaryIO, pages: Iterator[ReadPage], options: ReadOptions, *, several: bool
) -> None:
    if options.format in TEXT_FORMATS:
        width = shutil.get_terminal_size((120, 24)).columns
        for number, page in enumerate(pages):
            lines = _overview(page, options, width) if options.format == "overview" else [page["text"]]
            heading = [*[""] * bool(number), _divider(page["source"], options), ""] if several else []
            if text := printable("\n".join([*heading, *lines])):
                stream.write(f"{text}\n".encode())
    elif options.format in _NESTED and options.rows != "items":
        first = next(pages)
        write_table(stream, options.format, list(first), chain([first], pages))
    else:
        write_table(stream, options.format, *_table(pages, options))


def _divider(source: str, options: ReadOptions) -> str:
    return f"<!-- {source.replace('>', '%3E')} -->" if options.format == "markdown" else f"==> {source} <=="


def _table(
    pages: Iterator[ReadPage], options: ReadOptions
) -> tuple[list[str], Iterable[Mapping[str, object]]]:
    lists: list[ReadPage] = []
    for page in pages:
        lists.append(page)
        is_list = page["items"] and not page["product"]
        if options.rows == "pages" or not (is_list or options.rows or options.number):
            # A page's whole text would leave no room on a screen.
            columns = ["source", "title", *PRODUCT_FIELDS, "items", *["text"] * (options.format != "table")]
            return columns, (
                each | (each["product"] or {}) | {"items": len(each["items"])} for each in chain(lists, pages)
            )
    names = list(dict.fromkeys(name for page in lists for item in page["items"][:1] for name in item))
    source = unused_name("source", names)
    return [*names, source], (item | {source: page["source"]} for page in lists for item in page["items"])


def _overview(page: ReadPage, options: ReadOptions, width: int) -> Iterator[str]:
    parts: list[Iterable[str]]
    if options.all_lists:
        parts = [_list_preview(number, each, width) for number, each in enumerate(page["lists"], 1)]
        parts = parts or [["No lists."]]
    elif options.number:
        parts = [_item_lines(page["items"], width)]
    else:
        parts = [_pairs("Product", page["product"])] if page["product"] else []
        parts += [_pairs(entity["type"].capitalize(), entity) for entity in page["entities"]]
        parts += (
            [[counted(len(page["items"]), "item"), *_item_lines(page["items"], width)]]
            if page["items"]
            else []
        )
        parts += [["Text", page["text"]] if parts else [page["text"]]] if page["text"] else []
        parts = parts or [["Nothing to read. If scripts draw the page, try --browser."]]
    for number, part in enumerate(parts):
        yield from [*[""] * bool(number), *part]


def _pairs(heading: str, values: Mapping[str, object]) -> list[str]:
    shown = {name: as_text(value) for name, value in values.items() if value and name != "type"}
    return [heading, *(f"  {name:{max(map(len, shown))}}  {text}" for name, text in shown.items())]


def _list_preview(number: int, found: Mapping[str, Any], width: int) -> list[str]:
    about = [found["heading"], counted(len(found["items"]), "item"), "the main list" * found["is_main"]]
    return [
        f"List {number}: {', '.join(filter(None, about))}",
        *_item_lines(found["items"][:_ITEMS_PREVIEWED], width),
    ]


def _item_lines(items: list[Record], width: int) -> Iterator[str]:
    names = list(items[0]) if items else []
    yield from table_lines(names[:_COLUMNS_SHOWN], items, width)
    if more := names[_COLUMNS_SHOWN:]:
        yield f"… and {counted(len(more), 'more column')}, which --format table or csv shows"
