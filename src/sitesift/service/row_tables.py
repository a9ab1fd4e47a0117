"""The rows of some watches as one table: with parsed values, sorted, and in the shape of each format."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from sitesift.errors import InputError
from sitesift.extract.figures import parse_cell
from sitesift.extract.rows import Parsed, native, parse_value, parsed_columns, unused_column
from sitesift.model.changes import Record, Value, has_offer, is_bare_price
from sitesift.model.items import Row
from sitesift.model.times import timestamp
from sitesift.model.urls import is_on_the_web
from sitesift.model.watches import Watch
from sitesift.service.events import SeriesPoint
from sitesift.service.sorting import sorted_by
from sitesift.store.searching import words_of
from sitesift.tables.cells import as_text

if TYPE_CHECKING:
    from sitesift.check.items.columns import ListColumns

# What is told of every row, before its values.
ROW_FACTS = ("watch", "watch_name", "source", "key", "at", "first_seen_at", "gone_at")

_VALUES_SAMPLED = 64
_MIN_SHARE_PARSED = 0.2
_DIGIT = re.compile(r"\d")
_timestamp = lru_cache(maxsize=1024)(timestamp)  # All the rows of a check have the same time.


class WatchRow(NamedTuple):
    watch: Watch
    row: Row

    def facts(self) -> dict[str, Any]:
        watch, row = self
        return {
            "watch": watch.id,
            "watch_name": watch.name,
            "source": watch.url,
            "key": row.key,
            "at": _timestamp(row.at),
            "first_seen_at": _timestamp(row.first_seen_at),
            "gone_at": row.gone_at and _timestamp(row.gone_at),
        }


@dataclass(frozen=True)
class RowTable:
    fields: list[str]  # Of all the watches.
    rows: list[WatchRow]

    @cached_property
    def columns(self) -> "ListColumns":
        """Which field names a row, and which is its link."""
        from sitesift.check.items.columns import ListColumns  # Slow to import, and only screens need it.

        return ListColumns([row.data for _, row in self.rows[:_VALUES_SAMPLED]], is_found=False)

    def link_of(self, row: Row) -> str | None:
        """The row's own page, if it has one on the web."""
        link = row.data.get(self.columns.link or "")
        return link if isinstance(link, str) and is_on_the_web(link) else None

    def sorted_by(self, column: str, descending: bool = False) -> Self:
        """By a field, or by one of `ROW_FACTS`."""
        if self.rows and column not in (*self.fields, *ROW_FACTS):
            raise InputError(f"there is no column {column!r}: choose from {', '.join([*self.fields, 'at'])}")
        return replace(self, rows=sorted_by(partial(self._cell, column), self.rows, descending))

    def currencies(self, column: str) -> list[str]:
        """Those that the column's prices are in."""
        found = (self._cell(column, one)[1].get("currency") for one in self.rows)
        return sorted({currency for currency in found if isinstance(currency, str)})

    def containing(self, text: str) -> Self:
        """The rows whose values hold each word of the text, in any order and any letter case."""
        words = words_of(text)
        folded = ((one, as_text(list(one.row.data.values())).casefold()) for one in self.rows)
        return replace(self, rows=[one for one, values in folded if all(word in values for word in words)])

    def parsed(self, data: Record) -> dict[str, Parsed]:
        """The number, the currency or the date that each of a row's values spells."""
        return {name: parts for name in self._parsed_fields if (parts := self._parts(data, name))}

    def to_json(self, one: WatchRow) -> dict[str, Any]:
        return one.facts() | {"data": one.row.data, "parsed": self.parsed(one.row.data)}

    def for_format(self, format_name: str) -> tuple[list[str], Iterator[dict[str, Any]]]:
        """Columns and rows for `write_table`. Only JSON can nest."""
        if format_name in ("json", "jsonl"):
            return [*ROW_FACTS, "data", "parsed"], map(self.to_json, self.rows)
        return self.flat()

    def flat(self) -> tuple[list[str], Iterator[dict[str, Any]]]:
        """Columns and rows in which `price.number` stands beside `price`."""
        parsed = [self.parsed(row.data) for _, row in self.rows]
        facts = [unused_column(name, self.fields) for name in ROW_FACTS]
        columns = [*facts, *parsed_columns(self.fields, parsed)]
        blank = dict.fromkeys(columns)

        def flat(one: WatchRow, values: dict[str, Parsed]) -> dict[str, Any]:
            cells = blank.copy()
            cells.update(zip(facts, one.facts().values(), strict=True))
            for name, parts in values.items():
                for part, value in parts.items():
                    cells[f"{name}.{part}"] = value
            cells.update(one.row.data)
            return cells

        return columns, map(flat, self.rows, parsed)

    def series(self, history: Sequence[Row], name: str) -> list[SeriesPoint]:
        """A point for each time that a number of one row moved, since its currency last did."""
        points: list[SeriesPoint] = []
        currency = None
        for row in history:
            parts = self.parsed(row.data).get(name, {})
            if not isinstance(parts.get("number"), int | float):
                continue
            if currency and parts.get("currency", currency) != currency:
                points = []  # Prices in two currencies share no axis.
            currency, amount = parts.get("currency", currency), Decimal(str(parts["number"]))
            if not points or points[-1].amount != amount:
                points.append(SeriesPoint(row.at, amount, str(row.data[name])))
        return points

    def _cell(self, column: str, one: WatchRow) -> tuple[Value, Parsed]:
        if column not in self.fields:
            fact = one.facts()[column]
            return fact and str(fact), {}
        data = one.row.data
        return data.get(column), self._parts(data, column) if column in self._parsed_fields else {}

    def _parts(self, data: Record, name: str) -> Parsed:
        value = data.get(name)
        if name == "price" and has_offer(data) and is_bare_price(value):
            number = {"number": native(Decimal(str(value)))}  # Its point is a decimal one, even in 1.299.
            return number | {"currency": data["currency"]} if data["currency"] else number
        return parse_cell(value) if isinstance(value, str) else parse_value(value)

    @cached_property
    def _parsed_fields(self) -> list[str]:
        """Those in which many values with a digit can be parsed. Trying every title would be slow."""
        return [name for name in self.fields if self._is_mostly_parsed(name)]

    def _is_mostly_parsed(self, name: str) -> bool:
        filled = [row.data for _, row in self.rows if row.data.get(name)]
        spread = filled[:: len(filled) // _VALUES_SAMPLED + 1]
        sample = [data for data in spread if _DIGIT.search(str(data[name]))]
        return sum(bool(self._parts(data, name)) for data in sample) > _MIN_SHARE_PARSED * len(sample)
