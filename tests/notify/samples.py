"""Notices to send."""

from datetime import UTC, datetime

from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import EventType
from sitesift.model.notices import Notice

URL = "https://shop.example/kettle"


def notice(**details):
    usual = {
        "type": EventType.CHANGED,
        "watch_id": 1,
        "name": "Steel kettle",
        "url": URL,
        "at": datetime(2026, 3, 9, 14, 5, tzinfo=UTC),
        "summary": "price 19.99 → 17.49",
    }
    return Notice(**usual | details)


def added(text, **details):
    return Change(Op.ADDED, Kind.CONTENT, None, text, **details)
