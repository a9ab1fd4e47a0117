"""The benches that someone is working at."""

from collections.abc import Callable
from threading import Lock

from sitesift.errors import NotFoundError
from sitesift.web.cache import BoundedCache
from sitesift.web.workbench.draft import WrapperDraft

MAX_DRAFTS = 10


class WrapperDrafts:
    def __init__(self) -> None:
        self._cache = BoundedCache[WrapperDraft](lambda kept: len(kept) > MAX_DRAFTS)
        self._changing = Lock()

    def keep(self, draft: WrapperDraft) -> WrapperDraft:
        return self._cache.keep(draft.id, draft)

    def get(self, draft_id: str) -> WrapperDraft:
        if draft := self._cache.get(draft_id):
            return draft
        raise NotFoundError("these pages have expired: give them again under Extract")

    def change(self, draft_id: str, change: Callable[[WrapperDraft], WrapperDraft]) -> WrapperDraft:
        """One at a time, so that a quick click does not undo a slow one."""
        with self._changing:
            return self.keep(change(self.get(draft_id)))
