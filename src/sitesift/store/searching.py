"""Find watches by words. Texts are stored in one letter case: databases disagree on how to fold it."""

import re
from collections.abc import Iterator
from typing import Any

from sqlalchemy import ColumnElement, FromClause, and_, or_, select

from sitesift.model.history import Event
from sitesift.store.schema import events, watches

MAX_SEARCH_LENGTH = 1000  # SQL Server takes a pattern of 4,000 characters, escapes included.
MAX_WORDS = 20
MAX_ALERT_TEXT = 10_000  # Characters. A search reads the text of every alert.


def folded_text(event: Event) -> str | None:
    """Each word of an alert once: those of its summary first, and then of its items and its changes."""
    if not event.alert:
        return None
    texts = [event.summary, *_texts(event.items and event.items.to_json()), *event.texts]
    return " ".join(dict.fromkeys(" ".join(texts).casefold().split()))[:MAX_ALERT_TEXT]


def words_of(text: str) -> list[str]:
    return list(dict.fromkeys(text.strip().casefold()[:MAX_SEARCH_LENGTH].split()))[:MAX_WORDS]


def watch_has(words: list[str], *, in_alerts: bool) -> ColumnElement[bool]:
    """Each word is in the watch's name, title or URL; or, with `in_alerts`, in one of its alerts."""
    own = and_(*(_in_watch(watches, word) for word in words))
    if not in_alerts:
        return own
    owner = watches.alias()
    alerted = select(events.c.watch_id).join(owner, owner.c.id == events.c.watch_id)
    return or_(own, watches.c.id.in_(alerted.where(alert_has(words, owner))))


def alert_has(words: list[str], owner: FromClause) -> ColumnElement[bool]:
    """The alert has one of the words, and it or its `owner` has each of the others."""
    in_alert = {word: _holds(events.c.folded_text, word) for word in words}
    return and_(or_(*in_alert.values()), *(or_(in_alert[word], _in_watch(owner, word)) for word in words))


def _in_watch(table: FromClause, word: str) -> ColumnElement[bool]:
    return or_(*(_holds(column, word) for column in table.c["folded_name", "folded_title", "folded_url"]))


def _holds(column: ColumnElement[str], word: str) -> ColumnElement[bool]:
    escaped = re.sub(r"[%_\[!]", r"!\g<0>", word)  # [ is a wildcard in SQL Server.
    return column.like(f"%{escaped}%", escape="!")


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif data:
        for each in data.values() if isinstance(data, dict) else data:
            yield from _texts(each)
