"""JSON, by key: a block for each value, named by its path."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, TypeAlias

from sitesift.document.limits import MAX_DATA_DEPTH, too_deep
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.document.segments import Block, Segments, with_record_digest
from sitesift.document.selectors import json_locations
from sitesift.document.text import normalise
from sitesift.model.options import Scope

# What names a record, best first. Records are matched by name, wherever they stand in their array.
NAMING_KEYS = ("name", "title", "id", "sku", "key", "slug", "code", "symbol", "label", "url", "date")
Location: TypeAlias = tuple[str | int, ...]
_MAX_PLAIN_EXPONENT = 40
_LITERAL = re.compile(r"-?\d+(?:\.\d+)?|true|false|null|\[]|{}")  # A string that needs its quotes.


def read(source: ParsedPage, scope: Scope) -> Segments:
    try:
        data = load(source.text)
        selected = set(json_locations(data, scope.select))
        blocks = blocks_of(data, selected if scope.selects else {()}, set(json_locations(data, scope.ignore)))
    except RecursionError:
        raise too_deep(source.page, MAX_DATA_DEPTH) from None
    return Segments(blocks, matched=bool(selected) or not scope.selects)


def blocks_of(data: Any, selected: set[Location], ignored: set[Location]) -> list[Block]:
    """RecursionError if the data is nested too deep."""
    return list(_Walk(selected, ignored).blocks(data, (), Block("", field_key="$"), selected=False))


def load(text: str) -> Any:
    decoder = json.JSONDecoder(parse_float=_number, parse_constant=str, strict=False)
    try:
        return decoder.decode(text)
    except ValueError:
        pass
    try:
        return [decoder.decode(line) for line in text.split("\n") if line.strip()]  # JSON Lines.
    except ValueError as error:
        raise MalformedError from error


def _number(digits: str) -> Decimal | str:
    try:
        return Decimal(digits)
    except InvalidOperation:
        return digits


class _Walk:
    def __init__(self, selected: set[Location], ignored: set[Location]) -> None:
        self._selected, self._ignored = selected, ignored

    def blocks(self, value: Any, location: Location, place: Block, *, selected: bool) -> Iterator[Block]:
        """`place` is the block that `value` would be, but for its text."""
        if len(location) > MAX_DATA_DEPTH:
            raise RecursionError
        if location in self._ignored:
            return
        selected = selected or location in self._selected
        if value and isinstance(value, dict):
            for key in sorted(value):
                inner = place._replace(field_key=f"{place.field_key}.{key}")
                yield from self.blocks(value[key], (*location, key), inner, selected=selected)
        elif value and isinstance(value, list) and not (selected and self._is_row(value, location)):
            yield from self._items(value, location, place, selected=selected)
        elif selected and not (value == [] and place.field_key == "$"):
            path = place.field_key.removeprefix("$").removeprefix(".").removeprefix("[]").removeprefix(".")
            yield place._replace(text=normalise(f"{path}: {_spell(value)}" if path else _spell(value)))

    def _items(
        self, items: list[Any], location: Location, place: Block, *, selected: bool
    ) -> Iterator[Block]:
        names = [self._name(child, (*location, index)) for index, child in enumerate(items)]
        counts = Counter(names)
        for index, (child, name) in enumerate(zip(items, names, strict=True)):
            # Without a name to tell it by, all that sets a value apart is its position.
            inner = place._replace(
                field_key=f"{place.field_key}[]", item=True, ordered=not (name or isinstance(child, str))
            )
            if name:
                inner = inner._replace(heading=name, record_key=f"{place.record_key or ''}/{name}")
            blocks = self.blocks(child, (*location, index), inner, selected=selected)
            yield from with_record_digest(blocks, inner.record_key) if name and counts[name] > 1 else blocks

    def _is_row(self, items: list[Any], location: Location) -> bool:
        """An array of plain values inside an array is one block, as a table's row is."""
        return bool(location and isinstance(location[-1], int)) and not any(
            isinstance(item, dict | list) or (*location, index) in self._ignored
            for index, item in enumerate(items)
        )

    def _name(self, record: Any, location: Location) -> str | None:
        if not isinstance(record, dict):
            return None
        keys = [key for key in NAMING_KEYS if key in record] or [
            key for key in sorted(record) if isinstance(record[key], str)
        ]
        for key in keys:
            if isinstance(record[key], str | int) and (*location, key) not in self._ignored:
                return normalise(str(record[key]))
        return None


def _spell(value: Any) -> str:
    if value and isinstance(value, list):
        return " | ".join(map(_spell, value))
    if isinstance(value, Decimal):  # 1.50 is 1.5 and 1e3 is 1000, with no digit lost to rounding.
        if abs(value.adjusted()) > _MAX_PLAIN_EXPONENT:
            return str(value)
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, str) and value.strip() and not _LITERAL.fullmatch(value):
        return value.encode(errors="replace").decode()  # An escape can spell half a surrogate pair.
    return json.dumps(value.strip() if isinstance(value, str) else value)
