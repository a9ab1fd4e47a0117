"""Work out what each entry should become. What is slow or may fail is done here, before any write."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeVar

from sitesift.document.text import normalise
from sitesift.errors import InputError
from sitesift.fetch.options import proxy_url
from sitesift.importers import loose
from sitesift.importers.entries import Entry
from sitesift.importers.history import with_history
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import Defaults, FetchOptions, WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.urls import web_url
from sitesift.model.watches import Watch
from sitesift.notify.targets import check_target
from sitesift.notify.templates import check_template
from sitesift.service import Service
from sitesift.service.identities import Identities, key_from
from sitesift.service.placeholders import Placeholders, is_placeholder
from sitesift.service.trust import (
    check_fetcher_access,
    check_fetcher_request,
    check_private_access,
    goes_elsewhere,
    same_server,
)
from sitesift.service.validation import (
    check_address,
    check_defaults,
    check_options,
    split_credentials,
    tidied,
)

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
T = TypeVar("T", WatchOptions, Defaults)

# Whether these are valid depends on other options, so they are checked last.
_DEPENDENT = ("impersonate", "proxy", "steps", "site", "when")
_FETCHER_OPTIONS = ("fetcher", "fetcher_options")
# Stands in for a proxy that cannot be used, so that no fetch goes around it. RFC 6761 reserves the name.
MISSING_PROXY = "socks5h://proxy-not-imported.invalid"
_NEEDS_PROXY = "the watch is paused, and cannot fetch until you edit it to set or clear --proxy"


@dataclass
class ImportPlan:
    entry: Entry
    is_own_format: bool
    key: str
    stored: Watch | None  # What an earlier import or export knew by that key.
    new: NewWatch | None = None  # None if the entry is refused.
    duplicate_of: Watch | None = None  # Another watch of its page, for which it is not added.


class Planner:
    def __init__(self, service: Service, identities: Identities, placeholders: Placeholders) -> None:
        self._service = service
        self._identities = identities
        self._placeholders = placeholders
        self._validator = SettingsValidator(service.policy)
        self._name_counts: Counter[str] = Counter()

    def identify(self, entry: Entry, is_own_format: bool) -> ImportPlan:
        """Find the entry's watch, if it has one yet, and fill in its placeholders."""
        if not is_own_format:
            _clean_labels(entry.options)
            key = key_from(entry.url, entry.key or entry.options)
            return ImportPlan(entry, is_own_format, key, self._identities.find(key))
        key = entry.key or self._key_by_name(entry)
        stored = self._identities.find(key)
        former = {"url": stored.url, **self._reusable(stored, entry).to_json()} if stored else {}
        given = {"url": entry.url, **entry.options}
        entry.options = self._placeholders.filled(given, former)
        steps = list(map(str, loose.items(entry.options.get("steps"))))
        if stored and self._service.policy and goes_elsewhere(steps, stored):
            entry.options = self._placeholders.filled(given, former | {"steps": []})
        entry.url = entry.options.pop("url")
        return ImportPlan(entry, is_own_format, key, stored)

    def complete(self, plan: ImportPlan) -> None:
        entry, stored = plan.entry, plan.stored
        if entry.refusal:
            return
        try:
            web_url(entry.url)
        except InputError:  # Its message repeats the address, which may be anything.
            entry.refusal = "its address is no http or https URL" if entry.url else "it has no URL"
            return
        paused = stored.paused if stored and "paused" in entry.unreadable else entry.paused
        try:
            watch = self._watch(plan)
        except InputError as error:
            entry.refusal = str(error).replace(entry.url, "its address")
            return
        if watch.options.proxy == MISSING_PROXY:
            paused = True
            if plan.is_own_format or not stored:
                entry.note("proxy", _NEEDS_PROXY)
        watch = replace(watch, paused=paused, title=entry.title)
        plan.new = NewWatch(watch) if stored else with_history(watch, entry.history)

    def defaults(self, tag: str, entry: Entry) -> Defaults:
        stored = self._service.defaults.get(tag)
        entry.options = self._placeholders.filled(entry.options, stored.to_json())
        return self._validator.validated(entry, stored)

    def _reusable(self, stored: Watch, entry: Entry) -> WatchOptions:
        """The stored options that the entry may reuse. An upload cannot send secrets to a new server."""
        proxy = entry.options.get("proxy") or ""
        same_route = proxy in ("", stored.options.proxy) or is_placeholder(proxy)
        same_route = same_route and _keeps_fetcher(entry.options, stored.options)
        if self._service.policy is None or (same_route and same_server(entry.url, stored.url)):
            return stored.options
        return replace(stored.options, **vars(FetchOptions()))

    def _key_by_name(self, entry: Entry) -> str:
        name = key_from(entry.url, entry.options.get("name"))
        self._name_counts[name] += 1
        return key_from(name, self._name_counts[name])

    def _watch(self, plan: ImportPlan) -> Watch:
        entry, stored = plan.entry, plan.stored if plan.is_own_format else None
        former = self._reusable(stored, entry) if stored else WatchOptions()
        entry.options |= _wrapper_to_keep(entry.options, former)
        url, options = split_credentials(entry.url, self._validator.validated(entry, former))
        if not options.proxy and (entry.options.get("proxy") or "proxy" in entry.unreadable):
            options = replace(options, proxy=MISSING_PROXY)
        if stored:
            check_private_access(stored, url, options, self._service.policy)
            check_fetcher_request(stored, url, options, self._service.policy)
        if stored and url == stored.url:  # It may be a private address that the owner named.
            watch = replace(stored, options=options)
        else:
            watch = self._service.watches.build(url, options)
        # Fields that wait for a proxy are learned by the edit that gives it.
        if not options.fields or options.wrapper or options.proxy == MISSING_PROXY:
            return watch
        [drafted] = self._service.watches.drafts([watch], options)
        if drafted.error is None:
            return replace(watch, options=drafted.new.watch.options)
        entry.note("fields", str(drafted.error))
        entry.options |= {"fields": former.fields, "wrapper": former.wrapper}
        return self._watch(plan)


def _keeps_fetcher(wanted: dict[str, Any], stored: WatchOptions) -> bool:
    """Whether the entry has no plug-in to fetch with, or the stored one with nothing new in its options."""
    own = wanted.get("fetcher_options", {})
    are_unchanged = own.keys() == stored.fetcher_options.keys() and all(map(is_placeholder, own.values()))
    return not wanted.get("fetcher") or (wanted["fetcher"] == stored.fetcher and are_unchanged)


def _clean_labels(options: dict[str, Any]) -> None:
    """Names and tags in one Unicode form, so that a search finds them, and with no control codes."""
    if "name" in options:
        options["name"] = normalise(_CONTROLS.sub("", options["name"]))
    if "tags" in options:
        options["tags"] = [normalise(_CONTROLS.sub("", tag)) for tag in options["tags"]]


def _wrapper_to_keep(wanted: dict[str, Any], former: WatchOptions) -> dict[str, str | None]:
    """Keep a wrapper that was learned from example values, unless those values change."""
    if not (former.fields and wanted.get("fields")) or wanted.get("wrapper") not in (None, former.wrapper):
        return {}
    return {"wrapper": former.wrapper if wanted["fields"] == former.fields else None}


class SettingsValidator:
    """Keeps an entry's valid settings, and notes each invalid one in place of refusing the entry."""

    def __init__(self, policy: AddressPolicy | None) -> None:
        self._policy = policy
        # A template starts a process and a target may ask a name server, and many watches share them.
        self._problem_with = cache(self._find_problem)

    def validated(self, entry: Entry, stored: T) -> T:
        """The entry's valid settings. An option with no valid part keeps its value from `stored`."""
        wanted = self._with_valid_delivery(entry, stored)
        with suppress(InputError):
            return self._checked(stored.from_json(wanted), stored)
        options = self._with_fetcher_alone(wanted, stored)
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

    def _with_fetcher_alone(self, wanted: dict[str, Any], stored: T) -> T:
        """Take a fetcher and its options out of `wanted`.

        InputError if they cannot be used, which refuses the entry: without them it would fetch directly.
        """
        pair = {name: wanted.pop(name) for name in _FETCHER_OPTIONS if name in wanted}
        return self._checked(stored.from_json(pair), stored)

    def _with_valid_delivery(self, entry: Entry, stored: T) -> dict[str, Any]:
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
        if problem := self._problem_with(option, value):
            entry.note(option, problem)
        return not problem

    def _find_problem(self, option: str, value: str) -> str | None:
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
        check_fetcher_access(options, self._policy, stored)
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
