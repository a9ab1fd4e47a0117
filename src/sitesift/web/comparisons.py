"""Two stored versions of a watch, compared once for all the requests that show them."""

from dataclasses import dataclass

from sitesift.cache import LruCache
from sitesift.document import Document
from sitesift.model.changes import Change
from sitesift.model.history import Version
from sitesift.model.watches import Watch
from sitesift.service import Service

_MAX_KEPT = 3  # Each holds two parsed pages.


@dataclass(frozen=True, slots=True)
class VersionComparison:
    watch: Watch
    old_version: Version
    new_version: Version
    changes: tuple[Change, ...]
    old: Document
    new: Document


class Comparisons:
    def __init__(self, service: Service) -> None:
        self._history = service.history
        self._cache = LruCache[VersionComparison](_MAX_KEPT)

    def fresh(self, watch: Watch, old_id: int | None, new_id: int | None) -> VersionComparison:
        """Compare two versions under the watch's current options and masks, and cache the result."""
        old, new = self._history.pair(watch, old_id, new_id)
        diff, before, after = self._history.compare(watch, old, new)
        return self._cache.put(
            (watch.id, old.id, new.id), VersionComparison(watch, old, new, diff.changes, before, after)
        )

    def as_shown(self, watch: Watch, old_id: int, new_id: int) -> VersionComparison:
        """The cached comparison if there is one, so that a change keeps the number it had on the screen."""
        return self._cache.get((watch.id, old_id, new_id)) or self.fresh(watch, old_id, new_id)
