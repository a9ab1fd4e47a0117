"""How the numbers that a watch follows have moved."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from sitesift.lexicon.values import parse_price
from sitesift.model.changes import Value
from sitesift.model.history import EventType
from sitesift.model.watches import Watch
from sitesift.service import Service

MAX_EVENTS_CHARTED = 1000


class Point(NamedTuple):
    at: datetime
    amount: Decimal
    text: str  # As the page spelled it.


def amount_of(value: Value) -> Decimal | None:
    price = parse_price(value) if isinstance(value, str) else None
    return price.amount if price else None


def series_of(service: Service, watch: Watch) -> dict[str, list[Point]]:
    """For each field that has held a number, a point for each time that it moved, oldest first."""
    if not watch.fields:
        return {}
    types = [EventType.FIRST, EventType.CHANGED]
    events = service.events.search(watch_id=watch.id, types=types, limit=MAX_EVENTS_CHARTED)
    readings = [(event.at, event.fields) for event in reversed(events)]
    series: dict[str, list[Point]] = {}
    for at, fields in [*readings, (watch.checked_at or watch.created_at, watch.fields)]:
        for name in watch.fields:
            amount = amount_of(fields.get(name))
            if amount is not None and (name not in series or series[name][-1].amount != amount):
                series.setdefault(name, []).append(Point(at, amount, str(fields[name])))
    return series
