"""Options that come back from a form or a program, and may hold the stand-ins that were shown for secrets."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sitesift.errors import InputError
from sitesift.fetch.steps import HIDDEN as HIDDEN_TYPING
from sitesift.model.options import Options
from sitesift.service.serializers import HIDDEN, describe_options

_ENDINGS = {"notify": "…", "steps": f" {HIDDEN_TYPING}"}


def unhidden(before: Options, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes, with whatever still reads as `describe_options` showed it put back as it was."""
    real, shown = before.to_json(), describe_options(before)
    return {
        name: _restored(value, shown[name], real[name]) if shown.get(name) != real.get(name) else value
        for name, value in changes.items()
    }


def changed_ones(before: Options, sent: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not just as they were shown. Each stand-in in them is for one stored secret."""
    shown = describe_options(before)
    changes = {name: value for name, value in sent.items() if name not in shown or value != shown[name]}
    for name, value in unhidden(before, changes).items():
        if any(_is_stand_in(name, item) for item in _items(value)):
            raise InputError(f"the option {name!r} stands for a secret that is not stored: give it in full")
    for name in _ENDINGS:
        kept = Counter(_items(changes.get(name)))
        for item, count in Counter(shown.get(name, ())).items():
            if 0 < kept[item] < count and _is_stand_in(name, item):
                raise InputError(f"{name!r} has several that read {item!r}: write those to keep in full")
    return changes


def _restored(value: Any, shown: Any, real: Any) -> Any:
    if value == shown:
        return real
    if isinstance(value, dict) and isinstance(real, dict):
        return {name: real.get(name, item) if item == HIDDEN else item for name, item in value.items()}
    if isinstance(value, list) and isinstance(real, list):
        unused = list(zip(shown, real, strict=True))  # Several may read alike, and keep their order.
        return [_take(unused, item) for item in value]
    return value


def _take(unused: list[tuple[str, str]], item: str) -> str:
    at = next((at for at, (shown, _) in enumerate(unused) if shown == item), None)
    return item if at is None else unused.pop(at)[1]


def _items(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]


def _is_stand_in(name: str, item: object) -> bool:
    return item == HIDDEN or (name in _ENDINGS and str(item).endswith(_ENDINGS[name]))
