"""The rows that a browser adds to a run's index pages, or that "load more" links lead to. No I/O."""

from collections.abc import Set

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists.warnings import list_warning
from sitesift.model.expansion import EarlyStop

_OWN_LIMITS = (EarlyStop.LOADS, EarlyStop.ROWS)  # The run tells of these as of its other limits.


class Batches:
    """Items are named by their keys: a link, or a record's values."""

    def __init__(self) -> None:
        self.is_expanded = False  # A browser has tried to.
        self.loads = 0  # Each counts as an index page.
        self.stop: EarlyStop | None = None  # Why the last page that was not expanded to its end was not.
        self.warning = ""
        self.loaded: set[str] = set()  # The items that no plain index page has.
        self.is_behind_link = False  # A "load more" link led to the pages from here on.
        self._seen: set[str] = set()
        self._may_overlap = False

    def add(self, page: ParsedPage, items: Set[str], in_first_batch: Set[str]) -> set[str]:
        """Note an index page, and return those of its items that are repeats of an expanded page's.

        A page that grows as it is scrolled often keeps a "next" link, to rows that it has just loaded.
        """
        repeats = self._seen & items
        # A short page may have loaded further batches by itself. Elsewhere a table may really repeat a row.
        if not (self._may_overlap or (page.page.expansion and 2 * len(repeats) >= len(items))):
            repeats = set()
        plain = set() if self.is_behind_link else in_first_batch
        self.loaded = (self.loaded | (set(items) - self._seen)) - plain
        self._seen |= items
        self._may_overlap |= items != in_first_batch
        if expansion := page.page.expansion:
            self.is_expanded = True
            self.loads += expansion.loads
            self.stop = expansion.stop or self.stop
            if expansion.stop and expansion.stop not in _OWN_LIMITS:
                self.warning = list_warning(page)
        return repeats

    def end_at(self, page: ParsedPage) -> None:
        """No link leads on from this page, but a button that only a browser can press still may."""
        if not page.page.expansion:
            self.warning = list_warning(page)
