"""Lenient accessors for parsed JSON and YAML, in which any value may have the wrong type."""

import math
import re
from datetime import UTC, datetime
from typing import Any

_FLAGS = dict.fromkeys(("true", "yes", "on", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "n", "0"), False
)
_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def text(value: object) -> str:
    """A string or number as text. Empty for anything else."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    return str(value).encode(errors="replace").decode()  # JSON can spell half a surrogate pair.


def items(value: object) -> list[Any]:
    """A list as it is, or a single value in a list."""
    return value if isinstance(value, list) else [value] if value else []


def texts(value: object) -> list[str]:
    return [stripped for item in items(value) if (stripped := text(item).strip())]


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def pairs(value: object) -> dict[str, str]:
    return {text(name).strip(): text(item) for name, item in mapping(value).items()}


def settings(value: object) -> dict[str, Any]:
    """A mapping with its keys normalised, since people type them in any case and spacing."""
    return {key_of(name): item for name, item in mapping(value).items()}


def key_of(typed: str) -> str:
    return re.sub(r"[\s_-]+", "_", typed.strip().casefold())


def flag(value: object) -> bool | None:
    return value if isinstance(value, bool) else _FLAGS.get(text(value).strip().casefold())


def number(value: object) -> float:
    """A finite number, or else 0."""
    try:
        found = float(text(value))
    except ValueError:
        return 0
    return found if math.isfinite(found) else 0


def moment(epoch_seconds: object) -> datetime | None:
    try:
        return datetime.fromtimestamp(seconds, UTC) if (seconds := number(epoch_seconds)) > 0 else None
    except (OverflowError, ValueError, OSError):
        return None


def interval(seconds: float) -> str:
    """An interval such as 90m, in the largest unit that divides it."""
    whole = round(max(min(seconds, 1e12), 0))
    return next(f"{whole // size}{unit}" for unit, size in _UNITS.items() if whole % size == 0)
