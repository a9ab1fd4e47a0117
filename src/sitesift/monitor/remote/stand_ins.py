"""Options that come back from a program, which may hold the stand-ins that were shown for secrets."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sitesift.errors import InputError
from sitesift.fetch.steps import HIDDEN as HIDDEN_TYPING
from sitesift.model.options import Options
from sitesift.monitor.descriptions import HIDDEN, describe_options
from sitesift.monitor.remote.retyping import unhidden

_ENDINGS = {"notify": "…", "steps": f" {HIDDEN_TYPING}"}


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


def _items(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]


def _is_stand_in(name: str, item: object) -> bool:
    return item == HIDDEN or (name in _ENDINGS and str(item).endswith(_ENDINGS[name]))
