"""The flags that several commands share, under the names of the options that they set."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from sitesift.errors import InputError
from sitesift.model.options import FetchOptions

Command = TypeVar("Command", bound=Callable[..., Any])

T = TypeVar("T")

MAX_FILE_BYTES = 2_000_000


def _text(flag: str, metavar: str, explanation: str, *names: str) -> Any:
    return click.option(flag, *names, metavar=metavar, help=explanation)


def _texts(flag: str, metavar: str, explanation: str, *names: str) -> Callable[[Command], Command]:
    return click.option(flag, *names, metavar=metavar, multiple=True, help=f"{explanation} Repeatable.")


def _switch(flag: str, explanation: str) -> Any:
    return click.option(f"--{flag}/--no-{flag}", default=None, help=explanation)


def _together(*options: Any) -> Callable[[Command], Command]:
    def add_all(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


watching_options = _together(
    _text("--name", "NAME", "By default, the page's title."),
    _texts("--tag", "TAG", "Group watches under a tag.", "tags"),
    _text("--every", "WHEN", "An interval such as 1h (the default), auto, a cron line, or never."),
    _texts("--field", "NAME=VALUE", "Follow the value that the page shows now.", "fields"),
    _text("--wrapper", "FILE", "Follow a wrapper's fields or records."),
    _switch("price", "Find and follow the price, its currency and the stock state."),
    _switch("items", "Find the page's list, and alert on a new item, or a new price or stock state of one."),
    click.option(
        "--list",
        type=click.IntRange(1),
        metavar="N",
        help="Follow that list of 'read --lists' as --items does.",
    ),
    _switch("gather", "As --items, for all that 'sitesift gather' finds from the URL."),
    _text("--when", "RULE", "Alert only if this holds, as in 'price < 15'."),
    _texts("--kinds", "K,K", "What alerts: content (the default), structural, cosmetic, behavioral."),
    _text(
        "--visual",
        "PERCENT",
        "With --browser, alert also when this much of the screenshot changes, as in 2%.",
    ),
    _switch("against-pinned", "Report how the page differs from its pinned version."),
    _switch("any-page", "Compare even what looks like an error page, a wall or a login."),
    _switch("site", "Watch the pages under the URL too."),
    click.option(
        "--max-depth", type=int, metavar="N", help="Links to follow in a row on a site. Default: 5."
    ),
    click.option(
        "--max-pages", type=int, metavar="N", help="Pages of a site, or items to gather. Default: 2000."
    ),
    click.option("--like", metavar="URL", help="With --gather, follow the links that are like this one."),
    click.option("--max-index-pages", type=int, metavar="N", help="Index pages to gather from. Default: 50."),
)
delivery_options = _together(
    _texts("--notify", "URL", "An Apprise URL, or the http(s) URL of a JSON webhook."),
    _text("--template", "TEXT", "A Jinja template for messages."),
    _text("--digest", "INTERVAL", "Send one message for each such interval."),
    _text("--quiet-hours", "FROM-TO", "Hold messages in these hours, as in 22:00-07:00."),
    _text("--timezone", "ZONE", "For cron, digests and quiet hours. Default: UTC."),
    _switch("attach-redline", "Attach the whole text, with its changes marked, to mail."),
    _text("--about", "TEXT", "Alert only on changes that a language model finds to be about this."),
    _switch("summarize", "Open each alert with a language model's sentence on what it means."),
    click.option("--mute/--unmute", "muted", default=None, help="Record changes, but send nothing."),
)
ignore_options = _together(
    _texts("--ignore", "SELECTOR", "Leave this part out."),
    _texts("--ignore-text", "TEXT", "Leave out every block that holds this text."),
    _texts("--ignore-regex", "REGEX", "Cut out what this matches."),
)
scope_options = _together(
    _texts("--select", "SELECTOR", "Only this part: CSS, XPath (/...) or JSONPath ($...)."),
    ignore_options,
    _texts(
        "--filter",
        "FILTER",
        "keep:REGEX, drop:REGEX, extract:REGEX, replace:REGEX=>TEXT, sort, dedupe, or a plug-in.",
        "filters",
    ),
    _switch("main-content", "Leave out menus, footers, sidebars and banners."),
    _text("--read-as", "FORMAT", "Read the page as text, csv or another format, whatever it says it is."),
)
unset_option = _texts("--unset", "OPTION", "Put an option back to its default, as in --unset when.")
_fetch_flags = _together(
    _texts("--header", "'NAME: VALUE'", "Send a header.", "headers"),
    _text("--method", "METHOD", "GET, or POST when there is a body."),
    _text("--body", "TEXT|@FILE", "Send a form or JSON."),
    _text("--auth", "USER:PASSWORD", "Log in with basic authentication."),
    _text("--cookies", "FILE", "Start with the cookies of a cookies.txt file."),
    _text("--proxy", "URL", "Fetch through this HTTP or SOCKS proxy."),
    _text("--ca", "FILE", "Also trust the certificates in this PEM file."),
    _switch("insecure", "Accept a certificate that cannot be verified."),
    _text("--encoding", "NAME", "Read the page in this encoding."),
    _switch("impersonate", "Connect as Chrome does, for sites that refuse plain clients."),
    _switch("browser", "Render the page in Chromium first."),
    _texts(
        "--step", "STEP", "In the browser: click, type, press, goto or wait, as in 'click #more'.", "steps"
    ),
    _text("--fetcher", "NAME", "Fetch with this plug-in."),
    _texts("--fetcher-option", "KEY=VALUE", "Set an option of that plug-in.", "fetcher_options"),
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
    plural = ("tag", "field", "filter", "header", "step", "region", "ignore_region", "fetcher_option")
    return f"{name}s" if name in plural else name


def _field(pair: str) -> tuple[str, str]:
    name, _, value = pair.partition("=")
    if not name.strip() or not value.strip():
        raise InputError(
            f"--field {pair!r} needs a name and the value that the page shows, as in price=19.99"
        )
    return name.strip(), value.strip()


def fetch_options(command: Callable[..., T]) -> Callable[..., T]:
    """Add the flags, and pass those given as `fetching`: a dict for FetchOptions.from_json."""

    @_fetch_flags
    @wraps(command)
    def with_fetching(*arguments: Any, **given: Any) -> T:
        values = {name: given.pop(name) for name in vars(FetchOptions())}
        fetching = {name: _value(name, value) for name, value in values.items() if value not in (None, ())}
        return command(*arguments, fetching=fetching, **given)

    return with_fetching


def _value(name: str, given: Any) -> Any:
    """Parse a fetch flag's value. An empty one becomes None, which unsets the option."""
    if given in ("", ("",)):
        return None
    if name == "headers":
        return dict(map(_header, given))
    if name == "fetcher_options":
        return dict(map(_fetcher_option, given))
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


def _fetcher_option(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if not equals:  # It is not quoted: it may be a secret.
        raise InputError("a --fetcher-option has no equals sign: write it as KEY=VALUE")
    return key.strip(), value


def _text_of(path: str) -> str:
    from sitesift.document.decoding import decode_file

    with Path(path).expanduser().open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    return decode_file(data)
