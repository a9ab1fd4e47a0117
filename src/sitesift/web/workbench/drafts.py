"""The benches that someone is working at."""

from collections.abc import Callable
from threading import Lock

from sitesift.errors import NotFoundError
from sitesift.web.recent import Recent
from sitesift.web.workbench.draft import WrapperDraft

MAX_DRAFTS = 10


class WrapperDrafts:
    def __init__(self) -> None:
        self._recent = Recent[WrapperDraft](lambda kept: len(kept) > MAX_DRAFTS)
        self._changing = Lock()

    def keep(self, bench: WrapperDraft) -> WrapperDraft:
        return self._recent.keep(bench.id, bench)

    def get(self, bench_id: str) -> WrapperDraft:
        if bench := self._recent.get(bench_id):
            return bench
        raise NotFoundError("these pages have expired: give them again under Extract")

    def change(self, bench_id: str, change: Callable[[WrapperDraft], WrapperDraft]) -> WrapperDraft:
        """One at a time, so that a quick click does not undo a slow one."""
        with self._changing:
            return self.keep(change(self.get(bench_id)))
