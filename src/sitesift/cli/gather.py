"""`sitesift gather`: from an index page to one table."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from sitesift.api.wrappers import Wrapper, load_extractor
from sitesift.blocking import iterate
from sitesift.cli.learn import field_option
from sitesift.cli.options import fetch_options
from sitesift.cli.output import echo_error, echo_note, progress_bar
from sitesift.cli.sources import refuse_to_overwrite, report
from sitesift.cli.table_options import TableOutput, table_options
from sitesift.errors import InputError
from sitesift.extract.examples import example_of_pairs
from sitesift.extract.rows import ExtractedRow
from sitesift.gather import as_owner
from sitesift.gather.failures import PageFailure, describe_loss
from sitesift.gather.journal import discard, journal_path
from sitesift.gather.plans import MAX_ITEMS, MAX_PAGES, GatherPlan
from sitesift.gather.runs import Gathering
from sitesift.model.options import FetchOptions
from sitesift.tables.files import check_writable

_FILE = click.Path(path_type=Path)
_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("index")
@click.option("--wrapper", type=_FILE, metavar="FILE", help="Use this wrapper. Otherwise one is learned.")
@click.option("--save-wrapper", type=_FILE, metavar="FILE", help="Keep the wrapper that is learned.")
@field_option
@click.option("--like", metavar="URL", help="Follow the links that are like this one.")
@click.option("--records", is_flag=True, help="Take the rows from the index pages themselves.")
@click.option("--text", is_flag=True, help="Take each item's title and main content, with no wrapper.")
@click.option(
    "--max-pages", type=_COUNT, default=MAX_PAGES, metavar="N", help=f"Index pages to read ({MAX_PAGES})."
)
@click.option(
    "--max-items", type=_COUNT, default=MAX_ITEMS, metavar="N", help=f"Links to follow ({MAX_ITEMS})."
)
@click.option("--restart", is_flag=True, help="Do not carry on from an interrupted run.")
@table_options
@fetch_options
def gather(
    wrapper: Path | None,
    save_wrapper: Path | None,
    pairs: tuple[str, ...],
    restart: bool,
    table: TableOutput,
    fetching: dict[str, Any],
    **plan_options: Any,
) -> int:
    """Follow the item links and "next" pages of the URL INDEX, and print one table.

    With a wrapper of records, the rows come from the index pages themselves. A page that fails is reported,
    the others still come out, and the exit status is 1. Run it again to carry on after an interruption.

    \b
    Example:
      sitesift gather https://example.com/kettles -o kettles.xlsx --save-wrapper kettles.json
    """
    if Path(plan_options["index"][:200]).is_file():
        raise InputError("gather follows links, so it needs a URL: for saved pages, use 'sitesift extract'")
    refuse_to_overwrite(table.path, [wrapper])
    if save_wrapper:
        if plan_options["text"]:
            raise InputError("--text learns no wrapper: leave out --save-wrapper")
        if table.path and table.path.resolve() == save_wrapper.resolve():
            raise InputError(f"{save_wrapper} cannot hold both the table and the wrapper: name two files")
        check_writable(save_wrapper)
    plan = GatherPlan(
        options=FetchOptions.from_json(fetching),
        extractor=load_extractor(wrapper) if wrapper else None,
        example=example_of_pairs(pairs, records=plan_options["records"]),
        **plan_options,
    )
    if restart:
        discard(journal_path(plan))
    gathering = Gathering(plan, journal=journal_path(plan))
    failures: list[PageFailure] = []
    table.write(
        _rows(gathering, failures),
        lambda: gathering.extractor.fields if gathering.extractor and not failures else None,
    )
    if save_wrapper and gathering.extractor:
        Wrapper(gathering.extractor).save(save_wrapper)
    gathering.finish()
    _echo_notes(gathering)
    return 1 if failures else 0


def _rows(gathering: Gathering, failures: list[PageFailure]) -> Iterator[ExtractedRow]:
    with progress_bar("Gathering") as advance:
        for result in iterate(as_owner(gathering, advance)):
            if isinstance(result, PageFailure):
                failures.append(result)
                report(*result)
            else:
                yield result


def _echo_notes(gathering: Gathering) -> None:
    if gathering.resumed:
        echo_note(
            f"Carried on with {gathering.resumed:,} pages of an earlier run. --restart fetches all anew."
        )
    if gathering.walk.cut_short:
        echo_note(f"Stopped at {gathering.walk.cut_short}. Raise --max-pages or --max-items for more.")
    if gathering.walk.batches.warning:
        report(gathering.plan.index, gathering.walk.batches.warning)
    if gathering.walk.lost_pages:
        echo_error(describe_loss(gathering.walk.lost_pages))
    if gathering.worth_retrying:
        echo_note("Run the same command again to fetch only the pages that failed.")
