"""Keep what is good of an entry's settings, so that a bad one costs only itself."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar

from sitesift.errors import InputError
from sitesift.fetch.options import proxy_url
from sitesift.importers.entries import Entry
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import Defaults, WatchOptions
from sitesift.notify.targets import check_target
from sitesift.notify.templates import check_template
from sitesift.service.validation import check_address, check_defaults, check_options, tidied

T = TypeVar("T", WatchOptions, Defaults)

# These are good or bad only in the light of others, so they are tried after those.
_DEPENDENT = ("impersonate", "proxy", "steps", "site", "when")


class SettingsValidator:
    def __init__(self, policy: AddressPolicy | None) -> None:
        self._policy = policy
        # A template starts a process and a target may ask a name server, and many watches share them.
        self._objection = cache(self._objection_to)

    def vetted(self, entry: Entry, stored: T) -> T:
        """The entry's good settings. An option of which nothing is good stays as it is in `stored`."""
        wanted = self._deliverable(entry, stored)
        with suppress(InputError):
            return self._checked(stored.from_json(wanted), stored)
        options = stored.from_json({})
        for name in sorted(wanted, key=lambda name: _DEPENDENT.index(name) if name in _DEPENDENT else -1):
            good = []
            for part in _parts(wanted[name]):
                try:
                    self._checked(options.changed({name: part}), stored)
                    good.append(part)
                except InputError as error:
                    entry.note(name, str(error))
            if good or wanted[name]:
                value = _joined(good) if good else stored.to_json().get(name)
                try:
                    options = self._checked(options.changed({name: value}), stored)
                except InputError as error:
                    entry.note(name, str(error))
        return options

    def _deliverable(self, entry: Entry, stored: T) -> dict[str, Any]:
        wanted = {name: value for name, value in stored.to_json().items() if name in entry.unreadable}
        wanted |= entry.options
        if targets := wanted.get("notify"):
            good = [
                target
                for target in targets
                if target in stored.notify or self._passes(entry, "notify", target)
            ]
            wanted["notify"] = good or stored.notify
        template = wanted.get("template")
        if template and template != stored.template and not self._passes(entry, "template", template):
            wanted["template"] = stored.template
        return wanted

    def _passes(self, entry: Entry, option: str, value: str) -> bool:
        if objection := self._objection(option, value):
            entry.note(option, objection)
        return not objection

    def _objection_to(self, option: str, value: str) -> str | None:
        try:
            if option == "notify":
                check_target(value, self._policy)
            else:
                check_template(value)
        except InputError as error:
            return str(error)
        return None

    def _checked(self, options: T, stored: T) -> T:
        if isinstance(options, Defaults):
            check_defaults(replace(options, template=None))
            return options
        options = tidied(options)
        check_options(replace(options, template=None))
        if self._policy and options.proxy and options.proxy != stored.proxy:
            check_address(proxy_url(options.proxy, options), self._policy)
        return options


def _parts(value: object) -> list[Any]:
    """The value in pieces that can fail on their own."""
    if isinstance(value, dict):
        return [{name: item} for name, item in value.items()]
    return [[item] for item in value] if isinstance(value, list) else [value]


def _joined(parts: list[Any]) -> object:
    if isinstance(parts[0], dict):
        return {name: item for part in parts for name, item in part.items()}
    return [item for [item] in parts] if isinstance(parts[0], list) else parts[0]
