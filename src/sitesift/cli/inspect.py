"""Commands that show watches."""

from typing import Any

import click

from sitesift.cli.database import open_service
from sitesift.cli.formatting import echo_pairs, echo_table, local_time
from sitesift.cli.output import echo, echo_json, echo_note
from sitesift.model.masks import Mask
from sitesift.model.options import Ignores
from sitesift.model.watches import Watch

_IGNORES = list(vars(Ignores()))


@click.command("list")
@click.argument("text", required=False, default="")
@click.option("--tag", help="Only watches with this tag.")
@click.option(
    "--state", type=click.Choice(["active", "paused", "broken"]), help="Only watches in this state."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each watch.")
def list_watches(text: str, tag: str | None, state: Any, as_json: bool) -> None:
    """List the watches, or those with TEXT in their name or URL.

    \b
    Example:
      sitesift list --tag shops
    """
    from sitesift.service import describe_watch

    service = open_service()
    watches = service.watches.search(text=text, tag=tag, state=state)
    if as_json:
        for watch in watches:
            echo_json(describe_watch(watch))
    elif watches:
        latest = service.events.latest(watch.id for watch in watches)
        rows = (
            describe_watch(watch)
            | {"checked": local_time(watch.checked_at)}
            | {"latest": watch.error or (latest[watch.id].summary if watch.id in latest else "")}
            for watch in watches
        )
        tags = ["tags"] if any(watch.options.tags for watch in watches) else []
        echo_table(["id", "name", *tags, "every", "state", "checked", "latest", "url"], rows)
    else:
        echo_note(
            "No watch matches."
            if service.watches.count()
            else "There are no watches yet: try 'sitesift add URL'."
        )


@click.command()
@click.argument("reference", metavar="WATCH")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def show(reference: str, as_json: bool) -> None:
    """Show a watch: its options, its fields, and what it ignores and why.

    \b
    Example:
      sitesift show 'Steel kettle'
    """
    from sitesift.service import describe_mask, describe_options, describe_watch

    service = open_service()
    watch = service.watches.get(reference)
    masks = service.watches.masks(watch)
    described = describe_watch(watch)
    described["masks"] = list(map(describe_mask, masks))
    defaults = service.defaults.all()
    inherited = {tag: describe_options(defaults[tag]) for tag in (*watch.options.tags, "") if tag in defaults}
    if as_json:
        echo_json(described | {"inherited": inherited})
        return

    own = described["options"]
    _echo_settings(_overview(watch, described) | {name: own[name] for name in own if name != "fields"})
    sources = {f"the tag {tag}" if tag else "all watches": options for tag, options in inherited.items()}
    for source, options in sources.items():
        if options.keys() - _IGNORES:
            echo(f"\nSet for {source}:")
            _echo_settings(options)
    _echo_ignored(watch, masks, {"this watch": own} | sources)


def _echo_settings(settings: dict[str, Any]) -> None:
    echo_pairs(
        {name.replace("_", " "): value for name, value in settings.items() if value and name not in _IGNORES}
    )


def _echo_ignored(watch: Watch, masks: list[Mask], sources: dict[str, dict[str, Any]]) -> None:
    echo("\nIgnored:")
    echo("  clocks, times that only aged, tokens and other markup that means nothing")
    for source, options in sources.items():
        for name in _IGNORES:
            for value in options.get(name, ()):
                echo(f"  --{name.replace('_', '-')} {value}  (set for {source})")
    for mask in masks:
        echo(f"  mask {mask.id}{' (undone)' if mask.disabled else ''}, {mask.kind}: {mask.place}")
        echo(f"    because it {mask.reason}")
    if any(not mask.disabled for mask in masks):
        echo(f"To have one reported again: sitesift unmask {watch.id} MASK")


def _overview(watch: Watch, described: dict[str, Any]) -> dict[str, Any]:
    return {
        name: described[name]
        for name in ("id", "name", "url", "state", "error", "moved_to", "fields", "every")
    } | {
        "last check": local_time(watch.checked_at),
        "last change": local_time(watch.changed_at),
        "next check": None if watch.paused else local_time(watch.next_check_at),
    }
