"""Which plug-ins are installed or wanted, whether each can be loaded, and which watches use it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from sitesift.check.options import AllDefaults, effective_options
from sitesift.document.filters import FILTERS
from sitesift.document.formats import DOCUMENT_FORMATS
from sitesift.errors import InputError
from sitesift.fetch.registry import FETCHERS
from sitesift.model.options import WatchOptions
from sitesift.model.watches import Watch
from sitesift.notify.targets import TARGETS, scheme_of
from sitesift.registry import Registry, split_choice
from sitesift.settings import Settings
from sitesift.tables import TABLE_FORMATS

REGISTRIES: tuple[Registry[Any], ...] = (FETCHERS, DOCUMENT_FORMATS, FILTERS, TARGETS, TABLE_FORMATS)


class PluginReport(NamedTuple):
    works: bool
    description: str  # Its name, or what is wrong with it.
    watch_ids: list[int]


def plugin_reports(
    watches: Iterable[Watch], defaults: AllDefaults, settings: Settings
) -> Iterator[PluginReport]:
    """Imports every plug-in."""
    users: defaultdict[Registry[Any], dict[str, list[int]]] = defaultdict(dict)
    for watch in watches:
        for registry, name in _choices(watch, effective_options(watch, defaults, settings).options):
            if name not in registry.built_in:
                users[registry].setdefault(name, []).append(watch.id)
    for registry in REGISTRIES:
        yield from _reports_of(registry, users[registry])


def _choices(watch: Watch, options: WatchOptions) -> set[tuple[Registry[Any], str]]:
    choices: list[tuple[Registry[Any], str]] = [
        (FETCHERS, options.fetcher_name),
        (DOCUMENT_FORMATS, split_choice(options.read_as or watch.page.format_plugin)[0]),
        *((FILTERS, split_choice(step)[0]) for step in options.filters),
        *((TARGETS, scheme_of(target)) for target in options.notify),
    ]
    return {(registry, name) for registry, name in choices if name}


def _reports_of(registry: Registry[Any], users: dict[str, list[int]]) -> Iterator[PluginReport]:
    for plugin in registry.plugins():
        watch_ids = users.get(plugin.name, [])
        try:
            registry.check(plugin)
        except InputError as error:
            yield PluginReport(False, str(error), watch_ids)
        else:
            yield PluginReport(True, str(plugin), watch_ids)
    for name, watch_ids in users.items():
        if not registry.has_plugin(name):
            yield PluginReport(False, f"no installed plug-in has the {registry.kind} {name!r}", watch_ids)
