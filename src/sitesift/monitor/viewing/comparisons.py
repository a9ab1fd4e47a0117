"""Two stored versions of a watch, compared once for all the requests that show them."""

from collections import OrderedDict
from dataclasses import dataclass
from threading import Lock

from sitesift.document import Document
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import Event, Version
from sitesift.model.watches import Watch
from sitesift.monitor.service import Service

_MOST_KEPT = 3  # Each holds two parsed pages.
_SHORT_TEXT = 30  # Less is mostly a menu entry, a date or a label.


@dataclass(frozen=True, slots=True)
class Comparison:
    watch: Watch
    old_version: Version
    new_version: Version
    changes: tuple[Change, ...]
    old: Document
    new: Document


class Comparisons:
    def __init__(self, service: Service) -> None:
        self._archive = service.archive
        self._kept: OrderedDict[tuple[int, int, int], Comparison] = OrderedDict()
        self._lock = Lock()

    def fresh(self, watch: Watch, old_id: int | None, new_id: int | None) -> Comparison:
        """Under the watch's options and masks as they are now."""
        old, new = self._archive.pair(watch, old_id, new_id)
        diff, before, after = self._archive.compare(watch, old, new)
        comparison = Comparison(watch, old, new, diff.changes, before, after)
        with self._lock:
            self._kept[watch.id, old.id, new.id] = comparison
            self._kept.move_to_end((watch.id, old.id, new.id))
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
        return comparison

    def as_shown(self, watch: Watch, old_id: int, new_id: int) -> Comparison:
        """As it was last made, so that the number of a change still means what it did on the screen."""
        return self._kept.get((watch.id, old_id, new_id)) or self.fresh(watch, old_id, new_id)


def telling_changes(service: Service, event: Event) -> list[Change]:
    """The two changes of content that say most about an event: what came, and at some length."""
    if not (event.old_version_id and event.new_version_id):
        return []
    watch = service.watches.get(event.watch_id)
    diff = service.archive.compare(
        watch, *service.archive.pair(watch, event.old_version_id, event.new_version_id)
    )[0]
    content = (change for change in diff.changes if change.kind is Kind.CONTENT)
    by_text = {change.new or change.old or "": change for change in content}

    def dullness(text: str) -> tuple[bool, ...]:
        return text.startswith("[image]"), by_text[text].op is not Op.ADDED, len(text) < _SHORT_TEXT

    return [by_text[text] for text in sorted(by_text, key=dullness)[:2]]
