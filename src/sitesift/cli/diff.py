"""`sitesift diff`."""

from typing import Any

import click

from sitesift.cli.diff_options import DiffOutput, diff_options
from sitesift.cli.fetch_options import fetch_options
from sitesift.cli.scope_options import scope_options
from sitesift.cli.sources import pages_at, refuse_to_overwrite
from sitesift.errors import SitesiftError
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.model.urls import without_credentials


@click.command()
@click.argument("old")
@click.argument("new")
@diff_options
@scope_options
@fetch_options
def diff(old: str, new: str, *, diff_output: DiffOutput, fetching: dict[str, Any], **parts: Any) -> int:
    """Show what differs between two pages, each a file or a URL.

    The exit status is 0 if they are the same, 1 if they differ, and 2 on trouble.

    \b
    Example:
      sitesift diff saved.html https://example.com/terms --html changes.html
    """
    from sitesift.api.diffs import read_both
    from sitesift.diffing import compare
    from sitesift.document import check_scope

    check_scope(scope := Scope.from_json(parts))
    for output in (diff_output.html, diff_output.redline):
        refuse_to_overwrite(output, [old, new])
    old_page, new_page = (_loaded(*result) for result in pages_at([old, new], fetching))
    documents = read_both(old_page, new_page, scope)
    return diff_output.show(compare(*documents), *documents)


def _loaded(address: str, page: Page | SitesiftError) -> Page:
    if isinstance(page, SitesiftError):
        raise SitesiftError(f"{without_credentials(address)}: {page}")
    return page
