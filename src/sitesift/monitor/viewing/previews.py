"""Pages that someone is looking at before there is a watch. They are kept in memory, for a while."""

import secrets
from dataclasses import dataclass, field
from threading import Lock

from sitesift.blocking import wait_for
from sitesift.errors import NotFoundError
from sitesift.fetch.fetcher import Fetcher
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.watches import Watch
from sitesift.monitor.inheritance import terms_of
from sitesift.monitor.service import Service

MOST_PREVIEWS = 100
MOST_PREVIEW_BYTES = 100_000_000  # Of all together. The oldest go first.


@dataclass(frozen=True, slots=True)
class Preview:
    page: Page
    watch: Watch | None = None  # Not stored: it holds the URL and how it was asked for. None for a file.
    id: str = field(default_factory=lambda: secrets.token_hex(12))


class Previews:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._kept: dict[str, Preview] = {}
        self._lock = Lock()

    def fetch(self, url: str, options: WatchOptions) -> Preview:
        """Under the service's address policy, as a watch with these options would."""
        self._service.watches.vet(options)
        watch = self._service.watches.unstored(url, options)
        return self.keep(wait_for(self._page_of(watch)), watch)

    def keep(self, page: Page, watch: Watch | None = None) -> Preview:
        preview = Preview(page, watch)
        with self._lock:
            self._kept[preview.id] = preview
            while len(self._kept) > MOST_PREVIEWS or self._size() > MOST_PREVIEW_BYTES:
                del self._kept[next(iter(self._kept))]
        return preview

    def get(self, preview_id: str) -> Preview:
        if preview := self._kept.get(preview_id):
            return preview
        raise NotFoundError("this look at the page has expired: give its address again")

    def _size(self) -> int:
        return sum(len(preview.page.body) for preview in self._kept.values())

    async def _page_of(self, watch: Watch) -> Page:
        settings = self._service.settings
        async with Fetcher(settings) as fetcher:
            return (await fetcher.fetch(watch.url, watch.options, terms_of(watch, {}, settings).policy)).page
