"""A row as it is handed out: the page's own text, with confidences and parsed values beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeAlias
from urllib.parse import urljoin

from sitesift.document.page_url import base_url
from sitesift.document.parsed import ParsedPage
from sitesift.extract.extractor import Extractor, record_of
from sitesift.lexicon.values import NUMBER, parse_date, parse_number, parse_price
from sitesift.model.changes import Record, Value
from sitesift.model.urls import without_credentials

Parsed: TypeAlias = dict[str, Any]  # Some of `_PARTS`; for a field of many values, a list under each.

_PARTS = ("number", "currency", "date", "url")
_ROWS_SAMPLED = 200  # A streamed table must name its columns before it has seen every row.
_MAX_PARSED_LENGTH = 60  # Room for a weekday, a date and a time; a sentence that holds a date is not one.
_QUANTITY = re.compile(rf"(?:[^\d:]+: ?)?[^\w\s]{{0,2}}{NUMBER}\S{{0,4}}(?: \S+){{0,2}}")
_FILE_PATH = re.compile(r".{1,200}\.[A-Za-z]\w{1,3}")  # The one kind of link that often has spaces.
_WEB = ("http://", "https://")


@dataclass(frozen=True, slots=True)
class ExtractedRow:
    """One row, with the page that it came from."""

    source: str
    data: Record
    confidence: dict[str, float]
    parsed: dict[str, Parsed]  # Only of the fields that hold something to parse.

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


def read_rows(
    extractor: Extractor, page: ParsedPage, source: str = "", *, parse: bool = True
) -> list[ExtractedRow]:
    links, source = LinkResolver(page), without_credentials(source)
    rows = []
    for row in extractor.iter_rows(page):
        data = record_of(row)
        confidence = {name: found.confidence for name, found in row.items()}
        parsed = {
            name: parts for name, value in data.items() if parse and (parts := parse_value(value, links))
        }
        rows.append(ExtractedRow(source, data, confidence, parsed))
    return rows


def with_absolute_links(row: ExtractedRow) -> ExtractedRow:
    """The row with a whole URL in place of each link. It must have been read with `parse`."""
    return replace(
        row, data=row.data | {name: _linked(row.data[name], each) for name, each in row.parsed.items()}
    )


def absolute_value(value: Value, links: "LinkResolver") -> Value:
    """As `with_absolute_links`, for one value of a page."""
    return _linked(value, parse_value(value, links))


def _linked(value: Value, parts: Parsed) -> Value:
    if (url := parts.get("url")) and isinstance(value, list):
        return [whole or text for whole, text in zip(url, value, strict=True)]
    return url or value


def flatten(
    fields: Sequence[str], rows: Iterable[ExtractedRow], *, parsed: bool, confidence: bool, source: bool
) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The columns and rows of a flat table, in which `price.number` stands beside `price`."""
    rows = iter(rows)
    sample = list(islice(rows, _ROWS_SAMPLED if parsed else 0))
    origin = unused_column("source", fields)
    columns = [origin] * source + parsed_columns(fields, (row.parsed for row in sample), confidence)

    def flat(row: ExtractedRow) -> dict[str, Any]:
        cells: dict[str, Any] = {origin: row.source}
        cells |= {f"{name}.confidence": level for name, level in row.confidence.items()}
        for name, values in row.parsed.items():
            cells |= {f"{name}.{part}": value for part, value in values.items()}
        cells |= row.data
        return {name: cells.get(name) for name in columns}

    return columns, map(flat, chain(sample, rows))


def parsed_columns(
    fields: Sequence[str], parsed: Iterable[dict[str, Parsed]], confidence: bool = False
) -> list[str]:
    """Each field, followed by the parts that were parsed from it in any row."""
    seen = {(name, part) for row in parsed for name, parts in row.items() for part in parts}
    columns = []
    for name in fields:
        parts = [part for part in _PARTS if (name, part) in seen] + ["confidence"] * confidence
        columns += [name, *(f"{name}.{part}" for part in parts if f"{name}.{part}" not in fields)]
    return columns


def unused_column(name: str, fields: Sequence[str]) -> str:
    """The name for a column of our own, which gives way to a field's."""
    while name in fields:
        name += "_"
    return name


class LinkResolver:
    """Tells the values that are URLs from other text, and makes them absolute."""

    def __init__(self, page: ParsedPage) -> None:
        self._page = page

    def absolute(self, text: str) -> str | None:
        if not (_FILE_PATH.fullmatch(text) if " " in text else re.search("[/?.]", text)):
            return None
        if text.lower().startswith(_WEB):
            return None if " " in text else text
        base, targets = self._base_and_targets
        try:
            url = urljoin(base, text) if text in targets or (text.count("/") > 1 and text[0] == "/") else ""
        except ValueError:
            return None
        return without_credentials(url).replace(" ", "%20") if url.startswith(_WEB) else None

    @cached_property
    def _base_and_targets(self) -> tuple[str, set[str]]:
        return base_url(self._page), {link.url.strip() for link in self._page.dom.links()}


def parse_value(value: Value, links: LinkResolver | None = None) -> Parsed:
    """The number, currency or date that a value spells; with its page's `links`, also its whole URL."""
    if not isinstance(value, list):
        return _parsed_text(value, links) if value else {}
    each = [_parsed_text(text, links) for text in value]
    return {part: [one.get(part) for one in each] for part in _PARTS if any(part in one for one in each)}


def _parsed_text(text: str, links: LinkResolver | None) -> Parsed:
    if links and not re.fullmatch(r"[\d-][\d./-]*", text) and (url := links.absolute(text)):
        return {"url": url}
    if len(text) > _MAX_PARSED_LENGTH or not re.search(r"\d", text):
        return {}
    if day := parse_date(text):
        return {"date": day}
    if (price := parse_price(text)) and price.currency:
        return {"number": native(price.amount), "currency": price.currency}
    if _QUANTITY.fullmatch(text) and (number := parse_number(text)) is not None:
        return {"number": native(number)}
    return {}


def native(number: Decimal) -> int | float:
    """What JSON and a DataFrame take as a number."""
    return int(number) if number.as_tuple().exponent == 0 else float(number)
