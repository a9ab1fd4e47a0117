"""Our own options as people type them in YAML or in a table, where every value is text."""

from dataclasses import fields
from difflib import get_close_matches

from sitesift.importers import loose
from sitesift.importers.entries import Entry
from sitesift.model.options import Options, WatchOptions

TYPES = {option.name: option.type for option in fields(WatchOptions)} | {"paused": bool}
_SPACE_MATTERS = ("body", "template", "cookies", "ca", "wrapper", "filters", "ignore_regex")
_EMPTY = "a value is empty: if it starts with #, put it in quotes"


def set_option(entry: Entry, name: str, value: object, among: type[Options] = WatchOptions) -> None:
    known = [option.name for option in fields(among)] + ["paused"] * (among is WatchOptions)
    if name not in known:
        nearest = get_close_matches(name, known, 1)
        entry.note(name, "there is no such option" + (f": did you mean {nearest[0]}?" if nearest else ""))
        return
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    if None in inner:
        entry.note(name, _EMPTY)
    converted = None if value is None else _converted(name, value)
    if converted is None:
        entry.unreadable.append(name)
        if value is not None:
            entry.note(name, f"it takes {_wanted(TYPES[name])}")
    elif name == "paused":
        entry.paused = bool(converted)
    else:
        entry.options[name] = converted


def _converted(name: str, value: object) -> object:
    """None if `value` is of the wrong shape."""
    kind = TYPES[name]
    if kind is bool:
        return loose.flag(value)
    if kind is int:
        digits = loose.text(value).strip()
        return int(digits) if digits.isdecimal() and len(digits) < 10 else None
    if kind == dict[str, str]:
        if not isinstance(value, dict) or any(isinstance(item, list | dict) for item in value.values()):
            return None
        return loose.pairs({key: item for key, item in value.items() if item is not None})
    many = kind == tuple[str, ...]
    given = [item for item in loose.items(value) if item is not None] if many else [value]
    if any(isinstance(item, list | dict) for item in given):
        return None
    texts = [loose.text(item) if name in _SPACE_MATTERS else loose.text(item).strip() for item in given]
    return texts if many else texts[0]


def _wanted(kind: object) -> str:
    words: dict[object, str] = {
        bool: "true or false",
        int: "a whole number",
        dict[str, str]: "names with values",
    }
    return words.get(kind, "text: put quotes around one that starts with a sign or holds ': '")
