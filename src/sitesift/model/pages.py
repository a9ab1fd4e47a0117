"""A page as it arrived, before anything has read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from typing import NamedTuple, Self

from propcache import cached_property

from sitesift.model.expansion import Expansion
from sitesift.model.times import http_date
from sitesift.model.urls import web_url, without_credentials

MAX_PAGE_BYTES = 20_000_000
_LARGE_PAGE_BYTES = 2_000_000


@dataclass(frozen=True)
class Page:
    body: bytes = field(repr=False)
    address: str = ""  # The URL after redirects, or a file's path.
    content_type: str = ""
    encoding: str | None = None  # Set when it is known better than the page knows it.
    expansion: Expansion | None = field(default=None, compare=False)  # If a browser expanded its list.

    def __hash__(self) -> int:
        return hash((self.address, len(self.body), self.body[-1000:]))  # Hashing a whole body is slow.

    @classmethod
    def of_markup(cls, markup: str | bytes, address: str = "") -> "Page":
        if isinstance(markup, bytes):
            return cls(markup, address)
        return cls(markup.encode(errors="replace"), address, encoding="utf-8")

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the body."""
        return sha256(self.body).hexdigest()

    @property
    def first_batch(self) -> "Page | None":
        """The page as it was before a browser added rows to its list, if one did."""
        body = self.expansion.first_batch if self.expansion else None
        return replace(self, body=body, expansion=None) if body else None

    @property
    def is_cut_short(self) -> bool:
        """Whether a browser stopped before the end of its list."""
        return bool(self.expansion and self.expansion.stop)

    @property
    def is_large(self) -> bool:
        """Two versions of such a page take over a quarter of a second to compare."""
        return len(self.body) > _LARGE_PAGE_BYTES

    @cached_property
    def max_tags(self) -> int:
        """How many tags it has at most."""
        return self.body.count(b"<")


class SuppliedPage(NamedTuple):
    """A page that the caller fetched, which takes the place of a fetch of ours."""

    page: Page  # With no address, it has the watch's.
    refetches: tuple[Page, ...] = ()  # The same page, fetched again straight afterwards.
    status: int = 200

    @classmethod
    def of(
        cls, pages: Sequence[Page], url: str | None = None, content_type: str = "", status: int = 200
    ) -> Self:
        """From fetches of one page. `url` is its address after redirects."""
        address = without_credentials(web_url(url)) if url else ""
        first, *others = (replace(page, address=address, content_type=content_type) for page in pages)
        return cls(first, tuple(others), status)


class Validators(NamedTuple):
    """What makes a request conditional. They mean something only to the URL that issued them."""

    url: str
    etag: str | None = None
    last_modified: str | None = None


@dataclass(frozen=True, slots=True)
class FetchResult:
    """A fetch that worked: a page, or word that the page is as it was."""

    page: Page
    fetched_at: datetime
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)  # Names in lower case; never Set-Cookie.
    moved_to: str | None = None  # Where a chain of only permanent redirects led.
    cookies: str | None = field(default=None, repr=False)  # The jar afterwards, in the cookies.txt format.
    screenshot: bytes | None = field(default=None, repr=False)
    refresh_stub: Page | None = None  # The first page on the way whose refresh was followed.
    # From a browser: the page as earlier releases read it, with its consent dialog, and no frame's or shadow
    # root's content.
    unflattened: Page | None = None

    def as_unflattened(self) -> "FetchResult":
        return replace(self, page=self.unflattened or self.page, unflattened=None)

    @property
    def not_modified(self) -> bool:
        return self.status == 304

    @property
    def validators(self) -> Validators:
        return Validators(self.page.address, self.headers.get("etag"), self.headers.get("last-modified"))

    @property
    def server_time(self) -> datetime:
        """When the server says that it answered, which is what clocks on the page follow."""
        return http_date(self.headers.get("date", "")) or self.fetched_at
