"""A watch's options, with what its tags and the global defaults add."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from sitesift.check.fields import follows_records
from sitesift.errors import InputError
from sitesift.fetch.options import proxy_url
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import Defaults, WatchOptions
from sitesift.model.watches import Watch
from sitesift.settings import Settings

EVERYTHING = ""
# By tag: the defaults, and those of their targets that the owner named.
AllDefaults: TypeAlias = Mapping[str, tuple[Defaults, tuple[str, ...]]]


@dataclass(frozen=True, slots=True)
class EffectiveOptions:
    """What applies to a watch in the end."""

    options: WatchOptions
    policy: AddressPolicy
    trusted_targets: frozenset[str]


def effective_options(watch: Watch, defaults: AllDefaults, settings: Settings) -> EffectiveOptions:
    """Lists add up. Of any other option the watch's own wins, then a tag's, then the global one."""
    options, trusted = watch.options, set(watch.trusted)
    for tag in (*options.tags, EVERYTHING):
        if tag in defaults:
            inherited, trusted_targets = defaults[tag]
            options = replace(options, **_merged(options, inherited))
            trusted.update(trusted_targets)
    named = [watch.url] if watch.url in watch.trusted else []
    if options.proxy and options.proxy in watch.trusted:
        with suppress(InputError):  # The fetch reports an unusable proxy, as a failure of this watch alone.
            named.append(proxy_url(options.proxy, options))
    return EffectiveOptions(options, AddressPolicy.of(settings.allow_private, named), frozenset(trusted))


def expansion_for(options: WatchOptions) -> ExpansionLimits | None:
    """How far a browser expands the watch's list. None for a watch that follows no list."""
    if not (options.browser and (options.follows_items or follows_records(options))):
        return None
    follows_links = options.gather and (options.like or not follows_records(options))
    return ExpansionLimits(
        max_loads=options.max_index_pages - 1,
        max_rows=options.max_pages if follows_links else None,
        presses_links=not options.gather,
    )


def _merged(options: WatchOptions, inherited: Defaults) -> dict[str, Any]:
    own = vars(options)
    return {
        name: tuple(dict.fromkeys(own[name] + value)) if isinstance(value, tuple) else own[name] or value
        for name, value in vars(inherited).items()
    }
