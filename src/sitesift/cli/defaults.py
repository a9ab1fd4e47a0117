"""The `defaults` command."""

from typing import Any

import click

from sitesift.cli.database import open_service
from sitesift.cli.options import delivery_options, given_options, ignore_options, unset_option
from sitesift.cli.output import echo, echo_json, echo_note, echo_pairs


@click.command()
@click.option("--tag", help="For the watches with this tag, rather than for all.")
@ignore_options
@delivery_options
@unset_option
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each tag.")
def defaults(tag: str | None, unset: tuple[str, ...], as_json: bool, **flags: Any) -> None:
    """Set targets and ignores for a tag, or for all watches. With no options, show them.

    They add to a watch's own. A repeatable option replaces the list that was set here before.

    \b
    Example:
      sitesift defaults --tag shops --notify ntfy://my-shops --quiet-hours 22:00-07:00
    """
    from sitesift.service import describe_options

    service, tag = open_service(), tag and tag.strip()
    if changes := given_options(flags, unset):
        service.defaults.edit(tag or "", echo_note, **changes)
    shown = {
        name: describe_options(value) for name, value in service.defaults.all().items() if tag in (None, name)
    }
    for name, options in shown.items():
        if as_json:
            echo_json({"tag": name or None, "options": options})
        elif options:
            echo(f"For the tag {name}:" if name else "For all watches:")
            echo_pairs({f"  {option}": value for option, value in options.items()})
    if not any(shown.values()):
        echo_note("No defaults are set.")
