"""`sitesift diff`, and the output flags that it shares with `compare`."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sitesift.cli.changes import echo_changes
from sitesift.cli.options import fetch_options, scope_options
from sitesift.cli.output import echo, echo_json, echo_note
from sitesift.cli.sources import pages_at, refuse_to_overwrite, screenshots_at
from sitesift.errors import SitesiftError
from sitesift.model.changes import Diff
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.model.urls import without_credentials
from sitesift.model.visual import VisualDiff
from sitesift.render.summary import counted, summarize_visual
from sitesift.tables.files import replacing

if TYPE_CHECKING:
    from sitesift.document import Document

_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class DiffOutput:
    as_json: bool
    html: Path | None
    redline: Path | None
    screenshots: Path | None
    remote: bool
    unfolded: bool

    def show(
        self,
        found: Diff,
        old: "Document",
        new: "Document",
        labels: tuple[str, str] | None = None,
        *,
        visual: VisualDiff | None = None,
    ) -> int:
        """Print or write the diff, and return the exit status of diff(1)."""
        if self.html or self.redline:
            from sitesift.render.report import redline_of, report_of

            if self.html:
                _write(self.html, report_of(old, new, found.changes, labels=labels, remote=self.remote))
            if self.redline:
                _write(self.redline, redline_of(old, new, found.changes, labels=labels))
        if self.as_json:
            echo_json(found.to_json() | ({} if visual is None else {"visual": visual.to_json()}))
        elif found:
            echo_changes(found.changes, folds=not self.unfolded)
        elif not visual:
            echo_note("No changes.")
        if visual is not None and not self.as_json:
            areas = f", in {counted(len(visual.areas), 'area')}" if visual else ""
            echo(f"{summarize_visual(visual.share)}{areas}: see {self.screenshots}")
        return int(bool(found or visual))

    def draw(self, visual: VisualDiff, old: bytes, new: bytes) -> None:
        """Write the file of `--screenshots`."""
        from sitesift.render.screenshots import side_by_side

        assert self.screenshots
        with replacing(self.screenshots) as stream:
            stream.write(side_by_side(visual, old, new))


def diff_options(command: Callable[..., int]) -> Callable[..., int]:
    """Add the flags, and pass their values to the command as `diff_output`."""

    @click.option("--json", "as_json", is_flag=True, help="Print the changes and hashes as one JSON object.")
    @click.option("--html", type=_OUTPUT, help="Write both pages side by side, with the changes highlighted.")
    @click.option(
        "--redline", type=_OUTPUT, help="Write the whole text with its changes marked, for printing."
    )
    @click.option(
        "--screenshots",
        type=_OUTPUT,
        help="Write both screenshots as a PNG, with the changed areas outlined.",
    )
    @click.option(
        "--remote", is_flag=True, help="Let the --html file load the pages' images and style sheets."
    )
    @click.option("--all", "unfolded", is_flag=True, help="List the changes outside the main content too.")
    @wraps(command)
    def with_output(**given: Any) -> int:
        output = DiffOutput(**{each.name: given.pop(each.name) for each in fields(DiffOutput)})
        return command(diff_output=output, **given)

    return with_output


def _write(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="replace"))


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
    if diff_output.screenshots:
        return _diff_with_screenshots(screenshots_at([old, new], fetching), scope, diff_output)
    old_page, new_page = (_loaded(*result) for result in pages_at([old, new], fetching, scope))
    documents = read_both(old_page, new_page, scope)
    return diff_output.show(compare(*documents), *documents)


def _diff_with_screenshots(loaded: list[tuple[Page, bytes]], scope: Scope, output: DiffOutput) -> int:
    from sitesift.api.diffs import read_both
    from sitesift.diffing import compare
    from sitesift.diffing.visual import compare_screenshots, scoped_screenshots

    (old_page, old_image), (new_page, new_image) = loaded
    old, new = read_both(old_page, new_page, scope)
    visual = compare_screenshots(
        *scoped_screenshots([(old.source, old_image), (new.source, new_image)], scope)
    )
    output.draw(visual, old_image, new_image)
    return output.show(compare(old, new), old, new, visual=visual)


def _loaded(address: str, page: Page | SitesiftError) -> Page:
    if isinstance(page, SitesiftError):
        raise SitesiftError(f"{without_credentials(address)}: {page}")
    return page
