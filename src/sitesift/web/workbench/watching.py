"""Watch a draft's pages with its wrapper, and update the watches that it made before."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.extract import dump
from sitesift.model.watches import Watch
from sitesift.render.summary import counted
from sitesift.service import Service
from sitesift.web.picker.following import learned_fields
from sitesift.web.workbench.state import DraftState

DEFAULT_INTERVAL = "1h"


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


def loses_no_field(watch: Watch, state: DraftState) -> bool:
    return set(learned_fields(watch.options)) <= {*state.names, *state.names.values()}


def watch_pages(service: Service, state: DraftState, every: str, replaced: Collection[int]) -> WatchReport:
    """A page's watches among `replaced` get the wrapper, and a page with none of them gets a new one.

    With no `every`, a watch keeps its interval.
    """
    changes = {"wrapper": dump(state.wrapper())} | ({"every": every} if every else {})
    known = [watch for watch in wrapper_watches(service, state) if watch.id in replaced]
    report = WatchReport()
    for page, reading in zip(state.pages, state.readings(), strict=True):
        if (fetched := page.preview.watch) is None:
            report.skipped["a file cannot be watched"] += 1
        elif not reading.fits:
            report.skipped["the fields are not on it"] += 1
        else:
            try:
                _watch(service, fetched, [each for each in known if each.url == fetched.url], changes, report)
            except SitesiftError as error:
                report.skipped[str(error)] += 1
    if not report.watches:
        raise InputError(f"nothing is watched: {next(iter(report.skipped))}")
    return report


def _watch(
    service: Service, fetched: Watch, known: list[Watch], changes: dict[str, Any], report: WatchReport
) -> None:
    for watch in known:
        if watch.options.changed(changes) == watch.options:
            report.unchanged.append(watch)
        else:
            report.updated.append(service.watches.edit(watch, None, changes))
    if not known:
        options = fetched.options.changed({"every": DEFAULT_INTERVAL} | changes)
        watch, result = service.watches.add_one(fetched.url, options)
        (report.added if result.new else report.unchanged).append(watch)


def _count(watches: int) -> str:
    return counted(watches, "watch", "watches")
