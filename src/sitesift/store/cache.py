"""A cache that is bounded by the size of what it holds."""

from collections import OrderedDict
from collections.abc import Hashable
from sys import getsizeof
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V", bytes, str)


class SizedCache(Generic[V]):
    """Forgets what was used longest ago. Safe to share between threads."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._most_bytes = most_bytes
        self._values: OrderedDict[Hashable, V] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> V | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: Hashable, value: V) -> None:
        with self._lock:
            if key in self._values or getsizeof(value) > self._most_bytes:
                return
            self._values[key] = value
            self._room -= getsizeof(value)
            while self._room < 0:
                self._room += getsizeof(self._values.popitem(last=False)[1])

    def drop(self, key: Hashable) -> None:
        with self._lock:
            if key in self._values:
                self._room += getsizeof(self._values.pop(key))
