"""JSON, by key: a block for each value, named by its path."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any, TypeAlias

from sitesift.document.formats.source import MalformedError, Source
from sitesift.document.limits import MOST_DATA_DEPTH, too_deep
from sitesift.document.segments import Block, Segments
from sitesift.document.selectors import json_locations
from sitesift.document.text import normalise
from sitesift.model.options import Scope

# What names a record, best first. Records are matched by name, wherever they stand in their array.
NAMING_KEYS = ("name", "title", "id", "sku", "key", "slug", "code", "symbol", "label", "url", "date")
_Location: TypeAlias = tuple[str | int, ...]
_MOST_PLAIN_EXPONENT = 40
_LITERAL = re.compile(r"-?\d+(?:\.\d+)?|true|false|null|\[]|{}")  # A string that needs its quotes.


def read(source: Source, scope: Scope) -> Segments:
    try:
        data = _load(source.text)
        selected = set(json_locations(data, scope.select))
        walk = _Walk(selected if scope.select else {()}, set(json_locations(data, scope.ignore)))
        blocks = list(walk.blocks(data, (), Block("", slot="$"), selected=False))
    except RecursionError:
        raise too_deep(source.page, MOST_DATA_DEPTH) from None
    return Segments(blocks, matched=bool(selected) or not scope.select)


def _load(text: str) -> Any:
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
    def __init__(self, selected: set[_Location], ignored: set[_Location]) -> None:
        self._selected, self._ignored = selected, ignored

    def blocks(self, value: Any, location: _Location, place: Block, *, selected: bool) -> Iterator[Block]:
        """`place` is the block that `value` would be, but for its text."""
        if len(location) > MOST_DATA_DEPTH:
            raise RecursionError
        if location in self._ignored:
            return
        selected = selected or location in self._selected
        if value and isinstance(value, dict | list):
            for step, child, inner in self._children(value, location, place):
                yield from self.blocks(child, (*location, step), inner, selected=selected)
        elif selected and not (value == [] and place.slot == "$"):
            path = place.slot.removeprefix("$").removeprefix(".").removeprefix("[]").removeprefix(".")
            yield place._replace(text=normalise(f"{path}: {_spell(value)}" if path else _spell(value)))

    def _children(
        self, value: Any, location: _Location, place: Block
    ) -> Iterator[tuple[str | int, Any, Block]]:
        if isinstance(value, dict):
            for key in sorted(value):
                yield key, value[key], place._replace(slot=f"{place.slot}.{key}")
            return
        for index, child in enumerate(value):
            name = self._name(child, (*location, index))
            # Without a name to tell it by, all that sets a value apart is its position.
            inner = place._replace(
                slot=f"{place.slot}[]", item=True, ordered=not (name or isinstance(child, str))
            )
            yield (
                index,
                child,
                inner._replace(heading=name, owner=f"{place.owner or ''}/{name}") if name else inner,
            )

    def _name(self, record: Any, location: _Location) -> str | None:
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
    if isinstance(value, Decimal):  # 1.50 is 1.5 and 1e3 is 1000, with no digit lost to rounding.
        if abs(value.adjusted()) > _MOST_PLAIN_EXPONENT:
            return str(value)
        digits = f"{value:f}"
        return digits.rstrip("0").rstrip(".") if "." in digits else digits
    if isinstance(value, str) and value.strip() and not _LITERAL.fullmatch(value):
        return value.encode(errors="replace").decode()  # An escape can spell half a surrogate pair.
    return json.dumps(value.strip() if isinstance(value, str) else value)
