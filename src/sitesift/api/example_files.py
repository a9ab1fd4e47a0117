"""Example values in a JSON file, and the pages that its keys name."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from sitesift.api.pages import read_file
from sitesift.document.decoding import decode_file
from sitesift.errors import InputError
from sitesift.extract.examples import Example, tidy_examples
from sitesift.model.urls import web_url, without_credentials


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
