"""Run a transaction again when the server has ended it to break a deadlock."""

import time
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

from sitesift.store.errors import DeadlockError

T = TypeVar("T")

RETRY_SECONDS = (0.05, 0.2, 0.5, 1.0)


def retried(work: Callable[[], T]) -> T:
    """`work` must be a whole transaction, and not a part of one."""
    for seconds in RETRY_SECONDS:
        try:
            return work()
        except DeadlockError:
            time.sleep(seconds)
    return work()


def retrying_deadlocks(cls: type[T]) -> type[T]:
    """Retry each public method of a class that keeps its Database in `_database`."""
    for name, member in list(vars(cls).items()):
        if isfunction(member) and not name.startswith("_"):
            setattr(cls, name, _retrying(member))
    return cls


def _retrying(method: Callable[..., T]) -> Callable[..., T]:
    @wraps(method)
    def call(self: Any, *arguments: Any, **options: Any) -> T:
        # A second try would find an iterator used up.
        given = [list(one) if isinstance(one, Iterator) else one for one in arguments]
        result: T = self._database.retried(lambda: method(self, *given, **options))
        return result

    return call
