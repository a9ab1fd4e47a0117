"""The dataclasses of a wrapper of records as JSON, and back. Their field names are the stored format."""

import math
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

_hints = cache(get_type_hints)


def to_json(value: Any) -> Any:
    """The value as JSON data. A field at its default is left out, so no default may ever change."""
    if is_dataclass(value):
        held = {part: getattr(value, part.name) for part in fields(value)}
        return {part.name: to_json(each) for part, each in held.items() if each != part.default}
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    return list(map(to_json, value)) if isinstance(value, tuple) else value


def from_json(kind: Any, data: object) -> Any:
    """The value of a type that JSON data stands for. ValueError or TypeError for data of any other form."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if data is None else from_json(next(a for a in arguments if a is not NoneType), data)
    if origin is tuple and isinstance(data, list):
        return tuple(from_json(arguments[0], item) for item in data)
    if origin is dict and isinstance(data, dict):
        return {key: from_json(arguments[1], item) for key, item in data.items()}
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(data, dict):
        hints = _hints(kind)
        if unknown := data.keys() - hints.keys():
            raise ValueError(f"unknown key {min(unknown)!r}")
        return kind(**{key: from_json(hints[key], item) for key, item in data.items()})
    if kind is float and isinstance(data, int | float) and math.isfinite(data):
        return float(data)
    if type(data) is kind and kind is not float:
        return data
    raise ValueError(f"{str(data)[:40]!r} is not of the expected kind")
