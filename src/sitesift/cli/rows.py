"""`sitesift rows`: the data that watches have found."""

import shutil
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sitesift.cli.database import open_service
from sitesift.cli.output import echo_note, local_time
from sitesift.cli.table_options import TableOutput, format_option, note_folded, output_option
from sitesift.extract.extractor import FIRST_FIELDS
from sitesift.extract.rows import unused_column
from sitesift.model.urls import host_of
from sitesift.render.fields import displayed_fields
from sitesift.tables import write_table

if TYPE_CHECKING:
    from sitesift.service import RowTable


@click.command()
@click.argument("references", metavar="WATCH...", nargs=-1)
@click.option("--tag", help="Also the watches with this tag.")
@click.option("--history", is_flag=True, help="A line for each row's first values and for each change.")
@click.option("--key", "keys", multiple=True, metavar="KEY", help="Only the row with this key. Repeatable.")
@click.option("--sort", metavar="COLUMN", help="Sort by this field, numbers and dates by their value.")
@click.option("--descending", is_flag=True, help="With --sort, put the greatest first.")
@format_option
@output_option
@click.option("--all-columns", is_flag=True, help="In a terminal, show every column, as a file has them.")
def rows(
    references: tuple[str, ...],
    tag: str | None,
    history: bool,
    keys: tuple[str, ...],
    sort: str | None,
    descending: bool,
    format_name: str | None,
    output: Path | None,
    all_columns: bool,
) -> None:
    """Print the data that watches of fields, records or items have found: as it is now, or over time.

    \b
    Example:
      sitesift rows --tag kettle --sort price
      sitesift rows catalogue --history -o prices.csv
    """
    if descending and not sort:
        raise click.UsageError("--descending needs --sort COLUMN.")
    target = TableOutput.of(format_name, output, all_columns=all_columns)
    target.check()
    service = open_service()
    watches = service.rows.chosen(map(service.watches.get, references), tag)
    table = service.rows.table(watches, history=history, keys=keys or None)
    if sort:
        table = table.sorted_by(sort, descending)
    with target.opened() as stream:
        cells = _for_reading(table, len(watches) > 1) if target.is_folded else table.for_format(target.format)
        if stream.isatty():
            write_table(stream, target.format, *cells)
        else:  # In large pieces: with PYTHONUNBUFFERED, as in containers, each line would be a system call.
            write_table(buffer := BytesIO(), target.format, *cells)
            buffer.seek(0)
            shutil.copyfileobj(buffer, stream)
    if target.is_folded:
        note_folded(table.fields[:FIRST_FIELDS], table.fields)
    if sort and len(currencies := table.currencies(sort)) > 1:
        echo_note(f"The prices are in {', '.join(currencies)}. They are sorted by number, and not converted.")
    for watch in watches:
        if problem := watch.error or watch.warning:
            echo_note(f"The rows of watch {watch.id} may be out of date: {problem}")
        elif not (watch.checked_at or watch.fields):
            echo_note(f"Watch {watch.id} has not been checked yet: run 'sitesift check {watch.id}'.")


def _for_reading(table: "RowTable", of_several: bool) -> tuple[list[str], Iterator[dict[str, object]]]:
    """The values as the pages spell them, with the local time, and with whose they are if that varies."""
    fields = list(displayed_fields(dict.fromkeys(table.fields)))[:FIRST_FIELDS]
    name, site, at = (unused_column(column, fields) for column in ("watch", "site", "at"))
    return [*([name, site] if of_several else []), *fields, at], (
        {name: watch.name, site: host_of(watch.url), at: local_time(row.at)} | displayed_fields(row.data)
        for watch, row in table.rows
    )
