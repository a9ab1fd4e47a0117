"""The wrapper file: versioned JSON that every later release must go on reading."""

import json
from typing import Any

from sitesift.errors import InputError
from sitesift.extract.extractor import Extractor

FORMAT, VERSION = "sitesift wrapper", 1
_WIDTH = 110
_DAMAGED = "the wrapper is damaged: restore it from a copy, or learn it again"


def dump(extractor: Extractor) -> str:
    kind = "records" if extractor.of_records else "fields"
    return _laid_out({"format": FORMAT, "version": VERSION, "kind": kind, **extractor.to_json()}, "") + "\n"


def load(text: str) -> Extractor:
    try:
        data = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        data = None
        if FORMAT in text[:200]:
            raise InputError(_DAMAGED) from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError("this is not a wrapper file: make one with `sitesift learn`")
    version = data.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"the wrapper is of version {version}, and this sitesift reads {VERSION}: upgrade sitesift"
        )
    if version != VERSION or data.get("kind") not in ("fields", "records"):
        raise InputError(_DAMAGED)
    try:
        return _from_json(data)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(_DAMAGED) from error


def _from_json(data: dict[str, Any]) -> Extractor:
    """Only the kind of wrapper that the file holds is imported."""
    if data["kind"] == "records":
        from sitesift.extract.records.wrapper import RecordsWrapper

        return RecordsWrapper.from_json(data)
    from sitesift.extract.fields.wrapper import FieldWrapper

    return FieldWrapper.from_json(data)


def _laid_out(data: Any, indent: str) -> str:
    """JSON with whatever fits on a line kept on one, so that the file is both short and easy to read."""
    line = json.dumps(data, ensure_ascii=False)
    if len(indent + line) <= _WIDTH or not isinstance(data, dict | list):
        return line
    inner = indent + " "
    if isinstance(data, dict):
        parts = [f"{_laid_out(key, inner)}: {_laid_out(each, inner)}" for key, each in data.items()]
    elif all(isinstance(each, str) for each in data) or any(isinstance(each, dict | list) for each in data):
        parts = [_laid_out(each, inner) for each in data]
    else:
        return line
    return f"{line[0]}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{line[-1]}"
