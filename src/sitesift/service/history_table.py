"""The history of watches as one table, with a column for each field that they follow."""

from collections.abc import Iterator, Sequence
from typing import Any

from sitesift.model.times import timestamp
from sitesift.model.watches import Watch
from sitesift.service import Service

_COLUMNS = ("watch", "name", "url", "at", "type", "alert", "kinds", "summary", "version")


def history_table(service: Service, watches: Sequence[Watch]) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The columns, and the rows: watch by watch, oldest first."""
    names = dict.fromkeys(name for watch in watches for name in watch.fields)
    field_columns = {name: f"field {name}" if name in _COLUMNS else name for name in names}
    rows = (
        {
            "watch": watch.id,
            "name": watch.name,
            "url": watch.url,
            "at": timestamp(event.at),
            "type": event.type.value,
            "alert": event.alert,
            "kinds": [kind.value for kind in event.kinds],
            "summary": event.summary,
            "version": event.new_version_id,
        }
        | {column: event.fields.get(name) for name, column in field_columns.items()}
        for watch in watches
        for event in reversed(service.events.search(watch_id=watch.id))
    )
    return [*_COLUMNS, *field_columns.values()], rows
