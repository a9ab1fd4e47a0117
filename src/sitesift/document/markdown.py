"""Main content as Markdown, with headings, lists, tables and absolute links."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from turbohtml import Markdown

from sitesift.document.dom import Dom, Element, Text, element_attributes, parse_dom
from sitesift.document.html.blocks import is_prose
from sitesift.document.html.images import image_source
from sitesift.document.html.visibility import (
    CONCEALED,
    MAY_BE_HIDDEN,
    Visibility,
    element_style,
    element_visibility,
)
from sitesift.document.html.vocabulary import UNSEEN
from sitesift.document.segments import Block, TextStyle
from sitesift.document.text import normalise
from sitesift.document.urls import revealed_email

_NO_TEXT = ", ".join(sorted(UNSEEN | {"svg", "template:not([shadowrootmode])"}))
_LAYOUT_TABLES = "table:has(table, h1, h2), table[role=presentation], table:not(:has(tr > * + *))"
_SELF_LINK = ':is(h1, h2, h3, h4, h5, h6) [href^="#"], [href="#"]'
_SCHEMES = ("", "http", "https", "mailto", "tel")
_STYLE = Markdown(tables=Markdown.Tables(cell_blocks="text"), inline=Markdown.Inline(sup="^"))
_ATTRIBUTES = {"a": ["href"], "img": ["src", "alt"], "ol": ["start"], "pre": ["class"], "code": ["class"]}
_MAX_COLUMNS = 100  # Further cells join the last.
_MAX_SPAN = 30  # Pages write colspan=100 for "all the columns".


def as_markdown(markup: str, base: str) -> str:
    """`base` is the URL that links start from. If it is empty, relative links stay so."""
    dom = parse_dom(markup)
    _drop_the_unseen(dom)
    for table in dom.select(_LAYOUT_TABLES):
        _flatten(table)
    for table in dom.select("table"):
        _square(table)
    for options in dom.select("select"):
        options.replace_with(
            Text(f" {', '.join(normalise(each.text) for each in options.select('option'))} ")
        )
    for address in dom.select("[data-cfemail]"):
        address.replace_with(Text(revealed_email(address.attr("data-cfemail") or "")))
    _resolve_links(dom, base)
    # What Markdown cannot spell is given as HTML, which must not bring the page's handlers along.
    for element in dom.select("*"):
        for name in set(element.attrs).difference(_ATTRIBUTES.get(element.tag, ())):
            del element.attrs[name]
    return dom.to_markdown(_STYLE)


def _resolve_links(dom: Dom, base: str) -> None:
    for link in dom.select("a"):
        target = None if link.matches(_SELF_LINK) else _absolute(base, link.attr("href"))
        if target and (link.text.strip() or link.select_one("img")):
            link.attrs["href"] = target
        else:
            link.unwrap()
    for image in dom.select("img"):
        if source := _absolute(base, image_source(element_attributes(image))):
            image.attrs["src"] = source
        else:
            image.extract()


def _drop_the_unseen(dom: Dom) -> None:
    for element in dom.select(_NO_TEXT):
        element.extract()
    for element in dom.select(f"{MAY_BE_HIDDEN}, {CONCEALED}"):
        is_hidden = element_visibility(element) is Visibility.HIDDEN
        if (is_hidden or element_style(element) is TextStyle.CONCEALED) and not is_prose(
            normalise(element.text)
        ):
            element.extract()


def _flatten(table: Element) -> None:
    """A table that lays out a page holds paragraphs, not rows."""
    cells = table.select(":scope > caption, :scope > * > tr > :is(td, th)")
    table.replace_with(Element("div", children=[Element("div", children=list(cell)) for cell in cells]))


def _square(table: Element) -> None:
    """Markdown has no spans, and its rows are of one length. Empty cells keep the columns in line."""
    rows = dict(zip(table.select("tr"), _grid(table), strict=True))
    filled = (at for cells in rows.values() for at, cell in enumerate(cells, 1) if cell.children)
    width = min(max(filled, default=1), _MAX_COLUMNS)
    for row, cells in rows.items():
        cells += [Element("td") for _ in range(width - len(cells))]
        cells[width - 1].extend(
            node for cell in cells[width:] for node in (Text(" "), *cell) if cell.children
        )
        row.replace_with(Element("tr", children=cells[:width]))


def _grid(table: Element) -> Iterator[list[Element]]:
    above: dict[int, int] = {}  # For a column, how many more rows a cell above it spans.
    for row in table.select("tr"):
        waiting, cells = row.select("td, th")[::-1], list[Element]()
        while waiting:
            if above.get(len(cells)):
                cells.append(Element("td"))
                continue
            cell = waiting.pop()
            columns, rows = (_span(cell, name) for name in ("colspan", "rowspan"))
            above |= dict.fromkeys(range(len(cells), len(cells) + columns), rows)
            cells += [Element(cell.tag, children=list(cell)), *(Element("td") for _ in range(columns - 1))]
        above = {column: rows - 1 for column, rows in above.items() if rows > 1}
        yield cells


def _span(cell: Element, name: str) -> int:
    digits = re.match("[0-9]{1,4}", (cell.attr(name) or "").strip())
    return min(int(digits[0]) or 1, _MAX_SPAN) if digits else 1


def _absolute(base: str, reference: str | None) -> str | None:
    """None for a reference that runs a script or holds its own data."""
    if reference := (reference or "").strip():
        with suppress(ValueError):
            if urlsplit(url := urljoin(base, reference)).scheme in _SCHEMES:
                return url
    return None


def text_as_markdown(blocks: Iterable[Block]) -> str:
    """For a format that has no markup of its own."""
    return Element(
        "div", children=[Element("p", children=[Text(block.text)]) for block in blocks]
    ).to_markdown()
