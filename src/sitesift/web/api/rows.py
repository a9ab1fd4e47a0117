"""The data that watches have found, as it is now or over time."""

from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from sitesift.model.changes import Record
from sitesift.web.api.models import TABLE_FILE, AskedFormat, Listing, Pagination, Time
from sitesift.web.context import WebService
from sitesift.web.downloads import table_download
from sitesift.web.row_queries import AskedRows

router = APIRouter(prefix="/rows")


class WatchRow(BaseModel):
    watch: int
    watch_name: str
    source: str = Field(description="The watch's URL.")
    key: str = Field(description="The same for one row through all its changes.")
    at: Annotated[Time, Field(description="When it got these values.")]
    first_seen_at: Time
    gone_at: Time | None = Field(description="Set while the list lacks the row, so only in a history.")
    data: Record
    parsed: dict[str, dict[str, Any]]


@router.get("")
def list_rows(service: WebService, asked: AskedRows, pagination: Pagination) -> Listing[WatchRow]:
    """The rows of each `watch`, and of the watches with the `tag`. With `history`, oldest first."""
    table = asked.table(service)
    return pagination.listing([WatchRow(**table.to_json(row)) for row in pagination.cut(table.rows)])


@router.get("/table", **TABLE_FILE)
def download_rows(service: WebService, asked: AskedRows, format_name: AskedFormat = "csv") -> Response:
    return table_download(asked.file_name, format_name, *asked.table(service).for_format(format_name))
