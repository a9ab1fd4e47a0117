"""Gather an index's items into one table, in the background."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from sitesift.extract import load
from sitesift.extract.examples import tidy_examples
from sitesift.gather.plans import MAX_ITEMS, MAX_PAGES, GatherPlan
from sitesift.model import options
from sitesift.model.changes import Record
from sitesift.service.gatherings import MAX_INDEX_PAGES, MAX_ITEM_PAGES, GatherJob, JobState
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
    error: str | None


@router.get("")
def list_gatherings(gatherings: Gatherings, pagination: Pagination) -> Listing[Gathering]:
    """Newest first. They are kept in memory, so a restart forgets them."""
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
def get_gathering(job: NamedGathering) -> Gathering:
    return _described(job)


@router.post("/{gathering_id}/stop")
def stop_gathering(job: NamedGathering) -> Gathering:
    """The rows so far are kept."""
    job.stop()
    return _described(job)


@router.get("/{gathering_id}/rows")
def list_gathered_rows(job: NamedGathering, pagination: Pagination) -> Listing[Row]:
    return pagination.listing([Row(**row.to_json()) for row in pagination.cut(job.rows)])


@router.get("/{gathering_id}/table", **TABLE_FILE)
def download_gathered_table(job: NamedGathering, format_name: AskedFormat = "csv") -> Response:
    return table_download("gathered", format_name, *job.table())


def _described(job: GatherJob) -> Gathering:
    return Gathering(
        id=job.id,
        url=job.url,
        state=job.state,
        done=job.done,
        total=job.total,
        fields=job.fields,
        rows=len(job.rows),
        failures=[Failure(source=url, error=str(error)) for url, error in job.failures],
        cut_short=job.cut_short,
        error=job.error,
    )
