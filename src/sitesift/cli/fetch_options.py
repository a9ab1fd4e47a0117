"""The flags that say how to ask for a page, shared by every command that fetches."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from sitesift.errors import InputError

T = TypeVar("T")
MAX_FILE_BYTES = 2_000_000

_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "headers": (
        "--header",
        {"multiple": True, "metavar": "'NAME: VALUE'", "help": "Send a header. Repeatable."},
    ),
    "method": ("--method", {"metavar": "METHOD", "help": "GET, or POST when there is a body."}),
    "body": ("--body", {"metavar": "TEXT|@FILE", "help": "Send a form or JSON."}),
    "auth": ("--auth", {"metavar": "USER:PASSWORD", "help": "Log in with basic authentication."}),
    "cookies": ("--cookies", {"metavar": "FILE", "help": "Start with the cookies of a cookies.txt file."}),
    "proxy": ("--proxy", {"metavar": "URL", "help": "Fetch through this proxy."}),
    "ca": ("--ca", {"metavar": "FILE", "help": "Also trust the certificates in this PEM file."}),
    "encoding": ("--encoding", {"metavar": "NAME", "help": "Read the page in this encoding."}),
    "impersonate": (
        "--impersonate/--no-impersonate",
        {"default": None, "help": "Connect as Chrome does, for sites that refuse plain clients."},
    ),
    "browser": ("--browser/--no-browser", {"default": None, "help": "Render the page in Chromium first."}),
    "steps": (
        "--step",
        {
            "multiple": True,
            "metavar": "STEP",
            "help": "In the browser: click, type, select, scroll or wait, as in 'click #more'. Repeatable.",
        },
    ),
}


def fetch_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the flags, and pass those given as `fetching`: a dict for FetchOptions.from_json."""

    @wraps(command)
    def with_fetching(*arguments: Any, **given: Any) -> T:
        values = {name: given.pop(name) for name in _FLAGS}
        fetching = {name: _value(name, value) for name, value in values.items() if value not in (None, ())}
        return command(*arguments, fetching=fetching, **given)

    for name, (flag, details) in reversed(_FLAGS.items()):
        click.option(flag, name, **details)(with_fetching)
    return with_fetching


def _value(name: str, given: Any) -> Any:
    """An empty value becomes None, which takes the option off a watch."""
    if given in ("", ("",)):
        return None
    if name == "headers":
        return dict(map(_header, given))
    if name in ("cookies", "ca"):
        return _text_of(given)
    if name == "body" and given.startswith("@"):
        return _text_of(given[1:]).removesuffix("\n")
    return given


def _header(line: str) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not colon:
        raise InputError("a --header has no colon: write it as 'Name: value'")
    return name.strip(), value.strip()


def _text_of(path: str) -> str:
    from sitesift.document.decoding import decode_file

    with Path(path).expanduser().open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return decode_file(data)
