"""All that is known of one gathering of the web: its plan, how far it came, its rows and their columns."""

import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Any, Literal, Self, TypeVar

from sitesift.document.urls import without_tracking
from sitesift.errors import InputError
from sitesift.extract import dump, load
from sitesift.extract.rows import ExtractedRow, Parsed, flatten, with_absolute_links
from sitesift.gather.failures import describe_loss
from sitesift.gather.plans import GatherPlan
from sitesift.model.changes import Value
from sitesift.model.options import WatchOptions
from sitesift.model.urls import without_credentials
from sitesift.service.sorting import sorted_by
from sitesift.service.validation import check_field_names

T = TypeVar("T")

JobState = Literal["running", "finished", "stopped", "failed"]


@dataclass(kw_only=True)
class GatheredTable:
    """It is stored as JSON, so a new attribute needs a default. Any thread may read it while it is filled."""

    id: str = field(default_factory=lambda: secrets.token_hex(12))
    plan: dict[str, Any] = field(repr=False)  # `GatherPlan.to_json`.
    started_at: float = 0  # In Unix time.
    state: JobState = "running"
    interrupted: bool = False  # It was stopped by the server's end, and not by a person.
    done: int = 0  # Index pages while `total` is None, and then items.
    total: int | None = None
    wrapper: str = ""  # The one that was given or learned.
    names: dict[str, str] = field(default_factory=dict)  # Of each of the wrapper's fields.
    dropped: list[str] = field(default_factory=list)  # Such fields. They can be brought back.
    rows: list[ExtractedRow] = field(default_factory=list, repr=False)  # As the wrapper read them.
    failures: dict[str, str] = field(default_factory=dict)  # The cause, by URL.
    lost_pages: list[str] = field(default_factory=list)  # The failures that are of index pages.
    cut_short: str | None = None  # The limit that ended the run, if one did.
    warning: str | None = None  # Why else the index may have more items.
    error: str | None = None
    watch_id: int | None = None  # Of the watch that keeps it up to date.

    @property
    def url(self) -> str:
        return without_credentials(self.plan["index"])

    @property
    def columns(self) -> dict[str, str]:
        """The names of the fields that are not dropped."""
        return {key: name for key, name in self.names.items() if key not in self.dropped}

    @property
    def is_incomplete(self) -> bool:
        """Whether it lost an index page or did not come to its end, so that unknown items are missing."""
        return bool(self.lost_pages) or self.state in ("stopped", "failed")

    @property
    def can_be_retried(self) -> bool:
        return self.state != "running" and (self.is_incomplete or bool(self.failures))

    @property
    def loss(self) -> str:
        return describe_loss(self.lost_pages) if self.lost_pages else ""

    def sample(self, key: str) -> Value:
        """A value of the field, dropped or not, to show what it is."""
        return next((with_absolute_links(row).data[key] for row in self.rows if row.data.get(key)), None)

    def set_columns(self, names: Mapping[str, str], dropped: list[str]) -> None:
        """Rename the fields that are keys of `names`, and leave out the `dropped` ones."""
        if unknown := sorted({*names, *dropped} - self.names.keys()):
            raise InputError(f"there is no field {unknown[0]!r}: choose from {', '.join(self.names)}")
        renamed = self.names | {key: " ".join(name.split()) for key, name in names.items()}
        if not (kept := [name for key, name in renamed.items() if key not in dropped]):
            raise InputError("a table needs a column: keep at least one")
        check_field_names(kept)
        self.names, self.dropped = renamed, dropped

    def named(self, row: ExtractedRow) -> ExtractedRow:
        """The row with the chosen columns."""
        chosen = partial(_chosen, self.columns)
        return ExtractedRow(row.source, chosen(row.data), chosen(row.confidence), chosen(row.parsed))

    def flat(self, sort: str = "", descending: bool = False) -> tuple[list[str], Iterator[dict[str, Any]]]:
        """The columns and the rows so far, with absolute links: as they came, or sorted by one column."""
        rows, columns = self.rows.copy(), self.columns
        if sort:
            key = next((key for key, name in columns.items() if name == sort), "")
            rows = sorted_by(partial(_cell, key), rows, descending)
        shown = (self.named(replace(row, source=without_tracking(row.source))) for row in rows)
        whole = map(with_absolute_links, shown)
        return flatten(list(columns.values()), whole, parsed=False, confidence=False, source=True)

    def watch_options(self) -> WatchOptions:
        """Those of a watch that gathers the same items, into the chosen columns."""
        if not self.rows:
            raise InputError("this gathering has no rows, so there is nothing to keep up to date")
        plan = GatherPlan.from_json(self.plan)
        return WatchOptions(
            **vars(plan.options),
            gather=True,
            wrapper=dump(load(self.wrapper).with_fields(self.columns)),
            like=plan.like and without_credentials(plan.like),
            max_pages=plan.max_items,
            max_index_pages=plan.max_pages,
        )

    def to_bytes(self) -> bytes:
        stated = vars(self) | {"rows": [row.to_json() for row in self.rows.copy()]}
        return json.dumps(stated, default=date.isoformat).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """One that was stored as running has lost its server since."""
        stated = json.loads(content)
        table = cls(**stated | {"rows": list(map(_row, stated["rows"]))})
        return replace(table, state="stopped", interrupted=True) if table.state == "running" else table


def _chosen(columns: Mapping[str, str], by_field: Mapping[str, T]) -> dict[str, T]:
    return {name: by_field[key] for key, name in columns.items() if key in by_field}


def _cell(key: str, row: ExtractedRow) -> tuple[Value, Parsed]:
    """An unknown field stands for the source."""
    return row.data.get(key, row.source), row.parsed.get(key, {})


def _row(stated: dict[str, Any]) -> ExtractedRow:
    for parts in stated["parsed"].values():
        if isinstance(days := parts.get("date"), list):
            parts["date"] = [day and date.fromisoformat(day) for day in days]
        elif days:
            parts["date"] = date.fromisoformat(days)
    return ExtractedRow(**stated)
