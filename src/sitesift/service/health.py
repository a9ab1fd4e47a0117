"""Find what would keep watches from working."""

import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import fields
from datetime import timedelta
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Literal, NamedTuple

from sitesift.errors import SitesiftError
from sitesift.fetch.browser.status import browser_version
from sitesift.render.summary import counted
from sitesift.service import Service
from sitesift.settings import Settings
from sitesift.store.copying import Progress

_MIN_FREE_BYTES = 100_000_000
_LONGEST_OVERDUE = timedelta(hours=1)
_EXTRAS = {"curl": "curl_cffi", "pdf": "pypdfium2", "postgres": "procrastinate"}


class Diagnostic(NamedTuple):
    subject: str
    status: Literal["ok", "note", "problem"]
    detail: str


def diagnose(progress: Progress) -> Iterator[Diagnostic]:
    try:
        settings = Settings.from_environment()
    except SitesiftError as error:
        yield Diagnostic("settings", "problem", str(error))
        return
    yield from list(_misspelt_settings(os.environ)) or [Diagnostic("settings", "ok", "all can be read")]
    needs_browser = False
    try:
        with Service.open(settings=settings) as service:
            yield from _storage(service, progress)
            yield from _activity(service)
            needs_browser = any(watch.options.browser for watch in service.watches.search())
    except SitesiftError as error:
        yield Diagnostic("database", "problem", str(error))
    try:
        yield Diagnostic("browser", "ok", browser_version(settings))
    except SitesiftError as error:
        yield Diagnostic("browser", "problem" if needs_browser else "note", str(error))
    if missing := [extra for extra, module in _EXTRAS.items() if not find_spec(module)]:
        yield Diagnostic("extras", "note", f"not installed, and needed only if used: {', '.join(missing)}")


def _misspelt_settings(environment: Mapping[str, str]) -> Iterator[Diagnostic]:
    """Other names are left alone: exports use them for secrets."""
    known = [setting.name.upper() for setting in fields(Settings)]
    for variable in environment:
        name = variable.removeprefix("SITESIFT_")
        if name != variable and name not in known and (near := get_close_matches(name, known, 1, 0.8)):
            yield Diagnostic(
                "settings", "problem", f"{variable} is no setting: did you mean SITESIFT_{near[0]}?"
            )


def _storage(service: Service, progress: Progress) -> Iterator[Diagnostic]:
    with service.store.transaction():  # Opening only reads, and would not show a database that is read-only.
        service.store.key_values.put("doctor", "probe", "")
        service.store.key_values.remove("doctor")
    yield Diagnostic("database", "ok", f"{service.store.location} can be read and written")
    if (file := service.store.database.file) and (free := shutil.disk_usage(file).free) < _MIN_FREE_BYTES:
        yield Diagnostic(
            "disk", "problem", f"only {free // 1_000_000} MB are free: make room, or see 'sitesift prune'"
        )
    verdict = service.maintenance.verify(progress)
    yield from (Diagnostic("versions", "problem", problem) for problem in verdict.problems)
    if not verdict.problems:
        yield Diagnostic(
            "versions", "ok", f"{counted(verdict.versions, 'version')}, each true to its checksum"
        )


def _activity(service: Service) -> Iterator[Diagnostic]:
    if broken := service.watches.count(state="broken"):
        yield Diagnostic("watches", "note", f"{broken:,} broken: see 'sitesift list --state broken'")
    if (due := service.store.watches.next_due()) and service.clock() - due > _LONGEST_OVERDUE:
        yield Diagnostic(
            "schedule", "note", "checks are overdue: run 'sitesift serve', or 'sitesift check' from cron"
        )
    if failing := sum(bool(message.error) for message in service.outbox.pending(1000)):
        yield Diagnostic("notifications", "note", f"{failing:,} undelivered: see 'sitesift notify pending'")
