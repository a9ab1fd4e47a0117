"""The way through an index's pages: which comes next, and which were lost. No I/O."""

from collections.abc import Hashable

from sitesift.document.urls import without_tracking
from sitesift.errors import FetchError, MismatchError, SitesiftError
from sitesift.gather.empty_pages import DeadEnd, Ending, NoItemsError
from sitesift.gather.failures import PageFailure
from sitesift.gather.links import IndexPage, pages_after
from sitesift.model.urls import without_credentials

MAX_MISSES_IN_A_ROW = 3  # Then the site is down, or its pager counts more pages than it has.


class Pagination:
    """Follows "next" links, and goes round a page that brings nothing by the pager's other links."""

    def __init__(self) -> None:
        self.lost: list[PageFailure] = []
        self.dead_end: DeadEnd | None = None  # The first "next" page that brought no items.
        self._visited: set[str] = set()  # Like the other links here, without tracking parameters.
        self._contents: set[Hashable] = set()
        self._pager: dict[str, bool] = {}  # The links of all pagers so far, and whether each is numbered.
        self._in_doubt: list[PageFailure] = []  # They are the list's end, unless a later page has items.
        self._first_miss = ""
        self._misses_in_a_row = 0

    def visit(self, *urls: str) -> None:
        self._visited.update(map(without_tracking, urls))

    def is_unvisited(self, url: str) -> bool:
        return without_tracking(url) not in self._visited

    def is_repeat(self, content: Hashable) -> bool:
        """Past its end, many a site serves its first or its last page again."""
        is_known = content in self._contents
        self._contents.add(content)
        return is_known

    def found_items(self, page: IndexPage) -> None:
        self._pager = page.pager_links() | self._pager
        self.lost += self._in_doubt
        self._in_doubt, self._misses_in_a_row = [], 0
        self.dead_end = self.dead_end and self.dead_end._replace(ending=Ending.GAP)

    def found_nothing(self, url: str, ending: Ending) -> None:
        is_lost = ending is Ending.OTHER or self._pager.get(without_tracking(url))
        failure = PageFailure(without_credentials(url), NoItemsError.of(ending))
        (self.lost if is_lost else self._in_doubt).append(failure)
        self._miss(url, ending)

    def failed(self, url: str, error: SitesiftError) -> None:
        self.lost.append(PageFailure(without_credentials(url), error))
        is_gone = isinstance(error, FetchError) and error.gone
        self._miss(
            url, Ending.GONE if is_gone else Ending.OTHER if isinstance(error, MismatchError) else None
        )

    def next_page(self, page: IndexPage | None, number: int) -> str | None:
        """After the `number`th page, which is None if its own links are of no use."""
        if page and (following := page.next_page(number, self._visited)):
            return following
        if not self._first_miss or self._misses_in_a_row >= MAX_MISSES_IN_A_ROW:
            return None
        return next(iter(pages_after(self._first_miss, self._pager.keys() - self._visited)), None)

    def _miss(self, url: str, ending: Ending | None) -> None:
        self._first_miss = self._first_miss or without_tracking(url)
        self._misses_in_a_row += 1
        if ending and not self.dead_end:
            self.dead_end = DeadEnd(without_credentials(url), ending)
