"""Pages fetched or uploaded for the picker and the workbench. The most recent are kept in memory."""

import secrets
from dataclasses import dataclass, field

from sitesift.cache import LruCache
from sitesift.errors import NotFoundError
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.watches import Watch
from sitesift.service import Service, required

MAX_PREVIEWS = 100
MAX_PREVIEW_BYTES = 100_000_000  # Of all together.


@dataclass(frozen=True, slots=True)
class Preview:
    page: Page
    watch: Watch | None = None  # Not stored: it holds the URL and how it was asked for. None for a file.
    id: str = field(default_factory=lambda: secrets.token_hex(12))


class Previews:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._cache = LruCache(MAX_PREVIEW_BYTES, _size_of)

    def fetch(self, url: str, options: WatchOptions) -> Preview:
        """Fetch and keep a page as a watch with these options would, under the address policy."""
        [(watch, page)] = self._service.pages.fetch([url], options)
        return self.keep(required(page), watch)

    def keep(self, page: Page, watch: Watch | None = None) -> Preview:
        return self.restore(Preview(page, watch))

    def restore(self, preview: Preview) -> Preview:
        """Keep a preview under the id that it has, as when a stored draft is opened."""
        return self._cache.put(preview.id, preview)

    def get(self, preview_id: str) -> Preview:
        if preview := self._cache.get(preview_id):
            return preview
        raise NotFoundError("this look at the page has expired: give its address again")


def _size_of(preview: Preview) -> int:
    return max(len(preview.page.body), MAX_PREVIEW_BYTES // MAX_PREVIEWS)
