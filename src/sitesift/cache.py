"""An in-memory cache of limited size."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")


class LruCache(Generic[V]):
    """Drops the least recently used values. Thread-safe. By default `capacity` counts values."""

    def __init__(self, capacity: int, size_of: Callable[[V], int] = lambda _: 1) -> None:
        self._capacity = self._free = capacity
        self._size_of = size_of
        self._values: OrderedDict[Hashable, V] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: V) -> V:
        """Store the value, unless it is larger than the whole cache, and return it."""
        with self._lock:
            self._pop(key)
            if (size := self._size_of(value)) <= self._capacity:
                self._values[key] = value
                self._free -= size
            while self._free < 0:
                self._pop(next(iter(self._values)))
        return value

    def pop(self, key: Hashable) -> V | None:
        with self._lock:
            return self._pop(key)

    def _pop(self, key: Hashable) -> V | None:
        if (value := self._values.pop(key, None)) is not None:
            self._free += self._size_of(value)
        return value
