"""A thread-safe cache in memory, which drops its oldest items while it has too many."""

from collections.abc import Callable, Collection, Hashable
from threading import Lock
from typing import Generic, TypeVar

Item = TypeVar("Item")


class BoundedCache(Generic[Item]):
    def __init__(self, too_many: Callable[[Collection[Item]], bool]) -> None:
        self._too_many = too_many
        self._kept: dict[Hashable, Item] = {}
        self._lock = Lock()

    def keep(self, key: Hashable, item: Item) -> Item:
        """Store an item as the newest, and return it."""
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = item
            while self._too_many(self._kept.values()):
                del self._kept[next(iter(self._kept))]
        return item

    def get(self, key: Hashable) -> Item | None:
        with self._lock:
            return self._kept.get(key)
