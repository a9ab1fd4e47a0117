"""Follow the requests that a page makes while its list is scrolled or its button is pressed."""

from time import monotonic

from playwright.async_api import Page, Request, Response
from yarl import URL

_FOR_DATA = ("xhr", "fetch")
# Other errors, such as 400 and 404, are how many sites answer a request past the list's end.
_REFUSALS = (401, 403, 408, 429)


class ListRequests:
    """Tells those that may bring rows from those of trackers, by their site."""

    def __init__(self, page: Page) -> None:
        self.made = False  # Like `answered` and `failed`, since the last `reset`.
        self.answered = False
        self.failed = False
        self._pending: dict[Request, float] = {}  # With the time that each began.
        self._sites = {_site_of(page.url)}
        self._answering: set[str] = set()
        page.on("request", self._began)
        page.on("response", self._responded)
        page.on("requestfinished", self._finished)
        page.on("requestfailed", self._broke)

    @property
    def any_pending(self) -> bool:
        return bool(self._pending)

    def own_pending(self, *, begun_by: float) -> bool:
        """Whether the page's own site, or one that has brought rows, has yet to answer such a request."""
        return any(self._is_own(request) for request, began in self._pending.items() if began <= begun_by)

    def reset(self, *, brought_rows: bool) -> None:
        if brought_rows and len(self._answering) == 1:
            self._sites |= self._answering
        self._answering = set()
        self.made = self.answered = self.failed = False

    def abandon(self) -> None:
        """Wait no more for those that are pending."""
        self._pending.clear()

    def _is_own(self, request: Request) -> bool:
        return _site_of(request.url) in self._sites

    def _began(self, request: Request) -> None:
        if request.resource_type in _FOR_DATA:
            self._pending[request] = monotonic()
            self.made = True

    def _responded(self, response: Response) -> None:
        if response.request in self._pending and (response.status in _REFUSALS or response.status >= 500):
            self.failed |= self._is_own(response.request)

    def _finished(self, request: Request) -> None:
        if request in self._pending:
            del self._pending[request]
            self._answering.add(_site_of(request.url))
            self.answered = True

    def _broke(self, request: Request) -> None:
        if request in self._pending:
            del self._pending[request]
            self.failed |= self._is_own(request) and request.failure != "net::ERR_ABORTED"


def _site_of(url: str) -> str:
    """Roughly, so that api.example.com belongs to www.example.com."""
    return ".".join((URL(url).raw_host or "").split(".")[-2:])
