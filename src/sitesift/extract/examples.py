"""Example values as people give them: in Python, on the command line, or in a JSON file."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from sitesift.errors import InputError
from sitesift.extract.extractor import check_field_name
from sitesift.model.changes import Record, Value

Example: TypeAlias = Record | list[Record]  # One page's values, or a few of its records.


def tidy_examples(given: Iterable[object]) -> list[Example | None]:
    """The examples, checked and trimmed. A field named in several letter cases keeps the first."""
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
    """An example from NAME=VALUE texts. A repeated name adds a value, or with `records` starts a record."""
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


def listed(value: Value) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []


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
