"""Commands on a watch's stored versions."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from sitesift.cli.changes import SIGNS
from sitesift.cli.database import open_service
from sitesift.cli.diff import DiffOutput, diff_options
from sitesift.cli.output import echo, echo_json, echo_note, echo_table, local_time
from sitesift.errors import InputError
from sitesift.model.changes import Kind
from sitesift.model.items import ItemChanges
from sitesift.model.reviews import Review
from sitesift.model.watches import Watch
from sitesift.render.items import first_item_lines
from sitesift.render.names import name_with_site
from sitesift.render.reviews import review_lines
from sitesift.render.summary import counted, summarize_visual

if TYPE_CHECKING:
    from sitesift.service import Service

_SHORT_HASH_LENGTH = 8
_MAX_ITEMS_SHOWN = 10  # Of one event.

watch_argument = click.argument("reference", metavar="WATCH")


@click.command()
@watch_argument
@click.option(
    "--versions", "only_versions", is_flag=True, help="List the stored versions, with their hashes."
)
@click.option("--all", "unfolded", is_flag=True, help="List each version that changed only markup, too.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print a line of JSON for each entry, with none folded."
)
def history(reference: str, only_versions: bool, unfolded: bool, limit: int | None, as_json: bool) -> None:
    """List what has happened to a watch, oldest first: its versions, its changes and its failures.

    \b
    Example:
      sitesift history 3 --limit 10
    """
    service = open_service()
    watch = service.watches.get(reference)
    if only_versions:
        columns = ["version", "time", "size", *Kind, "bytes", "pinned", *["page_url"] * watch.options.site]
        entries = list(_version_entries(service, watch, limit))
    else:
        columns = ["version", "time", "type", "alert", "kinds", "content", "summary"]
        entries = list(_event_entries(service, watch, limit, unfolded=unfolded or as_json))

    if as_json:
        for entry in reversed(entries):
            echo_json(entry.described)
    elif entries:
        echo_table(columns, (row for entry in reversed(entries) for row in entry.rows()))
    else:
        echo_note(f"Watch {watch.id} has no history yet: try 'sitesift check {watch.id}'.")


class HistoryEntry(NamedTuple):
    described: dict[str, Any]  # As JSON has it.
    version: int | None
    time: datetime
    items: ItemChanges | None = None
    review: Review | None = None

    def rows(self) -> Iterator[dict[str, object]]:
        """Its own, then a language model's lines, and one for each of its first items."""
        yield (
            {name: "yes" if value is True else value or "" for name, value in self.described.items()}
            | {name: digest[:_SHORT_HASH_LENGTH] for name, digest in self.described["hashes"].items()}
            | {"version": self.version, "time": local_time(self.time)}
        )
        for line in review_lines(self.review):
            yield {"summary": line}
        lines, more = first_item_lines(self.items, _MAX_ITEMS_SHOWN) if self.items else ([], 0)
        for op, text, link in lines:
            yield {"summary": f"{SIGNS[op][0]} {text} {link}"}
        if more:
            yield {"summary": f"… and {more:,} more: see 'sitesift rows --history'"}


def _version_entries(service: "Service", watch: Watch, limit: int | None) -> Iterator[HistoryEntry]:
    from sitesift.service import describe_version

    for version in service.history.versions(watch, limit=limit):
        yield HistoryEntry(describe_version(service.history.hashed(version)), version.id, version.fetched_at)


def _event_entries(
    service: "Service", watch: Watch, limit: int | None, *, unfolded: bool
) -> Iterator[HistoryEntry]:
    from sitesift.service import Fold, describe_event

    versions = {version.id: version for version in service.history.versions(watch)}
    for entry in service.events.timeline(watch, limit=limit, unfolded=unfolded):
        if isinstance(entry, Fold):
            summary = f"({counted(entry.length, 'version')} changed only markup: --all lists them)"
            yield HistoryEntry(
                {"summary": summary, "hashes": {}}, entry.newest.new_version_id, entry.newest.at
            )
        else:
            event, version = service.events.completed(entry), versions.get(entry.new_version_id or 0)
            hashes = dict(service.history.hashed(version).hashes) if version else {}
            described = describe_event(event) | {"hashes": hashes}
            yield HistoryEntry(described, event.new_version_id, event.at, event.items, event.llm)


@click.command()
@watch_argument
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@diff_options
def compare(reference: str, old: int | None, new: int | None, diff_output: DiffOutput) -> int:
    """Show what differs between two stored versions, less what the watch ignores.

    OLD and NEW are version numbers from `sitesift history`: by default, those of the last change of
    text, and with --json the last two. The exit status is as for `sitesift diff`.

    \b
    Example:
      sitesift compare 3 12 15 --redline terms.html
    """
    service = open_service()
    watch = service.watches.get(reference)
    if diff_output.as_json:
        versions = service.history.pair(watch, old, new)
    else:
        versions = service.events.versions_to_show(watch, old, new, of_text=diff_output.redline is not None)
        echo_note(
            f"Versions {versions[0].id} and {versions[1].id} of {name_with_site(watch.name, watch.url)}"
        )
    labels = service.history.labels(watch, *versions)
    visual = None
    if diff_output.screenshots:
        visual = service.history.compare_screenshots(watch, *versions)
        diff_output.draw(visual, *map(service.history.screenshot, versions))
    status = diff_output.show(*service.history.compare(watch, *versions), labels=labels, visual=visual)
    is_plain = visual is None and not diff_output.as_json
    if is_plain and (event := service.events.between(watch, *versions)) and event.visual:
        share = summarize_visual(event.visual.share)
        echo_note(f"That is the markup. {share}: to see it, add --screenshots FILE.png")
    return status


@click.command()
@watch_argument
@click.argument("version_id", metavar="[VERSION]", type=int, required=False)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A new folder, or a .zip file.")
def evidence(reference: str, version_id: int | None, output: Path | None) -> None:
    """Write out a version's exact bytes, time, final URL, headers and SHA-256: by default, the newest's.

    \b
    Example:
      sitesift evidence 3 12 -o terms-in-march
    """

    service = open_service()
    watch = service.watches.get(reference)
    version = service.history.version(watch, version_id)
    output = output or Path(f"watch-{watch.id}-version-{version.id}")
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise InputError(f"{output} exists already: name a new folder or .zip file with -o")
    if output.suffix.lower() == ".zip":
        output.write_bytes(service.history.evidence_zip(watch, version))
    else:
        files = service.history.evidence_files(watch, version)
        output.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (output / name).write_bytes(data)
    echo(f"Wrote version {version.id} to {output}. Its SHA-256 is {version.hashes['bytes']}")


@click.command()
@watch_argument
@click.argument("version_id", metavar="[VERSION]", type=int, required=False)
@click.option("--remove", is_flag=True, help="Take the pin off.")
def pin(reference: str, version_id: int | None, remove: bool) -> None:
    """Keep a version for good: by default, the newest. A watch with --against-pinned compares with it.

    \b
    Example:
      sitesift pin 3 12
    """
    service = open_service()
    watch = service.watches.get(reference)
    if remove and version_id is None:
        version_id = next((version.id for version in service.history.versions(watch) if version.pinned), None)
        if version_id is None:
            raise InputError(f"watch {watch.id} has no pinned version")
    version = service.history.version(watch, version_id)
    service.history.pin(version, not remove)
    echo(f"{'Unpinned' if remove else 'Pinned'} version {version.id} of {watch.name}")
