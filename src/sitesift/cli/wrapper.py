"""`sitesift wrapper`: look into a wrapper, and change it without starting again."""

from pathlib import Path
from typing import Any

import click

from sitesift.api.wrappers import Wrapper, load_extractor
from sitesift.cli.learn import examples_option, field_option, given_examples, load, save_and_preview
from sitesift.cli.options import fetch_options
from sitesift.cli.output import echo, echo_json, echo_note, echo_table
from sitesift.errors import InputError
from sitesift.extract.learning import teach

_file = click.argument("file", metavar="WRAPPER", type=click.Path(path_type=Path))
_page = click.argument("page", type=click.Path(readable=False))


@click.group()
def wrapper() -> None:
    """Show a wrapper, or edit it in place.

    \b
    Example:
      sitesift wrapper rename shop.json field_7 colour
    """


@wrapper.command()
@_file
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def show(file: Path, as_json: bool) -> None:
    """List a wrapper's fields, each with an example of its values.

    \b
    Example:
      sitesift wrapper show shop.json
    """
    extractor = load_extractor(file)
    if as_json:
        kind = "records" if extractor.of_records else "fields"
        echo_json({"kind": kind, "fields": extractor.fields, "examples": extractor.samples})
        return
    echo(f"A row for each {'record' if extractor.of_records else 'page'}, with these fields:")
    rows = ({"field": name, "example": extractor.samples.get(name)} for name in extractor.fields)
    echo_table(["field", "example"], rows, fitted=True)


@wrapper.command()
@_file
@click.argument("old")
@click.argument("new")
def rename(file: Path, old: str, new: str) -> None:
    """Give a field another name.

    \b
    Example:
      sitesift wrapper rename shop.json field_7 colour
    """
    _save(Wrapper.load(file).rename(old.strip(), new.strip()), file)


@wrapper.command()
@_file
@click.argument("names", metavar="FIELD...", nargs=-1, required=True)
def drop(file: Path, names: tuple[str, ...]) -> None:
    """Remove fields.

    \b
    Example:
      sitesift wrapper drop shop.json field_8 field_9
    """
    edited = Wrapper.load(file)
    for name in dict.fromkeys(map(str.strip, names)):
        edited = edited.drop(name)
    _save(edited, file)


@wrapper.command()
@_file
@_page
@field_option
@examples_option
@fetch_options
def add(**arguments: Any) -> None:
    """Add fields, from their values on a page.

    \b
    Example:
      sitesift wrapper add shop.json kettle.html --field brand=Acme
    """
    _teach(**arguments, adding=True)


@wrapper.command("teach")
@_file
@_page
@field_option
@examples_option
@fetch_options
def teach_page(**arguments: Any) -> None:
    """Give the right values of a page that the wrapper got wrong. NAME= says that the page lacks a field.

    \b
    Example:
      sitesift wrapper teach shop.json sale.html --field price=14.99
    """
    _teach(**arguments, adding=False)


def _teach(
    file: Path,
    page: str,
    pairs: tuple[str, ...],
    examples_file: Path | None,
    fetching: dict[str, Any],
    *,
    adding: bool,
) -> None:
    extractor = load_extractor(file)
    example, examples = given_examples(pairs, examples_file, [page], records=extractor.of_records)
    example = examples.get(page, example)
    if not example:
        raise InputError("no value was given: add --field NAME=VALUE")
    names = [name for record in (example if isinstance(example, list) else [example]) for name in record]
    new = [name for name in names if name not in extractor.fields]
    if adding and not new:
        raise InputError(f"the wrapper has {names[0]!r} already: correct it with 'sitesift wrapper teach'")
    if new and not adding:
        known = ", ".join(extractor.fields)
        raise InputError(f"the wrapper has no field {new[0]!r}, only {known}: use 'sitesift wrapper add'")
    pages = load([page], fetching, needed=[page])
    save_and_preview(teach(extractor, pages[page], example), file, pages)


def _save(edited: Wrapper, file: Path) -> None:
    edited.save(file)
    echo_note(f"Wrote {file}, with the fields {', '.join(edited.fields)}.")
