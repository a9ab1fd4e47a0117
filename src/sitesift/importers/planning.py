"""Work out what each entry should become. What is slow or may fail is done here, before any write."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sitesift.blocking import wait_for
from sitesift.document.text import normalise
from sitesift.errors import InputError
from sitesift.importers.entries import Entry
from sitesift.importers.history import with_history
from sitesift.importers.identities import Identities, key_from
from sitesift.importers.placeholders import Placeholders, is_placeholder
from sitesift.importers.vetting import SettingsValidator
from sitesift.model.options import Defaults, FetchOptions, WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.urls import web_url
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.drafts import draft
from sitesift.service.internal import store_of
from sitesift.service.trust import check_no_trust_is_borrowed, same_server
from sitesift.service.validation import split_credentials

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


@dataclass
class ImportPlan:
    entry: Entry
    ours: bool
    key: str
    stored: Watch | None  # What an earlier import or export knew by that key.
    new: NewWatch | None = None  # None if the entry is refused.


class Planner:
    def __init__(self, service: Service, identities: Identities, placeholders: Placeholders) -> None:
        self._service = service
        self._identities = identities
        self._placeholders = placeholders
        self._vetter = SettingsValidator(service.policy)
        self._namesakes: Counter[str] = Counter()

    def identify(self, entry: Entry, ours: bool) -> ImportPlan:
        """Find the entry's watch, if it has one yet, and fill in its placeholders."""
        if not ours:
            _clean_labels(entry.options)
            key = key_from(entry.url, entry.key or entry.options)
            return ImportPlan(entry, ours, key, self._identities.find(key))
        key = entry.key or self._key_by_name(entry)
        stored = self._identities.find(key)
        former = {"url": stored.url, **self._reusable(stored, entry).to_json()} if stored else {}
        entry.options = self._placeholders.filled({"url": entry.url, **entry.options}, former)
        entry.url = entry.options.pop("url")
        return ImportPlan(entry, ours, key, stored)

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
            watch = replace(self._watch(plan), paused=paused, title=entry.title)
        except InputError as error:
            entry.refusal = str(error).replace(entry.url, "its address")
            return
        plan.new = NewWatch(watch) if stored else with_history(watch, entry.history)

    def defaults(self, tag: str, entry: Entry) -> Defaults:
        stored = self._service.defaults.get(tag)
        entry.options = self._placeholders.filled(entry.options, stored.to_json())
        return self._vetter.vetted(entry, stored)

    def _reusable(self, stored: Watch, entry: Entry) -> WatchOptions:
        """What the entry may keep unsaid. An upload cannot send unseen secrets to another server."""
        proxy = entry.options.get("proxy") or ""
        same_route = proxy in ("", stored.options.proxy) or is_placeholder(proxy)
        if self._service.policy is None or (same_route and same_server(entry.url, stored.url)):
            return stored.options
        return replace(stored.options, **vars(FetchOptions()))

    def _key_by_name(self, entry: Entry) -> str:
        name = key_from(entry.url, entry.options.get("name"))
        self._namesakes[name] += 1
        return key_from(name, self._namesakes[name])

    def _watch(self, plan: ImportPlan) -> Watch:
        entry, stored = plan.entry, plan.stored if plan.ours else None
        former = self._reusable(stored, entry) if stored else WatchOptions()
        entry.options |= _wrapper_to_keep(entry.options, former)
        url, options = split_credentials(entry.url, self._vetter.vetted(entry, former))
        if stored:
            check_no_trust_is_borrowed(stored, url, options, self._service.policy)
        if stored and url == stored.url:  # It may be a private address that the owner named.
            watch = replace(stored, options=options)
        else:
            watch = self._service.watches.build(url, options)
        if not options.fields or options.wrapper:
            return watch
        [drafted] = wait_for(
            draft(
                [watch], store_of(self._service).defaults.all(), self._service.settings, self._service.clock
            )
        )
        if drafted.error is None:
            return replace(watch, options=drafted.new.watch.options)
        entry.note("fields", str(drafted.error))
        entry.options |= {"fields": former.fields, "wrapper": former.wrapper}
        return self._watch(plan)


def _clean_labels(options: dict[str, Any]) -> None:
    """Names and tags in one Unicode form, so that a search finds them, and with no control codes."""
    if "name" in options:
        options["name"] = normalise(_CONTROLS.sub("", options["name"]))
    if "tags" in options:
        options["tags"] = [normalise(_CONTROLS.sub("", tag)) for tag in options["tags"]]


def _wrapper_to_keep(wanted: dict[str, Any], former: WatchOptions) -> dict[str, str | None]:
    """A wrapper that was learned from example values lasts as long as they do."""
    if not (former.fields and wanted.get("fields")) or wanted.get("wrapper") not in (None, former.wrapper):
        return {}
    return {"wrapper": former.wrapper if wanted["fields"] == former.fields else None}
