"""`sitesift learn`: write a wrapper, and show what it finds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from sitesift import extract
from sitesift.api.example_files import page_named, read_examples
from sitesift.api.wrappers import Wrapper
from sitesift.cli.options import fetch_options
from sitesift.cli.output import echo_error, echo_note
from sitesift.cli.sources import addresses_of, pages_at, refuse_to_overwrite, report
from sitesift.cli.table_options import preview
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, PageError, SitesiftError
from sitesift.extract.examples import Example, example_of_pairs
from sitesift.extract.extractor import FIRST_FIELDS, Extractor, Row, record_of
from sitesift.model.urls import without_credentials

MAX_PAGES_LEARNED = 20  # Besides those with examples. Each is held in memory while the wrapper is learned.

field_option = click.option(
    "--field", "pairs", metavar="NAME=VALUE", multiple=True, help="A value as the page shows it. Repeatable."
)
examples_option = click.option(
    "--examples",
    "examples_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="JSON: {page: {field: value}}, or {page: [{field: value}, ...]} for records.",
)


@click.command()
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, type=click.Path(readable=False))
@field_option
@examples_option
@click.option("--records", is_flag=True, help="The pages are lists. A name given again starts a new record.")
@click.option(
    "--combine",
    type=click.Choice(["union", "intersection"], case_sensitive=False),
    default="union",
    help="With no values: keep what differs in any page (the default), or in all.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="WRAPPER",
    required=True,
    help="The file to write.",
)
@fetch_options
def learn(
    pages: tuple[str, ...],
    pairs: tuple[str, ...],
    examples_file: Path | None,
    records: bool,
    combine: str,
    output: Path,
    fetching: dict[str, Any],
) -> int:
    """Write a wrapper from files, folders or URLs of one template.

    With no values, the fields are what differs between the pages, or the columns of one page's main list.

    \b
    Examples:
      sitesift learn kettle.html --field name="Steel kettle" --field price=19.99 -o shop.json
      sitesift learn kettle.html toaster.html mixer.html -o shop.json
      sitesift learn results.html --records --field name=Kettle --field name=Toaster -o list.json
    """
    addresses = addresses_of(pages)
    refuse_to_overwrite(output, [examples_file, *addresses])
    example, examples = given_examples(pairs, examples_file, addresses, records=records)
    others = [address for address in dict.fromkeys(addresses) if address not in examples]
    if len(others) > MAX_PAGES_LEARNED:
        echo_note(f"Learning from the first {MAX_PAGES_LEARNED} of {len(others):,} pages.")
    wanted = [*examples, *others[:MAX_PAGES_LEARNED]]
    loaded = load(wanted, fetching, needed=list(examples) or wanted[: bool(example)])
    if examples:
        each = list(map(examples.get, loaded))
        extractor = extract.learn(list(loaded.values()), each, combine=combine, records=records)
    else:
        extractor = extract.learn_from(list(loaded.values()), example, combine=combine, records=records)
    save_and_preview(extractor, output, loaded, fold=not (example or examples))
    return 0 if len(loaded) == len(wanted) else 1


def given_examples(
    pairs: Sequence[str], file: Path | None, addresses: Sequence[str], *, records: bool
) -> tuple[Example | None, dict[str, Example]]:
    """The example that the flags give, and those that the file gives, by address."""
    if file is None:
        return example_of_pairs(pairs, records=records), {}
    if pairs:
        raise InputError("give --field or --examples, not both")
    given = {key: example for key, example in read_examples(file).items() if example}
    named = {key: page_named(key, addresses, file.parent) for key in given}
    examples = {address: given[key] for key, address in named.items() if address}
    unknown = without_credentials(", ".join(key for key, address in named.items() if not address)[:200])
    if not examples:
        raise InputError(f"{file} has no values for these pages: it has them for {unknown or 'none'}")
    if len(examples) < sum(map(bool, named.values())):
        raise InputError(f"{file} names one page in two ways: keep one entry for each page")
    if unknown:
        echo_error(f"{file} also names pages that were not given, which are left out: {unknown}")
    return None, examples


def load(
    addresses: Sequence[str], fetching: dict[str, Any], *, needed: Sequence[str]
) -> dict[str, ParsedPage]:
    """The pages that could be read. Others are reported, unless they are `needed` or nothing is left."""
    loaded = {}
    for done, (address, page) in enumerate(pages_at(addresses, fetching), 1):
        if not isinstance(page, SitesiftError):
            loaded[address] = ParsedPage(page)
        elif address in needed or (done == len(addresses) and not loaded):
            raise InputError(f"{without_credentials(address)}: {page}") from page
        else:
            report(address, page)
    return loaded


def save_and_preview(
    extractor: Extractor, path: Path, pages: dict[str, ParsedPage], *, fold: bool = False
) -> None:
    """With `fold`, only the first fields are shown."""
    Wrapper(extractor).save(path)
    rows: list[Row] = []
    unread = 0
    for address, page in pages.items():
        try:
            some, left = extractor.read_some(page)
        except PageError as error:
            report(address, error)
        else:
            rows, unread = rows + some, unread + left
    fields = extractor.fields[: FIRST_FIELDS if fold else None]
    preview(extractor, fields, list(map(record_of, rows)), unread)
    if len(fields) < (count := len(extractor.fields)):
        echo_note(
            f"These are the likeliest {len(fields)} of {count} fields. For all: sitesift wrapper show {path}"
        )
    echo_note(f"Wrote {path}. Run it with: sitesift extract {path} PAGE...")
