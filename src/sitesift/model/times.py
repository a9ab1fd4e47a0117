"""The clock, and times as text."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeAlias

Clock: TypeAlias = Callable[[], datetime]


def now() -> datetime:
    """The real clock. Code that decides by the time is handed a `Clock`, with this one as the default."""
    return datetime.now(UTC)


def http_date(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime  # Slow to import, and `diff` never needs it.

    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
