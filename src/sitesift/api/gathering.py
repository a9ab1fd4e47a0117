"""Gather a catalogue into rows, from Python."""

from typing import Any

from sitesift.api.warning import warn_caller
from sitesift.api.wrappers import Fields, Wrapper, extractor_of
from sitesift.blocking import iterate
from sitesift.extract.examples import tidy_examples
from sitesift.extract.rows import ExtractedRow, flatten
from sitesift.gather import as_owner
from sitesift.gather.failures import PageFailure, describe_loss
from sitesift.gather.journal import journal_path
from sitesift.gather.plans import MAX_ITEMS, MAX_PAGES, GatherPlan
from sitesift.gather.runs import Gathering
from sitesift.model.options import FetchOptions


def gather_rows(
    index: str,
    wrapper: Wrapper | None = None,
    *,
    fields: Fields | None = None,
    like: str | None = None,
    records: bool = False,
    text: bool = False,
    max_pages: int = MAX_PAGES,
    max_items: int = MAX_ITEMS,
    parsed: bool = False,
    confidence: bool = False,
    **fetching: Any,
) -> list[dict[str, Any]]:
    """A row for each item that the page at `index` and its "next" pages link to, with its `source`.

    With a wrapper of records, or with `records`, the rows are those of the index pages themselves. With no
    wrapper, one is learned: from `fields`, the values of one of the first items, or else from what differs.
    With `text`, a row is an item's title and main content instead.

    `like` is an example of an item's link. A page that fails gives a warning and no row. If the call is
    interrupted, the same call carries on where it stopped. Further options are those of fetching.
    """
    plan = GatherPlan(
        index,
        options=FetchOptions.from_json(fetching),
        extractor=extractor_of(wrapper) if wrapper else None,
        example=tidy_examples([fields])[0],
        like=like,
        records=records,
        text=text,
        max_pages=max_pages,
        max_items=max_items,
    )
    gathering = Gathering(plan, journal=journal_path(plan))
    rows: list[ExtractedRow] = []
    for result in iterate(as_owner(gathering)):
        if isinstance(result, PageFailure):
            warn_caller(f"{result.url}: {result.error}")
        else:
            rows.append(result)
    if gathering.walk.lost_pages:
        warn_caller(describe_loss(gathering.walk.lost_pages))
    if gathering.walk.cut_short:
        warn_caller(f"stopped at {gathering.walk.cut_short}: raise it to gather more")
    if gathering.walk.batches.warning:
        warn_caller(gathering.walk.batches.warning)
    gathering.finish()
    names = gathering.extractor.fields if gathering.extractor else list(rows[0].data) if rows else []
    return list(flatten(names, rows, parsed=parsed, confidence=confidence, source=True)[1])
