"""Expanding a page's list in the browser: pressing "load more" and scrolling until nothing new comes."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True, slots=True, kw_only=True)
class ExpansionLimits:
    """Asks a fetch to expand the page's list. The limits on a fetch's time and a page's size apply too."""

    max_loads: int | None = None  # Batches of rows after the first.
    max_rows: int | None = None  # In those batches.
    presses_links: bool = True  # False where the caller follows a link to the next page itself.
    delay: float = 0  # Seconds between batches. The fetcher sets it to the host's delay.


class EarlyStop(StrEnum):
    """Why a list was not expanded to its end."""

    LOADS = "loads"
    ROWS = "rows"
    TIME = "time"
    SIZE = "size"
    FAILED = "failed"  # The request for the next rows failed, or was never answered.
    LEAVES = "leaves"  # The button would submit a form or leave the page.


@dataclass(frozen=True, slots=True, kw_only=True)
class Expansion:
    """What came of expanding a list."""

    loads: int = 0
    stop: EarlyStop | None = None
    # The page's body before it was expanded, if that added any rows.
    first_batch: bytes | None = field(default=None, repr=False)

    def before(self) -> "Expansion":
        """What holds for the page as it was at first: its list is cut short if there proved to be more."""
        return Expansion(stop=EarlyStop.LOADS if self.first_batch else self.stop)
