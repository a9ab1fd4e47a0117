"""The benches that someone is working at."""

from collections.abc import Callable
from threading import Lock

from sitesift.errors import NotFoundError
from sitesift.web.recent import Recent
from sitesift.web.workbench.draft import Bench

MOST_BENCHES = 10


class Benches:
    def __init__(self) -> None:
        self._recent = Recent[Bench](lambda kept: len(kept) > MOST_BENCHES)
        self._changing = Lock()

    def keep(self, bench: Bench) -> Bench:
        return self._recent.keep(bench.id, bench)

    def get(self, bench_id: str) -> Bench:
        if bench := self._recent.get(bench_id):
            return bench
        raise NotFoundError("these pages have expired: give them again under Extract")

    def change(self, bench_id: str, change: Callable[[Bench], Bench]) -> Bench:
        """One at a time, so that a quick click does not undo a slow one."""
        with self._changing:
            return self.keep(change(self.get(bench_id)))
