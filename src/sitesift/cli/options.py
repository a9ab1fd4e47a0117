"""The flags that several commands share, under the names of the options that they set."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from sitesift.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])

_REPEATABLE = (
    ("--select", "select", "SELECTOR", "Only this part: CSS, XPath (/...) or JSONPath ($...)."),
    ("--ignore", "ignore", "SELECTOR", "Leave this part out."),
    ("--ignore-text", "ignore_text", "TEXT", "Leave out every block that holds this text."),
    ("--ignore-regex", "ignore_regex", "REGEX", "Cut out what this matches."),
    (
        "--filter",
        "filters",
        "FILTER",
        "keep:REGEX, drop:REGEX, extract:REGEX, replace:REGEX=>TEXT, sort or dedupe.",
    ),
)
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


def _text(flag: str, metavar: str, explanation: str, *names: str) -> Any:
    return click.option(flag, *names, metavar=metavar, help=explanation)


def _texts(flag: str, metavar: str, explanation: str, *names: str) -> Any:
    return click.option(flag, *names, metavar=metavar, multiple=True, help=f"{explanation} Repeatable.")


def _switch(flag: str, explanation: str) -> Any:
    return click.option(f"--{flag}/--no-{flag}", default=None, help=explanation)


_WATCHING = [
    _text("--name", "NAME", "By default, the page's title."),
    _texts("--tag", "TAG", "Group watches under a tag.", "tags"),
    _text("--every", "WHEN", "An interval such as 1h (the default), auto, or a cron line."),
    _texts("--field", "NAME=VALUE", "Follow the value that the page shows now.", "fields"),
    _text("--wrapper", "FILE", "Follow a wrapper's fields or records."),
    _switch("price", "Find and follow the price and the stock state."),
    _text("--when", "RULE", "Alert only if this holds, as in 'price < 15'."),
    _texts("--kinds", "K,K", "What alerts: content (the default), structural, cosmetic, behavioral."),
    _switch("against-pinned", "Report how the page differs from its pinned version."),
    _switch("any-page", "Compare even what looks like an error page, a wall or a login."),
    _switch("site", "Watch the pages under the URL too."),
    click.option(
        "--max-depth", type=int, metavar="N", help="Links to follow in a row on a site. Default: 5."
    ),
    click.option("--max-pages", type=int, metavar="N", help="Pages to watch on a site. Default: 2000."),
]
_DELIVERY = [
    _texts("--notify", "URL", "An Apprise URL, or the http(s) URL of a JSON webhook."),
    _text("--template", "TEXT", "A Jinja template for messages."),
    _text("--digest", "INTERVAL", "Send one message for each such interval."),
    _text("--quiet-hours", "FROM-TO", "Hold messages in these hours, as in 22:00-07:00."),
    _text("--timezone", "ZONE", "For cron, digests and quiet hours. Default: UTC."),
    click.option("--mute/--unmute", "muted", default=None, help="Record changes, but send nothing."),
]


def watching_options(command: Command) -> Command:
    return _with(_WATCHING, command)


def delivery_options(command: Command) -> Command:
    return _with(_DELIVERY, command)


def unset_option(command: Command) -> Command:
    return _with(
        [_texts("--unset", "OPTION", "Put an option back to its default, as in --unset when.")], command
    )


def given_options(flags: Mapping[str, Any], unset: Iterable[str] = ()) -> dict[str, Any]:
    """The options that were given. None puts one back to its default, as does an empty value."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    options = {name: None if value in ("", ("",)) else value for name, value in given.items()}
    if pairs := options.get("fields"):
        options["fields"] = dict(map(_field, pairs))
    if path := options.get("wrapper"):
        from sitesift.api.wrappers import Wrapper

        options["wrapper"] = Wrapper.load(Path(path).expanduser()).dumps()
    return dict.fromkeys(map(_option_name, unset)) | options


def _option_name(flag: str) -> str:
    """The option that a flag sets. A flag that takes one item is singular, and its option plural."""
    name = flag.lstrip("-").replace("-", "_")
    name = "muted" if name == "mute" else name
    return f"{name}s" if name in ("tag", "field", "filter", "header", "step") else name


def _field(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    if not name.strip() or not value.strip():
        raise InputError(
            f"--field {pair!r} needs a name and the value that the page shows, as in price=19.99"
        )
    return name.strip(), value.strip()


def _with(options: list[Any], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def scope_options(command: Command) -> Command:
    """Add the flags, under the names of Scope's fields. One that is not given is () or None."""
    click.option(
        "--main-content/--no-main-content",
        default=None,
        help="Leave out menus, footers, sidebars and banners.",
    )(command)
    for flag, name, metavar, explanation in reversed(_REPEATABLE):
        click.option(flag, name, multiple=True, metavar=metavar, help=f"{explanation} Repeatable.")(command)
    return command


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
