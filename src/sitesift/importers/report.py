"""What an import did, or would do. No secret is in it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, get_args

from sitesift.importers.entries import Note
from sitesift.render.summary import counted

Status: TypeAlias = Literal["added", "updated", "unchanged", "skipped"]


@dataclass(kw_only=True)
class Item:
    """The result for one watch, or for the defaults of one tag."""

    name: str
    status: Status
    id: int | None = None
    url: str | None = None
    paused: bool = False
    versions: int = 0  # Those that were added.
    changed: list[str] = field(default_factory=list)  # The settings that an update changed.
    duplicate: bool = False  # Its page is watched already, so it is added only on request.
    reason: str | None = None  # Why it was skipped, or what it is a duplicate of.
    notes: list[Note] = field(default_factory=list)


@dataclass
class FileRead:
    name: str
    format: str
    notes: list[Note]


@dataclass
class Report:
    dry_run: bool
    files: list[FileRead] = field(default_factory=list)
    watches: list[Item] = field(default_factory=list)
    defaults: list[Item] = field(default_factory=list)  # Named by tag, or "" for everything.

    @property
    def counts(self) -> dict[str, int]:
        statuses = Counter(item.status for item in self.watches)
        return {status: statuses[status] for status in get_args(Status)} | {
            "versions": sum(item.versions for item in self.watches)
        }

    @property
    def duplicates(self) -> int:
        return sum(item.duplicate for item in self.watches)

    @property
    def summary(self) -> str:
        counts = self.counts
        parts = [f"{counted(counts['added'], 'watch', 'watches')} added"]
        if paused := sum(item.paused for item in self.watches if item.status == "added"):
            parts[0] += f" ({paused:,} paused)"
        if versions := counts["versions"]:
            parts[0] += f" with {counted(versions, 'version')}"
        others = {
            "updated": counts["updated"],
            "unchanged": counts["unchanged"] - self.duplicates,
            "already there": self.duplicates,
            "skipped": counts["skipped"],
        }
        parts += [f"{count:,} {words}" for words, count in others.items() if count]
        return ", ".join(parts)

    @property
    def items(self) -> list[tuple[str, Item]]:
        """The watches and the defaults, each with its name in the report."""
        defaults = [(f"Defaults for {item.name or 'every watch'}", item) for item in self.defaults]
        return [(item.name, item) for item in self.watches] + defaults

    def places_by_note(self) -> dict[Note, list[str]]:
        """The names that each note applies to, so that a shared note is shown once."""
        places = defaultdict(list)
        parts: list[tuple[str, FileRead | Item]] = [*((file.name, file) for file in self.files), *self.items]
        for name, part in parts:
            for note in part.notes:
                places[note].append(name)
        return places

    def to_json(self) -> dict[str, Any]:
        lists = {name: list(map(_to_json, getattr(self, name))) for name in ("files", "watches", "defaults")}
        return {"dry_run": self.dry_run, "summary": self.summary, "counts": self.counts} | lists


def _to_json(item: Item | FileRead) -> dict[str, Any]:
    return vars(item) | {"notes": [note._asdict() for note in item.notes]}
