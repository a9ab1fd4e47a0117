"""A language model's review of a change alert: what is asked for, and what comes of it."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from sitesift.model.changes import Change


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """`summary` and `reason` are the model's own words, each on one line."""

    summary: str | None = None
    set_aside: bool = False  # The change is not what the watch is about, so it raises no alert.
    reason: str | None = None  # Why it is or is not.
    error: str | None = None  # Why the model's answer, or a part of it, is missing.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewRequest:
    """A change alert that the model is to read, once its check is committed."""

    watch_id: int
    at: datetime  # Of the check, by which its event is found.
    url: str = field(repr=False)  # It is not sent. Where the page repeats its secrets, they are taken out.
    about: str | None
    summarize: bool
    changes: tuple[Change, ...]
    is_whole: bool  # The changes are all that the alert tells of.
    held_until: datetime | None = None  # Its messages go out plain after this, even if the process has died.
