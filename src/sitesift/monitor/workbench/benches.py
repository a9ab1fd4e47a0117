"""The benches that someone is working at."""

from collections.abc import Callable
from threading import Lock

from sitesift.errors import NotFoundError
from sitesift.monitor.workbench.bench import Bench

MOST_BENCHES = 10


class Benches:
    """Kept in memory. The oldest goes first."""

    def __init__(self) -> None:
        self._kept: dict[str, Bench] = {}
        self._lock = Lock()

    def keep(self, bench: Bench) -> Bench:
        with self._lock:
            self._kept[bench.id] = bench
            if len(self._kept) > MOST_BENCHES:
                del self._kept[next(iter(self._kept))]
        return bench

    def get(self, bench_id: str) -> Bench:
        if bench := self._kept.get(bench_id):
            return bench
        raise NotFoundError("these pages have expired: give them again under Extract")

    def change(self, bench_id: str, change: Callable[[Bench], Bench]) -> Bench:
        """One at a time, so that a quick click does not undo a slow one."""
        with self._lock:
            bench = self._kept[bench_id] = change(self.get(bench_id))
        return bench
