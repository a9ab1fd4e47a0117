"""The checks that `sitesift doctor` runs."""

import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import timedelta
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Literal, NamedTuple

from sitesift.check.options import AllDefaults
from sitesift.errors import LanguageModelError, SitesiftError
from sitesift.model.times import Clock, now
from sitesift.model.watches import Watch
from sitesift.render.summary import counted
from sitesift.service.maintenance import Maintenance
from sitesift.service.notifications import Notifications
from sitesift.service.reviews import NO_MODEL, Reviews
from sitesift.settings import Settings
from sitesift.store import Store
from sitesift.store.backups import Progress

_MIN_FREE_BYTES = 100_000_000
_MAX_OVERDUE = timedelta(hours=1)
_MAX_IDS_SHOWN = 10
_EXTRAS = {"curl": "curl_cffi", "mcp": "mcp", "pdf": "pypdfium2", "postgres": "procrastinate"}


class Diagnostic(NamedTuple):
    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str


def diagnose(progress: Progress, clock: Clock = now) -> Iterator[Diagnostic]:
    """Opens the settings and the database itself, since a failure to open them is a finding too."""
    from sitesift.extract.products.stock import own_stock_phrases
    from sitesift.fetch.fetcher import browser_version

    try:
        settings = Settings.from_environment()
        own_stock_phrases()
    except SitesiftError as error:
        yield Diagnostic("settings", "problem", str(error))
        return
    yield from list(_misspelt_settings(os.environ)) or [Diagnostic("settings", "ok", "all can be read")]
    watches: list[Watch] = []
    defaults: AllDefaults = {}
    try:
        with Store(settings.db, clock) as store:
            yield from _storage(store, clock, progress)
            yield from _activity(store, settings, clock)
            yield from _language_model(store, settings, clock)
            watches, defaults = store.watches.search(), store.defaults.all()
    except SitesiftError as error:
        yield Diagnostic("database", "problem", str(error))
    yield from _plugins(watches, defaults, settings)
    needs_browser = any(watch.options.browser for watch in watches)
    try:
        yield Diagnostic("browser", "ok", browser_version(settings))
    except SitesiftError as error:
        yield Diagnostic("browser", "problem" if needs_browser else "note", str(error))
    if missing := [extra for extra, module in _EXTRAS.items() if not find_spec(module)]:
        yield Diagnostic("extras", "note", f"not installed, and needed only if used: {', '.join(missing)}")


def _misspelt_settings(environment: Mapping[str, str]) -> Iterator[Diagnostic]:
    """Variables whose names are close to a setting's. Others are fine: exports use them for secrets."""
    known = [setting.name.upper() for setting in fields(Settings)]
    for variable in environment:
        name = variable.removeprefix("SITESIFT_")
        if name != variable and name not in known and (near := get_close_matches(name, known, 1, 0.8)):
            yield Diagnostic(
                "settings", "problem", f"{variable} is no setting: did you mean SITESIFT_{near[0]}?"
            )


def _storage(store: Store, clock: Clock, progress: Progress) -> Iterator[Diagnostic]:
    with store.transaction():  # Opening only reads, and would not show a database that is read-only.
        store.key_values.put("doctor", "probe", "")
        store.key_values.remove("doctor")
    yield Diagnostic("database", "ok", f"{store.location} can be read and written")
    if (file := store.database.file) and (free := shutil.disk_usage(file).free) < _MIN_FREE_BYTES:
        yield Diagnostic(
            "disk", "problem", f"only {free // 1_000_000} MB are free: make room, or see 'sitesift prune'"
        )
    report = Maintenance(store, clock).verify(progress)
    yield from (Diagnostic("versions", "problem", problem) for problem in report.problems)
    if not report.problems:
        yield Diagnostic(
            "versions", "ok", f"{counted(report.versions, 'version')}, each true to its checksum"
        )


def _language_model(store: Store, settings: Settings, clock: Clock) -> Iterator[Diagnostic]:
    subject, reviews = "language model", Reviews(store, settings, clock)
    if not settings.llm_url:
        if count := reviews.count_watches():
            yield Diagnostic(
                subject, "problem", f"wanted by {counted(count, 'watch', 'watches')}, but {NO_MODEL}"
            )
        return
    used = f"{store.reviews.requests_today():,} of today's {settings.llm_daily_requests:,} requests are used"
    try:
        if reviews.judges_samples_right():
            yield Diagnostic(subject, "ok", f"it judged two sample changes right; {used}")
        else:
            yield Diagnostic(subject, "problem", "it misjudged a plain sample change: use a larger model")
    except LanguageModelError as error:
        yield Diagnostic(subject, "problem", str(error))


def _plugins(watches: list[Watch], defaults: AllDefaults, settings: Settings) -> Iterator[Diagnostic]:
    from sitesift.service.plugin_health import plugin_reports

    for works, description, ids in plugin_reports(watches, defaults, settings):
        shown = ", ".join(map(str, ids[:_MAX_IDS_SHOWN]))
        more = f" and {len(ids) - _MAX_IDS_SHOWN:,} more" if ids[_MAX_IDS_SHOWN:] else ""
        users = f"; used by {'watches' if ids[1:] else 'watch'} {shown}{more}" if ids else ""
        yield Diagnostic("plug-in", "ok" if works else "problem", description + users)


def _activity(store: Store, settings: Settings, clock: Clock) -> Iterator[Diagnostic]:
    if broken := store.watches.count(state="broken"):
        yield Diagnostic("watches", "note", f"{broken:,} broken: see 'sitesift list --state broken'")
    if (due := store.watches.next_due()) and clock() - due > _MAX_OVERDUE:
        yield Diagnostic(
            "schedule", "note", "checks are overdue: run 'sitesift serve', or 'sitesift check' from cron"
        )
    if failing := Notifications(store, settings, clock, None).count_failed():
        yield Diagnostic("notifications", "note", f"{failing:,} undelivered: see 'sitesift notify pending'")
    if refused := store.outbox.count(set_aside=True):
        yield Diagnostic(
            "notifications", "note", f"{refused:,} refused and set aside: see 'sitesift notify pending'"
        )
