"""Move watches in from files, and out again."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from sitesift.cli.database import open_service, selected_watches
from sitesift.cli.format_choice import FormatChoice
from sitesift.cli.output import echo, echo_json, echo_note, progress_bar
from sitesift.errors import InputError
from sitesift.tables import format_of, write_table
from sitesift.tables.files import replacing

if TYPE_CHECKING:
    from sitesift.importers import Report

_STANDARD_STREAM = Path("-")


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Show the report, and change nothing.")
@click.option("--add-duplicates", is_flag=True, help="Also add the pages that are watched already.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
def import_file(paths: tuple[Path, ...], dry_run: bool, add_duplicates: bool, as_json: bool) -> None:
    """Bring in watches and their history, and report whatever could not be carried over.

    A FILE is a backup of changedetection.io, jobs of urlwatch or webchanges, urlwatch's cache, an export of
    Distill, bookmarks, OPML, URLs as text, CSV or xlsx, or what `sitesift export` wrote. - is standard input.

    \b
    Example:
      sitesift import changedetection-backup.zip --dry-run
      sitesift import urls.yaml cache.db
    """
    from sitesift.importers import import_files
    from sitesift.importers.formats.urlwatch.cache import cache_beside
    from sitesift.importers.limits import MAX_FILE_BYTES

    caches = [] if any(path.suffix == ".db" for path in paths) else filter(None, map(cache_beside, paths))
    files = {}
    for path in (*paths, *caches):
        with nullcontext(sys.stdin.buffer) if path == _STANDARD_STREAM else path.open("rb") as stream:
            files[str(path)] = b"".join(_chunks(stream, MAX_FILE_BYTES))
    with progress_bar("Importing") as advance:
        report = import_files(
            open_service(), files, dry_run=dry_run, add_duplicates=add_duplicates, progress=advance
        )
    if as_json:
        echo_json(report.to_json())
    else:
        for line in _lines(report):
            echo(line)


def _chunks(stream: BinaryIO, max_bytes: int) -> Iterator[bytes]:
    """Read to just past `max_bytes`, which is enough to refuse the file."""
    while max_bytes >= 0 and (chunk := stream.read(1 << 20)):
        max_bytes -= len(chunk)
        yield chunk


def _lines(report: "Report") -> Iterator[str]:
    yield from (f"Read {file.name} as {file.format}." for file in report.files)
    for name, item in report.items:
        if item.status != "unchanged" or item.duplicate:
            details = item.reason or ", ".join(item.changed)
            yield f"  {'there' if item.duplicate else item.status:8} {name}" + (
                f": {details}" if details else ""
            )
    if places := report.places_by_note():
        yield "\nNot carried over as it was:"
    for note, names in places.items():
        yield f"  {note.setting}: {note.reason}\n    in {'; '.join(names)}"
    yield (
        f"\nA dry run, so nothing changed. Else: {report.summary}."
        if report.dry_run
        else f"\n{report.summary}."
    )
    if report.duplicates:
        yield "To add what is already there as further watches, import again with --add-duplicates."


@click.command()
@click.argument("references", metavar="[WATCH]...", nargs=-1)
@click.option("--tag", help="Only the watches with this tag.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write to a file.")
@click.option("--secrets", is_flag=True, help="Write passwords and tokens, not ${NAME} placeholders.")
@click.option("--history", is_flag=True, help="Write the watches' history as a table instead.")
@click.option(
    "--format",
    "format_name",
    type=FormatChoice(),
    help="Of the history. By default, what the ending of -o says; else csv.",
)
def export(
    references: tuple[str, ...],
    tag: str | None,
    output: Path | None,
    secrets: bool,
    history: bool,
    format_name: str | None,
) -> None:
    """Write the watches as YAML to edit, keep in git and import again; or their history as a table.

    \b
    Example:
      sitesift export -o watches.yaml
      sitesift export --history --tag shopping -o prices.csv
    """
    from sitesift.importers import export_watches

    path = None if output == _STANDARD_STREAM else output
    if history:
        format_name = format_name or (format_of(path) if path else "csv")
        if format_name == "xlsx" and path is None and sys.stdout.isatty():
            raise InputError("a workbook cannot be shown in a terminal: add -o history.xlsx")
    elif format_name or (path and path.suffix.lower() in (".csv", ".jsonl", ".xlsx")):
        raise InputError("watches are written as YAML: add --history for a table")
    service = open_service()
    watches = selected_watches(service, references, tag) if references or tag else None
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as stream:
        if format_name:
            write_table(stream, format_name, *service.events.table(watches or service.watches.search()))
        else:
            if secrets and path and Path(stream.name).is_file():
                Path(stream.name).chmod(0o600)
            stream.write(export_watches(service, watches, secrets=secrets).encode())
        stream.flush()
    if path:
        echo_note(f"Wrote {path}.")
