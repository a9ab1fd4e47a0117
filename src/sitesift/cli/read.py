"""`sitesift read`: tell what each page holds, with no examples."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from sitesift.cli.format_choice import FormatChoice
from sitesift.cli.options import fetch_options
from sitesift.cli.output import progress_bar
from sitesift.cli.readings import TEXT_FORMATS, ReadOptions, ReadPage, read_page, write_readings
from sitesift.cli.sources import addresses_of, pages_at, refuse_to_overwrite, report, warn_of_partial_list
from sitesift.cli.table_options import TableOutput, output_option
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, SitesiftError
from sitesift.extract.readings import Reading, shared_texts
from sitesift.tables import TABLE_FORMATS, format_of

_SUFFIXES = {".md": "markdown", ".markdown": "markdown", ".txt": "text"}
_PAGES_COMPARED = 10


@click.command()
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "--format",
    "format_name",
    type=FormatChoice(*TEXT_FORMATS),
    help="By default, what the ending of -o says; else overview.",
)
@output_option
@click.option("--lists", "all_lists", is_flag=True, help="Show all of a page's lists, each with its number.")
@click.option("--list", "number", type=click.IntRange(1), metavar="N", help="Take the items from that list.")
@click.option(
    "--rows",
    type=click.Choice(["pages", "items"]),
    help="What a table has a row for. By default items, if every page is a list.",
)
@click.option(
    "--site", is_flag=True, help="The pages are of one site, and what most of them share is its frame."
)
@fetch_options
def read(
    pages: tuple[str, ...],
    format_name: str | None,
    output: Path | None,
    all_lists: bool,
    number: int | None,
    rows: str | None,
    site: bool,
    fetching: dict[str, Any],
) -> int:
    """Tell what files, folders or URLs hold: the main content, the product, the list.

    A page that fails is reported, the others still come out, and the exit status is 1.

    \b
    Examples:
      sitesift read https://example.com/terms -o terms.md
      sitesift read shop-a.html shop-b.html -o prices.xlsx
      sitesift read https://example.com/news --lists
    """
    path = None if output == Path("-") else output
    options = ReadOptions(format_name or _format_of(path), all_lists, number, rows)
    addresses = addresses_of(pages)
    refuse_to_overwrite(path, addresses)
    failed: list[str] = []

    def fail(address: str, error: SitesiftError) -> None:
        failed.append(address)
        report(address, error)

    found = _read_all(_parsed(addresses, fetching, fail), options, site, fail)
    destination = TableOutput(options.format, path)
    if first := destination.first_of(found):
        with destination.opened() as stream:
            write_readings(stream, chain(first, found), options, several=len(addresses) > 1)
    return 1 if failed else 0


def _format_of(path: Path | None) -> str:
    if path is None:
        return "overview"
    try:
        return _SUFFIXES.get(path.suffix.lower()) or format_of(path)
    except InputError:
        if TABLE_FORMATS.has_plugin(path.suffix.lower()[1:]):
            raise
        raise InputError(
            f"the name {path.name!r} does not tell a format: "
            "end it in .md, .txt, .jsonl, .csv or .xlsx, or give --format"
        ) from None


def _parsed(
    addresses: list[str], fetching: dict[str, Any], fail: Callable[[str, SitesiftError], None]
) -> Iterator[tuple[str, ParsedPage]]:
    with progress_bar("Reading") as advance:
        for done, (address, page) in enumerate(pages_at(addresses, fetching, for_lists=True), 1):
            if isinstance(page, SitesiftError):
                fail(address, page)
            else:
                yield address, ParsedPage(page)
            advance(done, len(addresses))


def _read_all(
    pages: Iterator[tuple[str, ParsedPage]],
    options: ReadOptions,
    site: bool,
    fail: Callable[[str, SitesiftError], None],
) -> Iterator[ReadPage]:
    first = list(islice(pages, _PAGES_COMPARED * site))
    shared = shared_texts([page for _, page in first])
    for address, page in chain(first, pages):
        try:
            yield read_page(address, Reading(page, shared), options)
            warn_of_partial_list(address, page)
        except SitesiftError as error:
            fail(address, error)
