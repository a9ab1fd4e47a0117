"""`sitesift extract`: run a wrapper on pages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from sitesift.api.wrappers import load_extractor
from sitesift.cli.options import fetch_options
from sitesift.cli.output import progress_bar
from sitesift.cli.sources import addresses_of, pages_at, refuse_to_overwrite, report, warn_of_partial_list
from sitesift.cli.table_options import TableOutput, table_options
from sitesift.document.parsed import ParsedPage
from sitesift.errors import SitesiftError
from sitesift.extract.rows import ExtractedRow, read_rows


@click.command()
@click.argument("wrapper", type=click.Path(path_type=Path))
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, type=click.Path(readable=False))
@table_options
@fetch_options
def extract(wrapper: Path, pages: tuple[str, ...], table: TableOutput, fetching: dict[str, Any]) -> int:
    """Run a wrapper on files, folders or URLs, and print a row for each page or record.

    A page that fails is reported, the others still come out, and the exit status is 1.

    \b
    Example:
      sitesift extract shop.json saved-pages/ -o products.xlsx --parsed
    """
    extractor = load_extractor(wrapper)
    addresses = addresses_of(pages)
    refuse_to_overwrite(table.path, [wrapper, *addresses])
    failures = 0

    def rows() -> Iterator[ExtractedRow]:
        nonlocal failures
        with progress_bar("Extracting") as advance:
            loaded = pages_at(addresses, fetching, for_lists=extractor.of_records)
            for done, (address, page) in enumerate(loaded, 1):
                try:
                    if isinstance(page, SitesiftError):
                        raise page
                    parsed = ParsedPage(page)
                    yield from read_rows(extractor, parsed, address, parse=table.nested or table.parsed)
                    if extractor.of_records:
                        warn_of_partial_list(address, parsed)
                except SitesiftError as error:
                    failures += 1
                    report(address, error)
                advance(done, len(addresses))

    table.write(rows(), lambda: None if failures else extractor.fields)
    return 1 if failures else 0
