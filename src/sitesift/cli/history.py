"""Commands on a watch's stored versions."""

from pathlib import Path

import click

from sitesift.cli.database import open_service
from sitesift.cli.diff import DiffOutput, diff_options
from sitesift.cli.output import echo, echo_json, echo_note, echo_table, local_time
from sitesift.errors import InputError
from sitesift.model.changes import Kind
from sitesift.model.times import timestamp

_SHORT_HASH_LENGTH = 8

watch_argument = click.argument("reference", metavar="WATCH")


@click.command()
@watch_argument
@click.option(
    "--versions", "only_versions", is_flag=True, help="List the stored versions, with their hashes."
)
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each entry.")
def history(reference: str, only_versions: bool, limit: int | None, as_json: bool) -> None:
    """List what has happened to a watch, oldest first: its versions, its changes and its failures.

    \b
    Example:
      sitesift history 3 --limit 10
    """
    from sitesift.service import describe_event, describe_version

    service = open_service()
    watch = service.watches.get(reference)
    versions = {version.id: version for version in service.history.versions(watch)}
    hashed = service.history.hashed
    if only_versions:
        entries = [describe_version(hashed(version)) for version in list(versions.values())[:limit]]
        columns = ["version", "time", "size", *Kind, "bytes", "pinned", *["page_url"] * watch.options.site]
        times = [version.fetched_at for version in versions.values()]
    else:
        events = list(map(service.events.completed, service.events.search(watch_id=watch.id, limit=limit)))
        stored = (versions.get(event.new_version_id or 0) for event in events)
        entries = [
            describe_event(event) | {"hashes": dict(hashed(version).hashes) if version else {}}
            for event, version in zip(events, stored, strict=True)
        ]
        columns = ["version", "time", "type", "alert", "kinds", "content", "summary"]
        times = [event.at for event in events]

    if as_json:
        for entry in reversed(entries):
            echo_json(entry)
    elif entries:
        rows = [
            {name: "yes" if value is True else value or "" for name, value in entry.items()}
            | {name: digest[:_SHORT_HASH_LENGTH] for name, digest in entry["hashes"].items()}
            | {"version": entry.get("new_version_id", entry["id"]), "time": local_time(time)}
            for entry, time in zip(entries, times, strict=False)
        ]
        echo_table(columns, reversed(rows))
    else:
        echo_note(f"Watch {watch.id} has no history yet: try 'sitesift check {watch.id}'.")


@click.command()
@watch_argument
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@diff_options
def compare(reference: str, old: int | None, new: int | None, diff_output: DiffOutput) -> int:
    """Show what differs between two stored versions, less what the watch ignores.

    OLD and NEW are version numbers from `sitesift history`: by default, the last two.
    The exit status is as for `sitesift diff`.

    \b
    Example:
      sitesift compare 3 12 15 --redline terms.html
    """
    service = open_service()
    watch = service.watches.get(reference)
    versions = service.history.pair(watch, old, new)
    was, now = (
        f"{watch.name}, version {version.id} of {timestamp(version.fetched_at)}" for version in versions
    )
    return diff_output.show(*service.history.compare(watch, *versions), labels=(was, now))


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
