"""A watch, and what it remembers from one check to the next."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from sitesift.model.changes import Record
from sitesift.model.clocks import SupposedClock
from sitesift.model.items import ListState
from sitesift.model.masks import Mask
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Validators
from sitesift.model.url_secrets import without_secrets, without_secrets_of


@dataclass(frozen=True, slots=True, kw_only=True)
class PageState:
    """What is known of one address: a watch's own page, a page of its site, or a script that it loads."""

    version_id: int | None = None  # The baseline.
    hashes: dict[str, str] = field(default_factory=dict)  # Of the last page that was read.
    # Where that page came from, after redirects, and so who issued the validators. Release 0.1 kept none.
    final_url: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    # The baseline's content hash. The first release may have put the hash of its bytes here.
    stored_content: str | None = None
    stored_seen_at: int = 0  # When the server last showed exactly that content, in Unix time.
    masks: tuple[Mask, ...] = ()
    clocks: tuple[SupposedClock, ...] = ()
    recent: tuple[str, ...] = ()  # Signatures of the last few changes, to tell one that goes back and forth.
    pending: bool = False  # The last check saw a change, but the fetch to confirm it failed.
    # The scope that hid differences from the baseline, if any did. A wider one must not report them as new.
    drifted_under: dict[str, Any] | None = None
    blind_spot: str = ""  # What matched nothing in the last page that was read, in words.
    list_warning: str = ""  # Why that page may have had only a part of its list, in words.
    looked_for: tuple[str, ...] = ()  # `CheckInput.looks_for` at that time.
    # Which blocks are main content, of the baseline and then of the last page read: see `TextCache.verdicts`.
    verdicts: dict[str, str] = field(default_factory=dict)
    visual_source: str = ""  # `CheckInput.visual_source` when a screenshot was stored to count from.
    visual_version_id: int | None = None  # The version that has it. None while that is the baseline.
    is_unsteady: bool = False  # Screenshots that were taken back to back have differed.
    # Versions from this id on have their frames and shadow roots. 0 until a browser's page was read so.
    flattened_since: int = 0
    frame_retries: int = 0  # Checks left in which a frame that failed at its first reading may load quietly.
    format_plugin: str = ""  # The plug-in that its media type or its suffix chose, when it was last read.
    depth: int = 0  # Of a site's page: links from the start.
    is_file: bool = False  # A script or a style sheet.

    @property
    def shows_baseline(self) -> bool:
        """Whether the page had exactly the baseline's content when it was last read."""
        return self.stored_content is not None and self.stored_content == self.hashes.get("content")

    @property
    def validators(self) -> Validators | None:
        """None while a clock is supposed, since a 304 brings no page to report its stop from."""
        if self.clocks or not self.final_url:
            return None
        return Validators(self.final_url, self.etag, self.last_modified)

    def has_clock_due(self, server_time: datetime) -> bool:
        """Whether a supposed clock should have moved by now, so that the same page again is news."""
        return any(clock.due <= server_time.timestamp() for clock in self.clocks)

    def with_validators(self, validators: Validators | None) -> Self:
        final_url, etag, last_modified = validators or (self.final_url, None, None)
        return replace(self, final_url=final_url, etag=etag, last_modified=last_modified)

    def as_flattened(self) -> Self:
        """With a note that the versions to come have their frames and shadow roots."""
        return replace(self, flattened_since=self.flattened_since or (self.version_id or 0) + 1)

    def rehashed(self, baseline_content: str) -> Self:
        """With the baseline's content hash as read today: an upgrade or an edit may have altered it."""
        hashes = self.hashes | {"content": baseline_content} if self.shows_baseline else self.hashes
        return replace(self, hashes=hashes, stored_content=baseline_content)

    def to_json(self) -> dict[str, Any]:
        stated = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        nested = stated.keys() & {"masks", "clocks"}
        return stated | {name: list(map(asdict, stated[name])) for name in nested}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        masks = tuple(map(Mask.from_json, data.get("masks", ())))
        clocks = tuple(SupposedClock(**clock) for clock in data.get("clocks", ()))
        texts = {name: tuple(data.get(name, ())) for name in ("recent", "looked_for")}
        return cls(**{**data, **texts, "masks": masks, "clocks": clocks})


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchState:
    fields: Record = field(default_factory=dict)  # The last value seen of each field.
    missing: list[str] = field(default_factory=list)  # Fields that the page has stopped showing.
    alerted_fields: Record = field(default_factory=dict)
    alerted_version_id: int | None = None  # None while that is the baseline.
    failures: int = 0  # In a row.
    blind_checks: int = 0  # Good checks in a row with the same blind spot.
    moved_to: str | None = None
    cookies: str | None = field(default=None, repr=False)
    rate: dict[str, float] = field(default_factory=dict)  # The counts behind `--every auto`.
    site: dict[str, int] = field(default_factory=dict)  # The limits and the counts of the last whole crawl.
    crawl: dict[str, Any] = field(default_factory=dict, repr=False)  # How far an unfinished one has come.
    catalogue: dict[str, Any] = field(default_factory=dict, repr=False)  # Of `--gather`: `CatalogueState`.
    listing: ListState | None = field(default=None, repr=False)

    @property
    def shown_fields(self) -> Record:
        return {name: None if name in self.missing else value for name, value in self.fields.items()}

    def to_json(self) -> dict[str, Any]:
        stated = {name: value for name in self.__slots__ if (value := getattr(self, name))}
        return stated | {"listing": self.listing.to_json()} if self.listing else stated

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        listing = ListState(**data["listing"]) if "listing" in data else None
        return cls(**{**data, "listing": listing})


FAILURES_TO_BREAK = 3
BLIND_CHECKS_TO_TELL = 3
NEVER = datetime(9999, 1, 1, tzinfo=UTC)  # When a watch with no schedule is due.


@dataclass(frozen=True, slots=True, kw_only=True)
class Watch:
    id: int = 0  # 0 until it is stored.
    url: str
    options: WatchOptions = field(default_factory=WatchOptions)
    # The URL, proxy and targets that the owner gave, rather than the web app: those may be private.
    trusted: tuple[str, ...] = field(default=(), repr=False)
    title: str | None = None  # The page's own.
    paused: bool = False
    created_at: datetime
    next_check_at: datetime
    checked_at: datetime | None = None
    changed_at: datetime | None = None
    error: str | None = None  # Of the last check.
    page: PageState = field(default_factory=PageState, repr=False)
    state: WatchState = field(default_factory=WatchState, repr=False)
    revision: int = 0  # Every write checks and raises it, so that of two writers only one wins.

    @property
    def name(self) -> str:
        return self.options.name or self.title or self.url

    @property
    def shown_name(self) -> str:
        """For screens and feeds: a name is often the URL, and a title may repeat a secret of that."""
        return without_secrets(without_secrets_of(self.name, self.url))

    @property
    def fields(self) -> Record:
        """What the page showed when it was last read."""
        return self.state.shown_fields

    @property
    def warning(self) -> str | None:
        """Why checks that succeed may yet miss a change: something matches nothing, or a list goes on."""
        return self.page.blind_spot or self.page.list_warning or None

    @property
    def due_at(self) -> datetime | None:
        """None while no check will come by itself."""
        return None if self.paused or self.next_check_at >= NEVER else self.next_check_at

    @property
    def broken(self) -> bool:
        return self.state.failures >= FAILURES_TO_BREAK
