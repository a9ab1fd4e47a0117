"""The flags of `add`, `edit` and `defaults`, under the names of the options that they set."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from sitesift.errors import InputError

Command = TypeVar("Command", bound=Callable[..., Any])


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
