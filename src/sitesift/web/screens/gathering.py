"""A gathering: its progress, its table, and what can be done with that."""

from itertools import islice
from typing import Literal

from fastapi import APIRouter, Request, Response

from sitesift.extract.extractor import FIRST_FIELDS
from sitesift.model.urls import host_of
from sitesift.service.gatherings import DEFAULT_INTERVAL
from sitesift.web.context import Gatherings, NamedGathering
from sitesift.web.downloads import TableFormat, table_download
from sitesift.web.forms import PostedForm, Text
from sitesift.web.paging import PAGE_SIZE, Order, PageNumber, Paging
from sitesift.web.templating import page, redirect

router = APIRouter(prefix="/extract/gatherings/{gathering_id}")


@router.get("")
def show(
    request: Request,
    gatherings: Gatherings,
    table: NamedGathering,
    sort: str = "",
    order: Order = "ascending",
    number: PageNumber = 1,
    fields: Literal["first", "all"] = "first",
) -> Response:
    is_running = table.state == "running"  # Read first: a run that ends just now is then looked at once more.
    paging = Paging.of(len(table.rows), number)
    columns, rows = table.flat(sort, order == "descending")
    watch = gatherings.watch_of(table)
    return page(
        request,
        "gathering.html",
        table=table,
        is_running=is_running,
        columns=columns if fields == "all" else columns[: 1 + FIRST_FIELDS],  # The first is the source.
        folded=max(len(columns) - 1 - FIRST_FIELDS, 0),
        fields=fields,
        rows=list(islice(rows, paging.offset, paging.offset + PAGE_SIZE)),
        paging=paging,
        sort=sort,
        order=order,
        watch=watch,
        every=watch.options.every if watch else DEFAULT_INTERVAL,
    )


@router.post("/stop")
def stop(request: Request, gatherings: Gatherings, table: NamedGathering) -> Response:
    gatherings.stop(table.id)
    return redirect(request, f"/extract/gatherings/{table.id}")


@router.post("/retry")
def retry(request: Request, gatherings: Gatherings, table: NamedGathering) -> Response:
    gatherings.retry(table.id)
    return redirect(request, f"/extract/gatherings/{table.id}")


@router.post("/columns")
def set_columns(
    request: Request, gatherings: Gatherings, table: NamedGathering, form: PostedForm
) -> Response:
    names, dropped = {}, []
    # By position, since a browser may respell a field's name. What the form left as it was may be newer.
    for at, (key, name) in enumerate(table.names.items()):
        if (typed := form.get(f"name-{at}", name)) != form.get(f"old-name-{at}"):
            names[key] = typed
        is_kept, was_kept = (str(at) in form.getlist(boxes) for boxes in ("kept", "old-kept"))
        if not (key in table.columns if is_kept == was_kept else is_kept):
            dropped.append(key)
    gatherings.set_columns(table, names, dropped)
    return redirect(request, f"/extract/gatherings/{table.id}")


@router.post("/watch")
def keep_up_to_date(
    request: Request, gatherings: Gatherings, table: NamedGathering, every: Text = DEFAULT_INTERVAL
) -> Response:
    before = gatherings.watch_of(table)
    watch, is_new = gatherings.watch(table, every)
    path = f"/watches/{watch.id}"
    if is_new:
        return redirect(request, path, "Watching this list. Its table will be here after the first check.")
    if before and before.options != watch.options:
        return redirect(request, path, "The watch now has this table’s columns and interval.")
    return redirect(request, path, "This watch keeps that table up to date already.", "info")


@router.post("/remove")
def remove(request: Request, gatherings: Gatherings, table: NamedGathering) -> Response:
    gatherings.remove(table.id)
    return redirect(request, "/extract", f"Deleted the table from {host_of(table.url)}.")


@router.get("/table.{ending}")
def table_file(
    table: NamedGathering, ending: TableFormat, sort: str = "", order: Order = "ascending"
) -> Response:
    return table_download(host_of(table.url), ending, *table.flat(sort, order == "descending"))
