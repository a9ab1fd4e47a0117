"""One import, from bytes to a report: read, plan, and then write all or nothing."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from sitesift.errors import InputError
from sitesift.importers.formats import read_files
from sitesift.importers.identities import Identities
from sitesift.importers.placeholders import Placeholders
from sitesift.importers.planning import ImportPlan, Planner
from sitesift.importers.report import FileRead, Report
from sitesift.importers.writing import write_defaults, write_watches
from sitesift.service import Service
from sitesift.service.internal import store_of

_NAMES_SHOWN = 8


class _RehearsedError(Exception):
    """Rolls a dry run back."""


def import_files(
    service: Service,
    files: Mapping[str, bytes],
    *,
    dry_run: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Import `files`, given by name. If it raises, nothing has changed."""
    read = read_files(files)
    identities = Identities(store_of(service), service.watches.search())
    # Whoever uploads a file must not get at the server's environment.
    placeholders = Placeholders(store_of(service), {} if service.policy else os.environ)
    planner = Planner(service, identities, placeholders)
    plans = [planner.identify(entry, one.ours) for one in read.values() for entry in one.entries]
    _refuse_shared_ids(plans)
    entries = {tag: entry for one in read.values() for tag, entry in one.defaults.items()}
    defaults = {tag: planner.defaults(tag, entry) for tag, entry in entries.items()}
    _refuse_unset(list(placeholders.unset), uploaded=service.policy is not None)
    for done, plan in enumerate(plans, 1):
        planner.complete(plan)
        progress(done, len(plans))

    report = Report(dry_run, [FileRead(name, one.format, one.notes) for name, one in read.items()])
    with suppress(_RehearsedError), service.transaction():
        report.watches = write_watches(service, identities, plans)
        report.defaults = [write_defaults(service, tag, entries[tag], defaults[tag]) for tag in entries]
        placeholders.save()
        if dry_run:
            for item in report.watches:
                item.id = None if item.status == "added" else item.id
            raise _RehearsedError
    return report


def _refuse_shared_ids(plans: Sequence[ImportPlan]) -> None:
    uses = Counter(plan.entry.key for plan in plans if plan.ours and plan.entry.key)
    if shared := [key for key, times in uses.items() if times > 1]:
        raise InputError(f"several watches have the id {shared[0]}: take the id off each copy")


def _refuse_unset(names: Sequence[str], *, uploaded: bool) -> None:
    if not names:
        return
    shown = ", ".join(f"${{{name}}}" for name in names[:_NAMES_SHOWN])
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    advice = "write the secrets into the file" if uploaded else "set each in the environment"
    raise InputError(f"there is no value for {shown}{more}: {advice}, or export with --secrets")
