"""Commands that add, show, change and remove watches."""

import sys
from typing import TYPE_CHECKING, Any

import click

from sitesift.cli.database import open_service, selected_watches
from sitesift.cli.options import (
    delivery_options,
    fetch_options,
    given_options,
    scope_options,
    unset_option,
    watching_options,
)
from sitesift.cli.output import echo, echo_json, echo_note, echo_pairs, echo_table, local_time
from sitesift.cli.sources import report
from sitesift.errors import InputError
from sitesift.model.masks import Mask
from sitesift.model.options import Ignores, WatchOptions
from sitesift.model.watches import Watch

if TYPE_CHECKING:
    from sitesift.service import Service

watches_argument = click.argument("references", metavar="[WATCH]...", nargs=-1)
tag_option = click.option("--tag", help="Every watch with this tag.")
_IGNORES = list(vars(Ignores()))


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@watching_options
@scope_options
@delivery_options
@fetch_options
@click.option(
    "--suggest/--no-suggest",
    default=None,
    help="Look at the page, and name the flag that suits it. By default only for one URL, at a terminal.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each watch as a line of JSON.")
def add(
    urls: tuple[str, ...], suggest: bool | None, as_json: bool, fetching: dict[str, Any], **flags: Any
) -> int:
    """Start watching pages. The same URL with the same options is not added twice.

    \b
    Example:
      sitesift add https://example.com/kettle --price --when 'price < 15' --notify ntfy://kettles
      sitesift add https://example.com/jobs --items
    """
    from sitesift.service import describe_watch

    options = WatchOptions.from_json(given_options(flags) | fetching)
    service = open_service()
    results = service.watches.add(urls, options)
    for result in results:
        if not (watch := result.watch):
            report(result.url, str(result.error))
        elif as_json:
            echo_json(describe_watch(watch) | {"new": result.new, "remarks": list(result.remarks)})
        else:
            echo(f"{'Added' if result.new else 'Already there:'} watch {watch.id}: {watch.url}")
            for line in result.remarks:
                echo(f"  {line}")
    # It costs a request, which a script has not asked for.
    if suggest or (suggest is None and len(urls) == 1 and not as_json and sys.stderr.isatty()):
        _suggest_flags(service, [result.watch for result in results if result.watch])
    return 2 if any(result.error for result in results) else 0


def _suggest_flags(service: "Service", watches: list[Watch]) -> None:
    for watch, profile in service.pages.profiles(watches):
        if option := profile.kind.option:
            echo_note(f"Suggested: {profile.describe(profile.kind)}")
            echo_note(f"  To watch just that: sitesift edit {watch.id} --{option.replace('_', '-')}")


@click.command()
@click.argument("references", metavar="WATCH...", nargs=-1, required=True)
@click.option("--url", help="Watch this address instead.")
@watching_options
@scope_options
@delivery_options
@fetch_options
@unset_option
def edit(
    references: tuple[str, ...],
    url: str | None,
    unset: tuple[str, ...],
    fetching: dict[str, Any],
    **flags: Any,
) -> None:
    """Change a watch's options. A repeatable option replaces the whole list. An edit never alerts by itself.

    \b
    Example:
      sitesift edit 3 --every 15m --ignore .advert --unset when
    """
    changes = given_options(flags, unset) | fetching
    if not changes and not url:
        raise InputError("there is nothing to change: give an option, such as --every 15m")
    service = open_service()
    for watch in selected_watches(service, references, None):
        echo(f"Edited watch {watch.id}: {service.watches.edit(watch, url, changes, echo_note).name}")


@click.command()
@click.argument("reference", metavar="WATCH")
@click.argument("masks", metavar="[MASK]...", nargs=-1)
@click.option("--all", "every_mask", is_flag=True, help="Every mask of the watch.")
@click.option("--restore", is_flag=True, help="Ignore that noise again.")
def unmask(reference: str, masks: tuple[str, ...], every_mask: bool, restore: bool) -> None:
    """Stop ignoring noise that a watch has learned. `sitesift show` lists its masks.

    \b
    Example:
      sitesift unmask 3 a41f07
    """
    if not masks and not every_mask:
        raise InputError(f"name a mask, or give --all: 'sitesift show {reference}' lists them")
    service = open_service()
    watch = service.watches.get(reference)
    for mask_id in masks or [mask.id for mask in service.watches.masks(watch)]:
        service.watches.undo_mask(watch, mask_id, not restore)
        echo(f"Mask {mask_id} is {'in use again' if restore else 'undone: changes there will be reported'}")


@click.command()
@watches_argument
@tag_option
def pause(references: tuple[str, ...], tag: str | None) -> None:
    """Stop checking watches for now.

    \b
    Example:
      sitesift pause 3 'Steel kettle'
    """
    _set_paused(references, tag, True)


@click.command()
@watches_argument
@tag_option
def resume(references: tuple[str, ...], tag: str | None) -> None:
    """Check paused watches again.

    \b
    Example:
      sitesift resume --tag shops
    """
    _set_paused(references, tag, False)


@click.command()
@watches_argument
@tag_option
def remove(references: tuple[str, ...], tag: str | None) -> None:
    """Delete watches and their history. `sitesift pause` keeps both.

    \b
    Example:
      sitesift remove https://example.com/kettle
    """
    service = open_service()
    service.watches.remove(watches := selected_watches(service, references, tag))
    for watch in watches:
        echo(f"Removed watch {watch.id}: {watch.name}")


def _set_paused(references: tuple[str, ...], tag: str | None, paused: bool) -> None:
    service = open_service()
    for watch in selected_watches(service, references, tag):
        service.watches.pause(watch, paused)
        echo(f"{'Paused' if paused else 'Resumed'} watch {watch.id}: {watch.name}")


@click.command("list")
@click.argument("text", required=False, default="")
@click.option("--tag", help="Only watches with this tag.")
@click.option(
    "--state",
    type=click.Choice(["active", "failing", "paused", "broken"]),
    help="Only watches in this state.",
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
            | {
                "latest": watch.error
                or watch.warning
                or (latest[watch.id].summary if watch.id in latest else "")
            }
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
    from sitesift.service import describe_options, describe_watch

    service = open_service()
    watch = service.watches.get(reference)
    masks = service.watches.masks(watch)
    described = describe_watch(watch, masks)
    defaults = service.defaults.all()
    inherited = {tag: describe_options(defaults[tag]) for tag in (*watch.options.tags, "") if tag in defaults}
    if as_json:
        echo_json(described | {"inherited": inherited})
        return

    own = described["options"] | _regions_as_text(watch.options)
    apart = ("fields", "ignore_regions")
    _echo_settings(_overview(watch, described) | {name: own[name] for name in own if name not in apart})
    sources = {f"the tag {tag}" if tag else "all watches": options for tag, options in inherited.items()}
    for source, options in sources.items():
        if options.keys() - _IGNORES:
            echo(f"\nSet for {source}:")
            _echo_settings(options)
    _echo_ignored(watch, masks, {"this watch": own} | sources)


def _regions_as_text(options: WatchOptions) -> dict[str, list[str]]:
    from sitesift.document.anchors import label_of

    anchors = {"regions": options.regions, "ignore_regions": options.ignore_regions}
    return {name: [f"“{label_of(each)}”" for each in values] for name, values in anchors.items() if values}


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
        for text in options.get("ignore_regions", ()):
            echo(f"  the region {text}  (set for {source})")
    for clock in watch.page.clocks:
        if clock.is_quiet:
            echo(f"  {clock.place}\n    because it {clock.reason}")
    for mask in masks:
        echo(f"  mask {mask.id}{' (undone)' if mask.disabled else ''}, {mask.kind}: {mask.place}")
        echo(f"    because it {mask.reason}")
    if any(not mask.disabled for mask in masks):
        echo(f"To have one reported again: sitesift unmask {watch.id} MASK")


def _overview(watch: Watch, described: dict[str, Any]) -> dict[str, Any]:
    from sitesift.render.items import describe_list

    return {
        name: described[name]
        for name in ("id", "name", "url", "state", "error", "warning", "moved_to", "fields", "every")
    } | {
        "following": describe_list(**described["following"]) if described["following"] else None,
        "last check": local_time(watch.checked_at),
        "last change": local_time(watch.changed_at),
        "next check": watch.due_at and local_time(watch.due_at),
    }
