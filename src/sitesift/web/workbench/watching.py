"""Watch a draft's pages with its wrapper, and update the watches that it made before."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.extract import dump
from sitesift.model.options import WatchOptions
from sitesift.model.watches import Watch
from sitesift.render.summary import counted
from sitesift.rules.conditions import field_key
from sitesift.rules.parser import parse_rule, with_fields_renamed
from sitesift.service import Service
from sitesift.web.picker.following import learned_fields
from sitesift.web.workbench.state import DraftState
from sitesift.web.wrapper_drafts import WrapperDraft


@dataclass(slots=True)
class WatchReport:
    """What became of each page."""

    added: list[Watch] = field(default_factory=list)
    updated: list[Watch] = field(default_factory=list)
    unchanged: list[Watch] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # By the reason.

    @property
    def watches(self) -> list[Watch]:
        return [*self.added, *self.updated, *self.unchanged]

    def in_words(self) -> str:
        done = {"Added": self.added, "Updated": self.updated}
        parts = [f"{verb} {_count(len(watches))}." for verb, watches in done.items() if watches]
        if count := len(self.unchanged):
            parts.append(f"{_count(count)} had these fields already.")
        if paused := sum(watch.paused for watch in self.watches):
            parts.append(f"{_count(paused)} {'is' if paused == 1 else 'are'} paused.")
        parts += (f"Left out {counted(count, 'page')}: {why}." for why, count in self.skipped.items())
        return " ".join(parts)


def wrapper_watches(service: Service, state: DraftState) -> list[Watch]:
    """The watches that follow a wrapper's fields on the pages."""
    urls = dict.fromkeys(page.preview.watch.url for page in state.pages if page.preview.watch)
    found: list[Watch] = []
    for url in urls:
        with suppress(NotFoundError):
            found += (watch for watch in service.watches.find(url) if watch.url == url)
    return [watch for watch in found if watch.options.wrapper and not watch.options.crawls]


def loses_no_field(watch: Watch, draft: WrapperDraft) -> bool:
    return set(learned_fields(watch.options)) <= {*draft.state.names.values(), *draft.new_names()}


def watches_to_update(
    service: Service, draft: WrapperDraft, offered: Collection[int], accepted: Collection[int]
) -> list[Watch]:
    """The draft's own, those `accepted`, and any that are newer than the form and would lose no field."""
    return [
        watch
        for watch in wrapper_watches(service, draft.state)
        if watch.id in (*draft.watch_ids, *accepted)
        or (watch.id not in offered and loses_no_field(watch, draft))
    ]


def watch_pages(service: Service, draft: WrapperDraft, every: str, known: Sequence[Watch]) -> WatchReport:
    """The `known` watches get the wrapper, and a page with none of them gets a new one.

    With no `every`, a watch keeps its interval.
    """
    state, report = draft.state, WatchReport()
    changes = {"wrapper": dump(state.wrapper())} | ({"every": every} if every else {})
    for page, reading in zip(state.pages, state.readings(), strict=True):
        if (fetched := page.preview.watch) is None:
            report.skipped["a file cannot be watched"] += 1
        elif not reading.fits:
            report.skipped["the fields are not on it"] += 1
        else:
            try:
                own = [watch for watch in known if watch.url == fetched.url]
                for watch in own:
                    _update(service, watch, changes | {"when": _rule_for(watch, draft)}, report)
                if not own:
                    _add(service, fetched, changes, report)
            except SitesiftError as error:
                report.skipped[str(error)] += 1
    if not report.watches:
        raise InputError(f"no watch was added or updated: {next(iter(report.skipped))}")
    return report


def _rule_for(watch: Watch, draft: WrapperDraft) -> str | None:
    """The watch's rule, with the names that its fields have now."""
    if not watch.options.when:
        return None
    followed = learned_fields(watch.options)
    when = with_fields_renamed(watch.options.when, draft.new_names())
    dropped = set(map(field_key, followed)) - set(map(field_key, draft.state.names.values()))
    for name in parse_rule(when).fields:
        if field_key(name) in dropped:
            raise InputError(f"the watch's rule needs “{name}”, so bring that field back or edit the rule")
    return when


def _update(service: Service, watch: Watch, changes: dict[str, Any], report: WatchReport) -> None:
    if watch.options.changed(changes) == watch.options:
        report.unchanged.append(watch)
    else:
        report.updated.append(service.watches.edit(watch, None, changes))


def _add(service: Service, fetched: Watch, changes: dict[str, Any], report: WatchReport) -> None:
    options = fetched.options.changed({"every": WatchOptions.every} | changes)
    watch, result = service.watches.add_one(fetched.url, options)
    (report.added if result.new else report.unchanged).append(watch)


def _count(watches: int) -> str:
    return counted(watches, "watch", "watches")
