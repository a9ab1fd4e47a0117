"""Gather an index's items into one table, in the background."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from sitesift.extract import load
from sitesift.extract.examples import tidy_examples
from sitesift.gather.plans import MAX_ITEMS, MAX_PAGES, GatherPlan
from sitesift.model import options
from sitesift.model.changes import Record
from sitesift.service.gatherings import (
    DEFAULT_INTERVAL,
    MAX_INDEX_PAGES,
    MAX_ITEM_PAGES,
    GatheredTable,
    JobState,
)
from sitesift.web.api.models import (
    TABLE_FILE,
    AskedFormat,
    Failure,
    FetchOptions,
    Listing,
    Pagination,
    RequestBody,
    Row,
)
from sitesift.web.api.wrappers import WrapperText
from sitesift.web.context import Gatherings, NamedGathering
from sitesift.web.downloads import table_download

router = APIRouter(prefix="/gatherings")


class NewGathering(RequestBody):
    url: str = Field(description="Of the index page.")
    wrapper: WrapperText | None = None
    example: Record | list[Record] | None = Field(default=None, description="To learn a wrapper from.")
    like: str | None = Field(default=None, description="One item's link.")
    records: bool = Field(default=False, description="The rows are on the index pages themselves.")
    max_pages: int = Field(default=MAX_PAGES, ge=1, le=MAX_INDEX_PAGES)
    max_items: int = Field(default=MAX_ITEMS, ge=1, le=MAX_ITEM_PAGES)
    options: FetchOptions = Field(default={})


class Gathering(BaseModel):
    id: str
    url: str
    state: JobState
    done: int = Field(description="Index pages while `total` is null, and then items.")
    total: int | None
    fields: list[str]
    rows: int
    failures: list[Failure]
    cut_short: str | None = Field(description="The limit that ended the run, if one did.")
    warning: str | None = Field(description="Why else the index may have more items than were read.")
    error: str | None
    incomplete: bool = Field(description="It lost an index page, was stopped, or failed.")
    lost_pages: list[str] = Field(description="The index pages among the `failures`.")
    interrupted: bool = Field(description="A restart of the server stopped it.")
    watch_id: int | None = Field(description="Of the watch that was made from it.")


class GatheredColumns(RequestBody):
    names: dict[str, str] = Field(default={}, description="New names, by the wrapper's own names.")
    dropped: list[str] = Field(default=[], description="The wrapper's own names of the fields to leave out.")


class GatheringWatch(RequestBody):
    every: str = DEFAULT_INTERVAL


@router.get("")
def list_gatherings(gatherings: Gatherings, pagination: Pagination) -> Listing[Gathering]:
    """Newest first. The last few are kept in the database."""
    return pagination.listing(list(map(_described, pagination.cut(gatherings.all()))))


@router.post("", status_code=202)
def start_gathering(gatherings: Gatherings, body: NewGathering) -> Gathering:
    plan = GatherPlan(
        body.url,
        options=options.FetchOptions.from_json(body.options),
        extractor=None if body.wrapper is None else load(body.wrapper),
        example=tidy_examples([body.example])[0],
        like=body.like,
        records=body.records,
        max_pages=body.max_pages,
        max_items=body.max_items,
    )
    return _described(gatherings.start(plan))


@router.get("/{gathering_id}")
def get_gathering(table: NamedGathering) -> Gathering:
    return _described(table)


@router.delete("/{gathering_id}", status_code=204)
def remove_gathering(gatherings: Gatherings, table: NamedGathering) -> None:
    gatherings.remove(table.id)


@router.post("/{gathering_id}/stop")
def stop_gathering(gatherings: Gatherings, table: NamedGathering) -> Gathering:
    """The rows so far are kept."""
    gatherings.stop(table.id)
    return _described(table)


@router.post("/{gathering_id}/retry", status_code=202)
def retry_gathering(gatherings: Gatherings, table: NamedGathering) -> Gathering:
    """Fetch the pages that it lacks. The rows so far are kept."""
    return _described(gatherings.retry(table.id))


@router.put("/{gathering_id}/columns")
def set_gathered_columns(gatherings: Gatherings, table: NamedGathering, body: GatheredColumns) -> Gathering:
    gatherings.set_columns(table, body.names, body.dropped)
    return _described(table)


@router.post("/{gathering_id}/watch")
def watch_gathering(gatherings: Gatherings, table: NamedGathering, body: GatheringWatch) -> Gathering:
    """Keep it up to date: add a watch with its columns, or update the one that was added before."""
    gatherings.watch(table, body.every)
    return _described(table)


@router.get("/{gathering_id}/rows")
def list_gathered_rows(table: NamedGathering, pagination: Pagination) -> Listing[Row]:
    return pagination.listing([Row(**table.named(row).to_json()) for row in pagination.cut(table.rows)])


@router.get("/{gathering_id}/table", **TABLE_FILE)
def download_gathered_table(table: NamedGathering, format_name: AskedFormat = "csv") -> Response:
    return table_download("gathered", format_name, *table.flat())


def _described(table: GatheredTable) -> Gathering:
    return Gathering(
        id=table.id,
        url=table.url,
        state=table.state,
        done=table.done,
        total=table.total,
        fields=list(table.columns.values()),
        rows=len(table.rows),
        failures=[Failure(source=url, error=error) for url, error in table.failures.items()],
        cut_short=table.cut_short,
        warning=table.warning,
        error=table.error,
        incomplete=table.is_incomplete,
        lost_pages=table.lost_pages,
        interrupted=table.interrupted,
        watch_id=table.watch_id,
    )
