"""`sitesift diff`."""

from pathlib import Path
from typing import Any

import click

from sitesift.cli.changes import print_changes
from sitesift.cli.fetch_options import fetch_options
from sitesift.cli.output import remark, say_json
from sitesift.cli.scope_options import scope_options
from sitesift.cli.sources import pages_at, refuse_to_overwrite
from sitesift.errors import SitesiftError
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.model.urls import without_credentials

_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--json", "as_json", is_flag=True, help="Print the changes and hashes as one JSON object.")
@click.option("--html", type=_OUTPUT, help="Write both pages side by side, with the changes highlighted.")
@click.option("--redline", type=_OUTPUT, help="Write the whole text with its changes marked, for printing.")
@click.option("--remote", is_flag=True, help="Let the --html file load the pages' images and style sheets.")
@scope_options
@fetch_options
def diff(
    old: str,
    new: str,
    *,
    as_json: bool,
    html: Path | None,
    redline: Path | None,
    remote: bool,
    fetching: dict[str, Any],
    **parts: Any,
) -> int:
    """Show what differs between two pages, each a file or a URL.

    The exit status is 0 if they are the same, 1 if they differ, and 2 on trouble.

    \b
    Example:
      sitesift diff saved.html https://example.com/terms --html changes.html
    """
    from sitesift.api.diffs import read_both
    from sitesift.compare.differences import compare
    from sitesift.document import check_scope

    check_scope(scope := Scope.from_json(parts))
    for output in (html, redline):
        refuse_to_overwrite(output, [old, new])
    old_page, new_page = (_loaded(*result) for result in pages_at([old, new], fetching))
    documents = read_both(old_page, new_page, scope)
    found = compare(*documents)
    if html or redline:
        from sitesift.compare.views.report import redline_of, report_of

        if html:
            html.write_text(report_of(*documents, found.changes, remote=remote), "utf-8", "replace")
        if redline:
            redline.write_text(redline_of(*documents, found.changes), "utf-8", "replace")
    if as_json:
        say_json(found.to_json())
    elif found:
        print_changes(found.changes)
    else:
        remark("No changes.")
    return int(bool(found))


def _loaded(address: str, page: Page | SitesiftError) -> Page:
    if isinstance(page, SitesiftError):
        raise SitesiftError(f"{without_credentials(address)}: {page}")
    return page
