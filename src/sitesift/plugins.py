"""What the author of a plug-in imports: a protocol for each kind, and the values that pass through them.

A plug-in is a class, named by an entry point. The parameters of its constructor are its own options, and a
`ValueError` from there refuses them. It is made anew for each use, and may be used in any thread.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, Protocol

__all__ = [
    "FetchRequest",
    "FetchResponse",
    "FetcherPlugin",
    "FilterPlugin",
    "FormatPlugin",
    "Notification",
    "RawPage",
    "TablePlugin",
    "TargetPlugin",
    "TextBlock",
]


@dataclass(frozen=True, kw_only=True)
class FetchRequest:
    url: str = field(repr=False)
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # For this URL's server alone.
    body: bytes | None = field(default=None, repr=False)
    timeout: float  # Seconds.
    max_bytes: int  # A larger body is refused, so there is no use in reading on.


@dataclass(frozen=True, kw_only=True)
class FetchResponse:
    body: bytes = field(default=b"", repr=False)  # Decompressed.
    status: int = 200
    headers: Mapping[str, str] | Iterable[tuple[str, str]] = field(default=(), repr=False)


class FetcherPlugin(Protocol):
    """In the group `sitesift.fetchers`. The constructor gets each `--fetcher-option` as a keyword.

    Only the owner may choose it, unless the class has `web_safe = True`.
    """

    def fetch(self, request: FetchRequest, /) -> FetchResponse:
        """Make one request, and return whatever the server answers: a redirect and an error too."""


@dataclass(frozen=True, kw_only=True)
class RawPage:
    body: bytes = field(repr=False)
    text: str = field(default="", repr=False)  # The body, decoded. Empty if it is binary.
    content_type: str = ""


@dataclass(frozen=True)
class TextBlock:
    """A paragraph, a row or a line: the unit in which changes are reported."""

    text: str
    heading: str | None = None  # The heading that it stands under.
    position: int | None = None  # Among the blocks that a filter was given. It ties an edit to its original.


class FormatPlugin(Protocol):
    """In the group `sitesift.formats`, under each media subtype and file suffix that it reads.

    The constructor gets the options of `--read-as NAME:KEY=VALUE,...` as keywords.
    """

    def read(self, page: RawPage, /) -> Iterable[TextBlock]:
        """The page's text. The same page must always give the same blocks."""


class FilterPlugin(Protocol):
    """In the group `sitesift.filters`. The constructor gets the ARGUMENT of `--filter NAME:ARGUMENT`."""

    def apply(self, blocks: Sequence[TextBlock], /) -> Iterable[TextBlock]:
        """The blocks to compare. Edit one with `dataclasses.replace`, which keeps its position."""


@dataclass(frozen=True, kw_only=True)
class Notification:
    title: str
    text: str  # Plain text. It quotes pages, so escape it for wherever it goes.
    link: str | None = None  # To the web app.
    events: Sequence[Mapping[str, Any]] = ()  # As in the JSON webhook. A digest has several.


class TargetPlugin(Protocol):
    """In the group `sitesift.targets`, under its URL scheme. The constructor gets the whole URL.

    Only the owner may choose it, unless the class has `web_safe = True`.
    """

    def send(self, notification: Notification, /) -> None:
        """Return once it has arrived. After any exception, it is kept and sent again later."""


class TablePlugin(Protocol):
    """In the group `sitesift.tables`, under a name that is also its files' suffix.

    The constructor gets the options of `--format NAME:KEY=VALUE,...` as keywords.
    """

    def write(
        self, stream: BinaryIO, columns: Sequence[str], rows: Iterable[Mapping[str, object]], /
    ) -> None:
        """Write these columns of each row, which may lack some, and leave the stream open."""
