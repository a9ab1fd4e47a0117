"""URLs in an Excel workbook: on any sheet, as text or behind a cell that shows a name."""

import posixpath
import re
from io import BytesIO

from lxml import etree

from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Contents, Note
from sitesift.importers.formats.table import TableRow, option_of, read_rows, url_likeness
from sitesift.importers.limits import MAX_CELLS, check_limit
from sitesift.importers.sources import ImportFile, ZipReader

_WORKBOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,7})\$?(\d{1,12})")
_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"((?:[^"]|"")*+)"\s*[,;)]', re.IGNORECASE)
_DAMAGED = "the workbook is damaged: open it, and save it again"
_Links = dict[tuple[int, int], str]  # By row and column, from 0.


def recognises(source: ImportFile) -> bool:
    return source.archive is not None and _WORKBOOK in source.archive.members


def read(source: ImportFile) -> Contents:
    from python_calamine import CalamineError, CalamineWorkbook

    assert source.archive
    contents = Contents("a workbook of URLs")
    links = _links_by_sheet(source.archive)
    try:
        with CalamineWorkbook.from_filelike(BytesIO(source.data)) as book:
            sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in links}
    except (CalamineError, OSError, ValueError, OverflowError):
        raise InputError(_DAMAGED) from None
    for name, values in sheets.items():
        cells = [[_text(value) for value in row] for row in values]
        before = len(contents.entries)
        rows = enumerate(_with_links(cells, links[name]), 1)
        read_rows([TableRow(f"{name}, row {number}", row) for number, row in rows], contents)
        if cells and len(contents.entries) == before:
            contents.notes.append(Note(f"sheet {name}", "it holds no URLs"))
    return contents


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _with_links(rows: list[list[str]], links: _Links) -> list[list[str]]:
    """Replace each linked cell with its URL, and move its text to a new column of names."""
    hidden = {
        (row, column): url
        for (row, column), url in links.items()
        if 0 <= row < len(rows) and column < len(rows[row]) and url_likeness(url) == 2
        if not any(url_likeness(cell) == 2 for cell in rows[row])
    }
    if not hidden:
        return rows
    first, column = min(hidden)
    header = next((row for row in reversed(rows[:first]) if any(row)), [])
    named = any(option_of(heading) == "name" for at, heading in enumerate(header) if at != column)
    for number, row in enumerate(rows):
        if row is header:
            row.append("" if named else "name")
            row[column] = "url"
        elif url := hidden.get((number, column)):
            row.append("" if named or row[column] == "0" else row[column])  # 0: a formula never computed.
            row[column] = url
    return rows


def _links_by_sheet(archive: ZipReader) -> dict[str, _Links]:
    """Calamine gives no links, and takes sizes on trust: each part is looked at here first."""
    for name in archive.members:
        declared = re.search(rb"uniqueCount\s*=\s*[\"']\+?(\d{1,30})", archive.read(name))
        check_limit(int(declared[1]) if declared else 0, MAX_CELLS, "cells")
    paths = _relations(archive, _WORKBOOK)
    links = {}
    for sheet in _parse(archive, _WORKBOOK).iter("{*}sheet"):
        path = posixpath.normpath(posixpath.join("/xl", paths.get(_relation_id(sheet), "")))[1:]
        if (root := _parse(archive, path)).find("{*}sheetData") is not None:
            _check_area(root)
            links[sheet.get("name", "")] = _links(root, _relations(archive, path))
    return links


def _check_area(sheet: etree._Element) -> None:
    """A sheet is read as a full grid, so two cells in far corners would take all memory."""
    height = width = 0
    for row in sheet.iter("{*}row"):
        height, column = max(height + 1, int(loose.number(row.get("r")))), 0
        for cell in row.iter("{*}c"):
            at_row, at_column = _position(cell.get("r"))
            height, column = max(height, at_row + 1), max(column, at_column) + 1
            if len(cell):  # Else it is only styled.
                width = max(width, column)
                check_limit(height * width, MAX_CELLS, "cells, counting empty ones")


def _links(sheet: etree._Element, targets: dict[str, str]) -> _Links:
    links = {}
    for link in sheet.iter("{*}hyperlink"):
        if url := targets.get(_relation_id(link)):
            links[_position(link.get("ref"))] = "#".join(filter(None, (url, link.get("location"))))
    for cell in sheet.iter("{*}c"):
        if formula := _FORMULA.match(cell.findtext("{*}f") or ""):
            links[_position(cell.get("r"))] = formula[1].replace('""', '"')
    return links


def _position(reference: str | None) -> tuple[int, int]:
    if not (parts := _REFERENCE.match(reference or "")):
        return -1, 0
    letters = enumerate(reversed(parts[1].upper()))
    return int(parts[2]) - 1, sum((ord(letter) - ord("@")) * 26**power for power, letter in letters) - 1


def _relation_id(element: etree._Element) -> str:
    return next((str(value) for name, value in element.attrib.items() if str(name).endswith("}id")), "")


def _relations(archive: ZipReader, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    if (path := f"{folder}/_rels/{name}.rels") not in archive.members:
        return {}
    return {one.get("Id", ""): one.get("Target", "") for one in _parse(archive, path).iter("{*}Relationship")}


def _parse(archive: ZipReader, name: str) -> etree._Element:
    try:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, no_network=True))
    except (KeyError, etree.XMLSyntaxError):
        raise InputError(_DAMAGED) from None
