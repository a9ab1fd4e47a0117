"""Watch web pages and pull data out of them, with no selectors to write.

The names in `__all__` are public, and nothing else is. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sitesift.api.async_monitor import AsyncMonitor
    from sitesift.api.diffs import diff
    from sitesift.api.gathering import gather_rows
    from sitesift.api.monitor import Monitor
    from sitesift.api.readings import read
    from sitesift.api.wrappers import Wrapper, learn
    from sitesift.errors import FetchError, InputError, MismatchError, NotFoundError, SitesiftError
    from sitesift.extract.readings import Reading
    from sitesift.model.changes import Change, Diff
    from sitesift.model.history import Event, Version
    from sitesift.model.outcomes import CheckResult
    from sitesift.model.watches import Watch

__all__ = [
    "AsyncMonitor",
    "Change",
    "CheckResult",
    "Diff",
    "Event",
    "FetchError",
    "InputError",
    "MismatchError",
    "Monitor",
    "NotFoundError",
    "Reading",
    "SitesiftError",
    "Version",
    "Watch",
    "Wrapper",
    "diff",
    "gather_rows",
    "learn",
    "read",
]

_HOMES = {
    "api.diffs": ["diff"],
    "api.wrappers": ["Wrapper", "learn"],
    "errors": ["FetchError", "InputError", "MismatchError", "NotFoundError", "SitesiftError"],
    "api.readings": ["read"],
    "extract.readings": ["Reading"],
    "api.gathering": ["gather_rows"],
    "model.changes": ["Change", "Diff"],
    "model.history": ["Event", "Version"],
    "model.outcomes": ["CheckResult"],
    "model.watches": ["Watch"],
    "api.monitor": ["Monitor"],
    "api.async_monitor": ["AsyncMonitor"],
}

if not TYPE_CHECKING:  # Or type checkers would accept any name at all.

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"sitesift.{module}"), name)
        raise AttributeError(f"module 'sitesift' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
