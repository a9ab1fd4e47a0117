"""What goes into `detect`, and what comes out. Both can cross to another process."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from sitesift.check.fields import follows_records
from sitesift.check.options import expansion_for
from sitesift.model.changes import Change, Kind, Record
from sitesift.model.items import ItemChanges, ListState, Row, RowUpdate
from sitesift.model.options import Scope, WatchOptions
from sitesift.model.pages import FetchResult
from sitesift.model.visual import VisualChange
from sitesift.model.watches import PageState, WatchState
from sitesift.rules.parser import parse_rule

_LIST_READING = "1"  # Raise it when items are read otherwise, so that each watch reads its baseline's again.


class StoredPage:
    """A stored version, read from the database on first use."""

    def __init__(self, version_id: int, read: Callable[[int], FetchResult]) -> None:
        self.id = version_id
        self._read = read
        self._fetched: FetchResult | None = None

    def fetched(self) -> FetchResult:
        self._fetched = self._fetched or self._read(self.id)
        return self._fetched

    def __getstate__(self) -> dict[str, Any]:
        """Another process has no database to read from, so the page travels along."""
        return {"id": self.id, "_fetched": self.fetched()}


class StoredRows:
    """The rows that a watch remembers, read from the database on first use."""

    def __init__(self, read: Callable[[], dict[str, Row]] = dict) -> None:
        self._read = read
        self._rows: dict[str, Row] | None = None

    def remembered(self) -> dict[str, Row]:
        if self._rows is None:
            self._rows = self._read()
        return self._rows

    def __getstate__(self) -> dict[str, Any]:
        return {"_rows": self.remembered()}


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckInput:
    """What is known of a page before it is fetched, and what the watch asks of it."""

    url: str
    options: WatchOptions
    page: PageState
    state: WatchState = field(default_factory=WatchState)
    baseline: StoredPage | None = None
    pinned: StoredPage | None = None  # Only where the watch compares with it.
    last_alerted: StoredPage | None = None  # Only where a rule may count from it.
    visual_baseline: StoredPage | None = None  # With its screenshot. Only for `--visual`.
    rows: StoredRows = field(default_factory=StoredRows)
    details: bool = False  # Work out the changes of every kind, and not only those of `reported_kinds`.

    @property
    def asset_kinds(self) -> list[Kind]:
        """The kinds of change asked for that can hide in the page's scripts and style sheets."""
        return [kind for kind in (Kind.BEHAVIORAL, Kind.COSMETIC) if kind in self.options.kinds]

    @property
    def former_scope(self) -> Scope | None:
        """The previous scope, if it was edited and changes outside it may not have been stored."""
        if self.page.drifted_under is None:
            return None
        former = Scope.from_json(self.page.drifted_under)
        return None if former == Scope.part_of(self.options) else former

    @property
    def can_use_gate(self) -> bool:
        """Whether the same bytes mean no news. They do not if a file or a picture may have changed."""
        may_hide_news = self.asset_kinds or self.former_scope or self.options.visual
        may_go_further = self.options.browser and self.page.list_warning  # Or find that the list ends there.
        return not (may_hide_news or may_go_further) and self.looks_for == self.page.looked_for

    @property
    def looks_for(self) -> tuple[str, ...]:
        """What may match nothing. After an edit of it, even the same page is read again to find out."""
        if self.follows_list:
            is_expanded = expansion_for(self.options) is not None
            return self.list_source, self.options.when or "", *["expanded"] * is_expanded
        options = self.options
        regions = (sha256(anchor.encode()).hexdigest()[:16] for anchor in options.regions)
        parts = *options.select, *regions, *options.filters, *filter(None, [options.read_as])
        return ("fields",) if options.follows_fields else parts

    @property
    def alerts_on_items(self) -> bool:
        """Whether the news is in the items of a list, and not in the page's text."""
        return self.options.follows_items or follows_records(self.options)

    @property
    def follows_list(self) -> bool:
        """Whether the options ask for a list's items to be remembered. Those of a feed are in any case."""
        options = self.options
        return self.alerts_on_items or bool(
            options.is_plain and options.when and parse_rule(options.when).asks_for_items
        )

    @property
    def list_source(self) -> str:
        """A digest of all that decides which items are read."""
        options = self.options
        parts = (options.wrapper,) if options.wrapper else (options.list, Scope.part_of(options).to_json())
        return sha256(ascii((_LIST_READING, *parts)).encode()).hexdigest()[:16]

    @property
    def visual_source(self) -> str:
        """A digest of all that decides which part of a screenshot counts."""
        options = self.options
        parts = options.select, options.regions, options.ignore, options.ignore_regions
        return sha256(ascii(parts).encode()).hexdigest()[:16]

    @property
    def reported_kinds(self) -> list[Kind]:
        """The kinds of change that are always worked out: those that alert, and content for the summary."""
        return [kind for kind in Kind if kind is Kind.CONTENT or kind in self.options.kinds]

    def baseline_time(self) -> datetime:
        """When clocks on the baseline were read. A date that then stood for over a day is no clock."""
        assert self.baseline
        stored_at = self.baseline.fetched().server_time
        seen_at = datetime.fromtimestamp(self.page.stored_seen_at, UTC)
        return seen_at if (seen_at - stored_at).days >= 1 else stored_at

    def as_first(self) -> "CheckInput":
        """With no stored version to compare with, so that the page becomes the baseline."""
        return replace(self, baseline=None, pinned=None, last_alerted=None, visual_baseline=None)

    def is_flattened(self, stored: StoredPage) -> bool:
        """Whether a version has its frames and shadow roots, which earlier releases did not read."""
        return stored.id >= self.page.flattened_since

    def wanted(self, changes: Iterable[Change]) -> tuple[Change, ...]:
        return tuple(change for change in changes if change.kind in self.options.kinds)

    def after(self, fetched: FetchResult, hashes: dict[str, str], *, stored: bool) -> PageState:
        """The page's state once this fetch is dealt with."""
        scope = None if stored else Scope.part_of(self.options).to_json()
        page = self.page.as_flattened() if fetched.unflattened else self.page
        return replace(
            page.with_validators(fetched.validators),
            hashes=hashes,
            stored_content=hashes[Kind.CONTENT] if stored else self.page.stored_content,
            pending=False,
            drifted_under=scope or None,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class ListNews:
    """What a check found of a list, with the watch's rule applied."""

    state: ListState  # The state to save.
    updates: tuple[RowUpdate, ...] = ()
    items: ItemChanges = field(default=ItemChanges())
    changes: tuple[Change, ...] = ()  # Those of `items` that may alert, as changes of text.
    rule_holds: bool = True
    leads: bool = False  # The rule, if there is one, holds for an item by itself.
    summary: str = ""  # Empty if the headline is not about items.
    is_whole: bool = True  # `items` tell all that the alert is about.


@dataclass(frozen=True, slots=True, kw_only=True)
class Detection:
    """What a check found on a page."""

    page: PageState  # The state to save.
    hashes: dict[str, str] | None = None  # Set when the page is to be stored as a version.
    title: str | None = None
    is_html: bool = False
    changes: tuple[Change, ...] = ()  # Less noise.
    is_partial: bool = False  # The page changed, and `changes` has only `CheckInput.reported_kinds`.
    news: tuple[Change, ...] = ()  # The changes that may alert: those that the watch asks for.
    news_since_alert: tuple[Change, ...] = ()  # Only for `--about` with a rule on their size.
    doubtful: frozenset[str] = frozenset()  # For a site: texts of either version that might as well be frame.
    fields: Record | None = None  # None when they were not read.
    state: WatchState | None = None  # What they were compared with: see `fields.reread`.
    listing: ListNews | None = None
    visual: VisualChange | None = None
    rule_holds: bool = True
    rule_came_true: bool = False  # Because a field vanished or came back.
    assets: dict[str, Kind] | None = None  # By URL.
    remark: str = ""
    signatures: tuple[str, ...] = ()
    refetches: int = 0  # How many more identical fetches must confirm this result.
