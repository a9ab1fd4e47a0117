"""Lay out one page of a table of rows, with a small chart for each."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from sitesift.errors import StoreError
from sitesift.extract.extractor import FIRST_FIELDS
from sitesift.model.changes import Record
from sitesift.model.items import Row
from sitesift.model.watches import Watch
from sitesift.render.fields import displayed_fields
from sitesift.service import RowTable, Service, WatchRow, has_list
from sitesift.web.charts import Chart, chart_of
from sitesift.web.paging import PAGE_SIZE, Paging
from sitesift.web.row_queries import RowQuery

_MAX_POINTS = 60  # More would not show in a table's cell.


class ChartedRow(NamedTuple):
    watch: Watch
    row: Row
    values: Record
    url: str | None  # Of the item's own page.
    chart: Chart | None


@dataclass(frozen=True, slots=True)
class TableView:
    query: RowQuery
    columns: list[str]
    folded: int  # How many further fields there are.
    charted: str | None  # The field that the charts are of.
    rows: list[ChartedRow]
    paging: Paging


def watch_table(service: Service, watch: Watch) -> TableView | None:
    """For a watch's own page. Its fields are shown there already."""
    with suppress(StoreError):  # Damage must not hide the page on which the watch can be mended.
        return table_view(service, RowQuery([watch])) if has_list(watch) else None
    return None


def table_view(service: Service, query: RowQuery, number: int = 1, *, all_fields: bool = False) -> TableView:
    """Unless they are sorted, the rows that came last are first."""
    table = query.table(service)
    if not query.sort:
        by_age = sorted(table.rows, key=lambda one: one.row.first_seen_at, reverse=True)
        table = replace(table, rows=table.rows[::-1] if query.history else by_age)
    paging = Paging.of(len(table.rows), number)
    shown = table.rows[paging.offset : paging.offset + PAGE_SIZE]
    histories = {} if query.history else _histories(service, shown)
    charted = _charted_field(table, list(histories.values()))

    def shown_row(watch: Watch, row: Row) -> ChartedRow:
        points = table.series(histories.get((watch.id, row.key), []), charted) if charted else []
        chart = chart_of(points[-_MAX_POINTS:], watch.checked_at or service.clock()) if points else None
        return ChartedRow(watch, row, displayed_fields(row.data), table.link_of(row), chart)

    fields = _ordered_fields(table)
    columns = fields if all_fields else fields[:FIRST_FIELDS]
    folded = max(len(fields) - FIRST_FIELDS, 0)
    return TableView(query, columns, folded, charted, [shown_row(*one) for one in shown], paging)


def row_charts(table: RowTable, history: list[Row], until: datetime) -> dict[str, Chart]:
    """Of one row's price, and of each number that has moved, unless it only repeats another."""
    charts, drawn = {}, set()
    for name in table.fields:
        points = table.series(history, name)
        amounts = tuple(point.amount for point in points)
        if amounts not in drawn and (points[1:] or (points and name == "price")):
            charts[name] = chart_of(points, until)
            drawn.add(amounts)
    return charts


def _ordered_fields(table: RowTable) -> list[str]:
    """The field that names a row comes first, and stands for its link too. A price holds its currency."""
    fields = list(displayed_fields(dict.fromkeys(table.fields)))
    link, naming = table.columns.link, table.columns.naming[:1] if table.columns.link else []
    is_linked = naming != [link] and any(table.link_of(row) for _, row in table.rows[:PAGE_SIZE])
    return [*naming, *(name for name in fields if name not in naming and not (is_linked and name == link))]


def _histories(service: Service, rows: list[WatchRow]) -> dict[tuple[int, str], list[Row]]:
    watches = list({watch.id: watch for watch, _ in rows}.values())
    histories = defaultdict(list)
    for watch, row in service.rows.table(watches, history=True, keys=[row.key for _, row in rows]).rows:
        histories[watch.id, row.key].append(row)
    return histories


def _charted_field(table: RowTable, histories: list[list[Row]]) -> str | None:
    """The first that holds a price, or else the first number that has moved."""
    parsed = [table.parsed(history[-1].data) for history in histories]
    prices = (name for name in table.fields if any("currency" in parts.get(name, {}) for parts in parsed))
    moved = (name for name in table.fields if any(table.series(history, name)[1:] for history in histories))
    return next(prices, None) or next(moved, None)
