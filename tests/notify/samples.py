"""Notices to send."""

from datetime import UTC, datetime

from sitesift.diffing.words import word_spans
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import EventType
from sitesift.model.items import ChangedItem, ItemChanges
from sitesift.model.notices import Notice
from sitesift.notify.markups import PlainText

URL = "https://shop.example/kettle"
APP = "https://sift.example/app"
NAME = "Steel kettle (shop.example)"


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


def edited(old, new, **details):
    return Change(Op.CHANGED, Kind.CONTENT, old, new, word_spans(old, new), **details)


def listed(added=(), changed=(), removed=(), **details):
    """A notice of items. `changed` holds pairs: as each is, and as it was."""
    items = ItemChanges(tuple(added), tuple(ChangedItem(*pair) for pair in changed), tuple(removed))
    columns = {"title": "title", "url": "link", "price": "obvious", "teaser": "loose", "votes": "passing"}
    return notice(items=items, columns=columns, **details)


def text_of(message):
    return PlainText().body(message)


def added(text, **details):
    return Change(Op.ADDED, Kind.CONTENT, None, text, **details)
