"""URLs as text, one a line, or as CSV with any of the usual separators."""

import re

from sitesift.document.formats.csv import numbered_rows
from sitesift.document.parsed import MalformedError
from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Contents
from sitesift.importers.formats.table import TableRow, option_of, read_rows, url_likeness
from sitesift.importers.limits import MAX_WATCHES, check_limit
from sitesift.importers.sources import ImportFile

_SEPARATORS = "\t;,|"  # Of two that fit equally well, the one that is rarer in URLs comes first.
_SAMPLE_ROWS = 200
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*+)\]\((https?://\S+)\)")
_URL = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_MEANT_AS_URL = re.compile(r"[./]\w|localhost")  # What stands above the first such line is a title.
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SPACE = " \t\n\xa0\u200b\u3000"


def recognises(source: ImportFile) -> bool:
    return isinstance(source.document, list) or not (source.documents or source.is_markup)


def read(source: ImportFile) -> Contents:
    contents = Contents("a list of URLs")
    if source.documents:
        rows = [
            TableRow(f"item {at}", [loose.text(url).strip()]) for at, url in enumerate(source.document, 1)
        ]
    else:
        check_limit(source.text.count("\n"), 4 * MAX_WATCHES, "lines")
        rows = _as_table(source) or _as_lines(source.text)
    read_rows(rows, contents)
    return contents


def _as_table(source: ImportFile) -> list[TableRow] | None:
    """None if it is no table: commas and semicolons are also common inside URLs."""
    tables = [_split(source.text, separator) for separator in _SEPARATORS if separator in source.text]
    labelled = source.name.lower().endswith((".csv", ".tsv"))
    scored = [(_score(rows[:_SAMPLE_ROWS], labelled), rows) for rows in tables if rows is not None]
    score, rows = max(scored, key=lambda pair: pair[0], default=((0, 0), None))
    if not any(score) and None in tables and labelled:
        raise InputError("a quote in it is never closed: close it, or save the table again")
    return rows if any(score) else None


def _split(text: str, separator: str) -> list[TableRow] | None:
    try:
        rows = [
            TableRow(f"line {number}", [cell.strip(_SPACE) for cell in cells])
            for number, cells in numbered_rows(text, separator)
        ]
    except MalformedError:
        return None
    if text.count('"') % 2 and rows and any("\n" in cell for cell in rows[-1].cells):
        return None  # The rest of the file has gone into one cell.
    return [row for row in rows if any(map(url_likeness, row.cells[1:])) or not _is_comment(row)]


def _is_comment(row: TableRow) -> bool:
    return "".join(row.cells[:1]).startswith("#") and not any(map(option_of, row.cells))


def _score(rows: list[TableRow], labelled: bool) -> tuple[int, int]:
    """How many known headings this way of splitting finds, and how many URLs it sets apart."""
    split_rows = (row.cells for row in rows if len(row.cells) > 1)
    headings = max((sum(map(bool, map(option_of, cells))) for cells in split_rows), default=0)
    with_url = [
        row.cells for row in rows if any(url_likeness(cell) and " " not in cell for cell in row.cells)
    ]
    split = [cells for cells in with_url if len(cells) > 1]
    if not with_url or len(split) * 2 <= len(with_url):
        return 0, 0
    # No single URL could have been split like this.
    is_unambiguous = any(
        not url_likeness(cells[0]) or not cells[-1] or " " in "".join(cells) for cells in split
    )
    only_urls = any(len(row.cells) == 1 and option_of(row.cells[0]) == "url" for row in rows)
    return headings, len(split) * ((labelled or is_unambiguous) and not only_urls)


def _as_lines(text: str) -> list[TableRow]:
    lines = ((number, line.strip(_SPACE)) for number, line in enumerate(text.split("\n"), 1))
    rows = [TableRow(f"line {number}", _cells(line)) for number, line in lines if not line.startswith("#")]
    first = next((at for at, row in enumerate(rows) if _MEANT_AS_URL.search(row.cells[0])), 0)
    return [TableRow("", ["url", "name", "tags"]), *rows[first:]]


def _cells(line: str) -> list[str]:
    """Words before a URL name it. Words after it are tags, as in the lists of changedetection.io."""
    line = _BULLET.sub("", re.split(r"\s#\s", line)[0])
    if link := _MARKDOWN_LINK.search(line):
        return [link[2], link[1]]
    if url := _URL.search(line):
        name, tags = (part.strip(" \t\"'<>:,;|-–") for part in (line[: url.start()], line[url.end() :]))
        return [url[0].rstrip(",;'"), name, tags]
    address, _, tags = line.strip('"').replace("\t", " ").partition(" ")
    return [address, "", tags.strip()]
