"""What a row holds, and how a value reads as text or as JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import TypeAlias

# Values are text, numbers, dates, None, or lists and mappings of those.
Row: TypeAlias = Mapping[str, object]

_SURROGATES = re.compile("[\ud800-\udfff]")  # A file's name can hold them, and UTF-8 cannot.


def as_text(value: object) -> str:
    match value:
        case str():
            return _whole(value)
        case int() | float() if not isinstance(value, bool):
            return str(value)
        case None:
            return ""
        case list() | tuple():
            return "; ".join(map(as_text, value))
        case date():
            return value.isoformat()
        case Mapping() | bool():
            return _dumps(value)
    return _whole(str(value))


def as_json(columns: Sequence[str], row: Row) -> bytes:
    return _dumps({name: row.get(name) for name in columns}).encode()


def _dumps(value: object) -> str:
    return _whole(_ENCODER.encode(value))


def _whole(text: str) -> str:
    return text if text.isprintable() else _SURROGATES.sub("\ufffd", text)


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return dict(value) if isinstance(value, Mapping) else as_text(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain)
