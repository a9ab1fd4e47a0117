"""The pages that a command is given: files, folders and URLs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from sitesift.cli.output import echo_error
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, SitesiftError
from sitesift.fetch.sources import is_url, load_pages, load_screenshots
from sitesift.model.options import FetchOptions, Scope
from sitesift.model.pages import Page
from sitesift.model.urls import without_credentials
from sitesift.settings import Settings

_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")


def addresses_of(arguments: Iterable[str]) -> list[str]:
    """The arguments, with each folder replaced by the pages in it."""
    addresses = []
    for argument in arguments:
        if not os.path.isdir(argument):  # noqa: PTH112 - Path.is_dir raises on a long URL.
            addresses.append(argument)
        elif found := list(_files(argument, _PAGE_ENDINGS)) or list(_files(argument, (".json",))):
            addresses += found
        else:
            raise InputError(f"the folder {argument} holds no .html files: name the pages themselves")
    return addresses


def pages_at(
    addresses: Iterable[str], fetching: dict[str, Any], scope: Scope | None = None, *, for_lists: bool = False
) -> Iterator[tuple[str, Page | SitesiftError]]:
    options = FetchOptions.from_json(fetching)
    return load_pages(addresses, options, Settings.from_environment(), scope, for_lists=for_lists)


def screenshots_at(urls: Sequence[str], fetching: dict[str, Any]) -> list[tuple[Page, bytes]]:
    return load_screenshots(urls, FetchOptions.from_json(fetching), Settings.from_environment())


def report(address: str, error: SitesiftError | str) -> None:
    """One line about a page that failed, which names it once."""
    address = without_credentials(address)
    echo_error(str(error) if address in str(error) else f"{address}: {error}")


def warn_of_partial_list(address: str, page: ParsedPage) -> None:
    """No browser can load the rest of a file's list, so only a URL gets the warning."""
    from sitesift.extract.lists.warnings import list_warning  # Slow to import, and `diff` needs none of it.

    if is_url(address) and (warning := list_warning(page)):
        report(address, warning)


def refuse_to_overwrite(output: Path | None, inputs: Iterable[str | Path | None]) -> None:
    if output and output.is_file():
        target = os.path.realpath(output)
        if any(each and os.path.realpath(each) == target for each in inputs):
            raise InputError(f"{output} is also an input: write to another file")


def _files(folder: str, endings: tuple[str, ...]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        # A browser saves a page's frames and adverts in NAME_files, beside NAME.html.
        folders[:] = sorted(name for name in folders if name[0] != "." and not name.endswith("_files"))
        for name in sorted(names):
            if name[0] != "." and name.lower().endswith(endings):
                yield str(Path(parent, name))
