"""The flags that say which part of a page counts."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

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
