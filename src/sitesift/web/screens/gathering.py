"""A run of gathering: its progress, and its table."""

from itertools import islice
from typing import Literal

from fastapi import APIRouter, Request, Response

from sitesift.extract.extractor import FIRST_FIELDS
from sitesift.model.urls import host_of
from sitesift.web.context import NamedGathering
from sitesift.web.downloads import table_download
from sitesift.web.paging import PAGE_SIZE, Order, PageNumber, Paging
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/extract/gatherings/{gathering_id}")


@router.get("")
def show(
    request: Request,
    job: NamedGathering,
    sort: str = "",
    order: Order = "ascending",
    number: PageNumber = 1,
    fields: Literal["first", "all"] = "first",
) -> Response:
    state = job.state  # Read first: a run that ends just now is then looked at once more.
    paging = Paging.of(len(job.rows), number)
    columns, rows = job.table(sort, order == "descending")
    shown = list(islice(rows, paging.offset, paging.offset + PAGE_SIZE))
    return page(
        request,
        "gathering.html",
        job=job,
        state=state,
        columns=columns if fields == "all" else columns[: 1 + FIRST_FIELDS],  # The first is the source.
        folded=max(len(columns) - 1 - FIRST_FIELDS, 0),
        fields=fields,
        rows=shown,
        paging=paging,
        sort=sort,
        order=order,
    )


@router.post("/stop")
def stop(request: Request, job: NamedGathering) -> Response:
    job.stop()
    return redirect(request, f"/extract/gatherings/{job.id}")


@router.get("/table.{ending}")
def table_file(
    job: NamedGathering, ending: Literal["csv", "xlsx"], sort: str = "", order: Order = "ascending"
) -> Response:
    return table_download(host_of(job.url), ending, *job.table(sort, order == "descending"))
