"""Example values as people give them: in Python, on the command line, or in a JSON file."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import TypeAlias

from sitesift.api.pages import read_file
from sitesift.document.decoding import decode_file
from sitesift.errors import InputError
from sitesift.extract.extractor import check_field_name
from sitesift.model.changes import Record, Value
from sitesift.model.urls import web_url, without_credentials

Example: TypeAlias = Record | list[Record]  # One page's values, or a few of its records.


def tidy_examples(given: Iterable[object]) -> list[Example | None]:
    """Checked and trimmed. A field whose name comes in several letter cases keeps the first."""
    names: dict[str, str] = {}
    tidy: list[Example | None] = []
    for example in given:
        if isinstance(example, list | tuple):
            records = (_record(record, names) for record in example)
            tidy.append([record for record in records if any(record.values())] or None)
        else:
            tidy.append(None if example is None else _record(example, names) or None)
    return tidy


def example_of_pairs(pairs: Iterable[str], *, records: bool) -> Example | None:
    """From NAME=VALUE texts. A name that comes again adds a value, or with `records` starts a record."""
    rows: list[dict[str, list[str]]] = [{}]
    for pair in pairs:
        typed_in = pair.encode(errors="surrogateescape").decode(errors="replace")  # In an ASCII locale too.
        name, equals, value = (part.strip() for part in typed_in.partition("="))
        if not (name and equals):
            raise InputError(f"{pair!r} is not NAME=VALUE: write it as in price=19.99")
        if records and name in rows[-1]:
            rows.append({})
        rows[-1].setdefault(name, []).append(value)
    typed = [{name: texts if texts[1:] else texts[0] for name, texts in row.items()} for row in rows]
    return tidy_examples([typed if records else typed[0]])[0]


def read_examples(path: Path) -> dict[str, Example | None]:
    """The examples in a file, by page."""
    text = decode_file(read_file(path).body)
    try:
        # Numbers stay as they were typed, since 19.90 is not 19.9 on a page.
        data = json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=_unique, strict=False)
        if not isinstance(data, dict) or not data:
            raise InputError('it should look like {"page.html": {"price": "19.99"}}')
        return dict(zip(data, tidy_examples(data.values()), strict=True))
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{path} is not JSON at {where} ({error.msg}): correct it there") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply to be a file of examples") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def page_named(key: str, addresses: Sequence[str], folder: Path) -> str | None:
    """Which of `addresses` a key means, in a file of examples that lies in `folder`."""
    path = key.replace("\\", "/")
    tests: list[Callable[[str], bool]] = [
        lambda address: address == key,
        lambda address: _real(address) == _real(path),
        lambda address: _real(address) == _real(folder / path),
        lambda address: _as_url(address) == _as_url(key) != "",
        lambda address: _real(address).casefold().endswith(f"/{path.removeprefix('./')}".casefold()),
        lambda address: "://" not in key + address and _base_name(address) == _base_name(key),
    ]
    for test in tests:
        if found := list(dict.fromkeys(filter(test, addresses))):
            if len(set(map(_real, found))) > 1:
                both = without_credentials(f"{key!r} could mean {found[0]} or {found[1]}")
                raise InputError(f"in the examples, {both}: write its whole path")
            return found[0]
    return None


def _real(path: str | Path) -> str:
    return Path(os.path.realpath(str(path).replace("\0", ""))).as_posix()


def _base_name(path: str) -> str:
    return PureWindowsPath(path).name.casefold()


def _as_url(text: str) -> str:
    with suppress(InputError):
        return web_url(text).partition("://")[2].rstrip("/").casefold()
    return ""


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key.strip(), value) != value:
            raise InputError(f"{without_credentials(key)!r} is given twice: keep one, or use a list")
    return found


def _record(given: object, names: dict[str, str]) -> Record:
    if not isinstance(given, Mapping):
        raise InputError('an example should look like {"price": "19.99"}, or be a list of those')
    record: Record = {}
    for typed, value in given.items():
        name = " ".join(typed.split()) if isinstance(typed, str) else typed
        check_field_name(name)
        if (name := names.setdefault(name.casefold(), name)) in record:
            raise InputError(f"the field {name!r} is given twice: keep one, or use a list")
        record[name] = _value(name, value)
    return record


def _value(name: str, given: object) -> Value:
    many = isinstance(given, list | tuple)
    items = [item for item in (given if isinstance(given, list | tuple) else [given]) if item is not None]
    if any(type(item) is bool or not isinstance(item, str | int | float) for item in items):
        raise InputError(
            f"the value of {name!r} should be text as the page shows it, a list of texts, or null"
        )
    texts = [text for item in items if (text := str(item).strip())]
    return (texts if many else texts[0]) if texts else None
