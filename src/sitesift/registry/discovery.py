"""Read the entry points of the installed distributions, once in a process. Nothing is imported."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, distributions

from sitesift.registry.plugin import Plugin

log = logging.getLogger(__name__)


@cache
def plugins_in(group: str, kind: str, method: str) -> list[Plugin]:
    found = (Plugin(kind, entry, owner, method) for entry, owner in _entry_points() if entry.group == group)
    return sorted(found, key=lambda plugin: (plugin.name, plugin.distribution))


def _entry_points() -> Iterator[tuple[EntryPoint, str]]:
    """Ours, each with its distribution. `entry_points()` would fail for all if one's file were damaged."""
    seen: set[str] = set()
    for distribution in distributions():
        try:
            entries = [entry for entry in distribution.entry_points if entry.group.startswith("sitesift.")]
            if not entries:
                continue
            name = re.sub(r"[-_.]+", "-", distribution.name).lower()
            owner = f"{name} {distribution.version}"
        except (OSError, TypeError, ValueError, KeyError) as error:
            log.debug("a distribution's metadata cannot be read", exc_info=error)
            continue
        if name not in seen:  # Of two copies, the first on the path is the one that gets imported.
            seen.add(name)
            yield from ((entry, owner) for entry in entries)
