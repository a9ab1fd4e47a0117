"""The watches that a file describes, under our option names, before they are validated."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from sitesift.model.changes import Record

NO_EQUIVALENT = "sitesift has no such setting"
NEVER_RUN = "it runs a command, which sitesift never does"


class Note(NamedTuple):
    """A setting that was not carried over as it was. It never holds the setting's value."""

    setting: str
    reason: str


class Snapshot(NamedTuple):
    """The text that another tool kept of a page."""

    at: datetime
    text: str
    fields: Record | None = None


@dataclass(kw_only=True)
class Entry:
    """One watch, or the defaults of one tag."""

    place: str  # Such as "job 3": what to call it if it has no name.
    url: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    paused: bool = False
    title: str | None = None  # The page's own.
    key: str | None = None  # Its id in the tool that wrote the file.
    cache_key: str | None = None  # The key of its history in urlwatch's cache.
    history: list[Snapshot] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)  # Options that were set, but to what is unknown.
    refusal: str | None = None  # Why it cannot be a watch at all.

    def add(self, option: str, *items: str) -> None:
        if items:
            self.options.setdefault(option, []).extend(items)

    def tag(self, *names: str) -> None:
        self.add("tags", *(name.replace(",", " ") for name in names))  # A comma would make two of one.

    def require(self, *alternatives: str) -> None:
        """Alert only if one of these conditions holds, besides what is required already."""
        if alternatives:
            either = " or ".join(alternatives)
            parts = self.options.get("when"), f"({either})" if len(alternatives) > 1 else either
            self.options["when"] = " and ".join(filter(None, parts))

    def lose_proxy(self, reason: str) -> None:
        """It was fetched through a proxy that cannot be carried over, so it must not be fetched directly."""
        self.unreadable.append("proxy")
        self.note("proxy", reason)

    def note(self, setting: str, reason: str = NO_EQUIVALENT) -> None:
        if Note(setting, reason) not in self.notes:
            self.notes.append(Note(setting, reason))


@dataclass
class Contents:
    """All that one file holds."""

    format: str
    entries: list[Entry] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    defaults: dict[str, Entry] = field(default_factory=dict)  # By tag.
    is_own_format: bool = False  # Only our own format updates watches that exist.
