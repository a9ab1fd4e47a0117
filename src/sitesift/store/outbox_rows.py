"""Convert messages to rows and back, and decide which rows may be claimed.

The messages of one watch to one recipient form a queue: none can be claimed unless all before it can.
Digest messages have a queue of their own, so a message that is to go at once never waits for a digest.
A message that is set aside is in no queue.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Row, and_, exists, or_, select

from sitesift.model.notices import MessageFilter, Notice, OutboxMessage
from sitesift.store.columns import key_of
from sitesift.store.queries import from_json, to_json
from sitesift.store.schema import outbox

OLDEST_FIRST = select(outbox).order_by(outbox.c.id)

_REVIEWER = -1  # Holds the messages that wait for a language model. A sender's number is never negative.
_PLAIN_COLUMNS = (
    *("target", "recipient", "trusted", "digest", "held_until"),
    *("retry_at", "attempts", "error", "refusals", "set_aside"),
)
_earlier = outbox.alias("earlier")
_ONE_AHEAD = exists().where(
    *(_earlier.c[name] == outbox.c[name] for name in ("watch_id", "target_key", "recipient", "digest")),
    _earlier.c.id < outbox.c.id,
    ~_earlier.c.set_aside,
)


def lock_name(target_key: bytes) -> str:
    """The lock under which a target's rows are changed. There are 256, as a server holds only so many."""
    return f"outbox {target_key[0]:02x}"


def claimable(now: datetime, which: MessageFilter) -> ColumnElement[bool]:
    if which.set_aside:
        chosen = [outbox.c.id.in_(which.ids)] if which.ids else []
        return and_(outbox.c.set_aside, _passed(outbox, ["claimed_until"], now), *chosen)
    times = ["claimed_until"]
    times += [] if which.waiting_too else ["retry_at"]
    times += [] if which.held_too else ["held_until"]
    blocked = _ONE_AHEAD.where(~_passed(_earlier, times, now))
    return and_(~outbox.c.set_aside, _passed(outbox, times, now), ~blocked)


def to_row(watch_id: int, message: OutboxMessage) -> dict[str, Any]:
    return {name: getattr(message, name) for name in _PLAIN_COLUMNS} | {
        "watch_id": watch_id,
        "target_key": key_of(message.target),
        "created_at": message.notice.at,
        "notice": to_json(message.notice.to_json()),
    }


def review_lease(until: datetime | None) -> dict[str, Any]:
    """The columns that keep senders from a message until then, or with None let them have it."""
    return {"claimed_until": until, "claimed_by": _REVIEWER if until else None}


def to_message(row: Row[*tuple[Any, ...]]) -> OutboxMessage:
    plain = {name: getattr(row, name) for name in _PLAIN_COLUMNS}
    return OutboxMessage(id=row.id, notice=Notice.from_json(from_json(row.notice)), **plain)


def _passed(table: FromClause, times: list[str], now: datetime) -> ColumnElement[bool]:
    return and_(*(or_(table.c[name].is_(None), table.c[name] <= now) for name in times))
