"""The rows of one or more watches as a table, and one row with its history."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from sitesift.errors import NotFoundError
from sitesift.web.context import NamedWatch, WebService
from sitesift.web.downloads import TableFormat, table_download
from sitesift.web.paging import PageNumber
from sitesift.web.row_queries import AskedRows, RowQuery
from sitesift.web.row_views import row_charts, table_view
from sitesift.web.templating import page

router = APIRouter()

Fields = Literal["first", "all"]


@router.get("/rows")
def show_rows(
    request: Request, service: WebService, asked: AskedRows, number: PageNumber = 1, fields: Fields = "first"
) -> Response:
    return page(request, "rows.html", table=table_view(service, asked, number, all_fields=fields == "all"))


@router.get("/rows/table.{ending}")
def rows_file(service: WebService, asked: AskedRows, ending: TableFormat) -> Response:
    return table_download(asked.file_name, ending, *asked.table(service).for_format(ending))


@router.get("/watches/{watch_id}/row")
def show_row(request: Request, service: WebService, watch: NamedWatch, key: str) -> Response:
    query = RowQuery([watch], history=True, keys=[key])
    table = query.table(service)
    if not (history := [row for _, row in table.rows]):
        raise NotFoundError(f"watch {watch.id} remembers no such row: its page shows those that it has")
    latest = history[-1]
    until = latest.gone_at or watch.checked_at or service.clock()
    return page(
        request,
        "row.html",
        watch=watch,
        row=latest,
        name=watch.shown_name if latest.key == watch.url else table.columns.name_of(latest.data),
        url=table.link_of(latest),
        charts=row_charts(table, history, until),
        table=table_view(service, query),
    )
