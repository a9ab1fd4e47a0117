"""Run one import: read the files, plan each entry, and write all of them in one transaction."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sitesift.document.imported import is_imported
from sitesift.errors import InputError, NotFoundError
from sitesift.importers.duplicates import mark_duplicates
from sitesift.importers.entries import Entry
from sitesift.importers.formats import read_files
from sitesift.importers.planning import ImportPlan, Planner
from sitesift.importers.report import FileRead, Item, Report, Status
from sitesift.model.options import Defaults, Options
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.identities import Identities
from sitesift.service.placeholders import with_secrets_elided
from sitesift.service.trust import SENT_TO_THE_SITE
from sitesift.service.validation import MAX_NAME_LENGTH

_NAMES_SHOWN = 8
_TOGETHER = {"fields", "wrapper"}  # Given one alone, an edit would learn or drop the other.


class _DryRunError(Exception):
    """Rolls a dry run back."""


def import_files(
    service: Service,
    files: Mapping[str, bytes],
    *,
    dry_run: bool = False,
    add_duplicates: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """Import `files`, given by name. If it raises, nothing has changed.

    An entry whose page is watched already is only reported, unless `add_duplicates` is set.
    """
    read = read_files(files)
    watches = service.watches.search()
    identities, placeholders = service.open_identities(watches), service.open_placeholders()
    planner = Planner(service, identities, placeholders)
    plans = [planner.identify(entry, one.is_own_format) for one in read.values() for entry in one.entries]
    _refuse_shared_ids(plans)
    entries = {tag: entry for one in read.values() for tag, entry in one.defaults.items()}
    defaults = {tag: planner.defaults(tag, entry) for tag, entry in entries.items()}
    _refuse_unset(list(placeholders.unset), uploaded=service.policy is not None)
    for done, plan in enumerate(plans, 1):
        planner.complete(plan)
        progress(done, len(plans))
    if not add_duplicates:
        mark_duplicates(plans, watches)

    report = Report(dry_run, [FileRead(name, one.format, one.notes) for name, one in read.items()])
    with suppress(_DryRunError), service.transaction():
        report.watches = write_watches(service, identities, plans)
        report.defaults = [write_defaults(service, tag, entries[tag], defaults[tag]) for tag in entries]
        placeholders.save()
        if dry_run:
            for item in report.watches:
                item.id = None if item.status == "added" else item.id
            raise _DryRunError
    return report


def _refuse_shared_ids(plans: Sequence[ImportPlan]) -> None:
    uses = Counter(plan.entry.key for plan in plans if plan.is_own_format and plan.entry.key)
    if shared := [key for key, times in uses.items() if times > 1]:
        raise InputError(f"several watches have the id {shared[0]}: take the id off each copy")


def _refuse_unset(names: Sequence[str], *, uploaded: bool) -> None:
    if not names:
        return
    shown = ", ".join(f"${{{name}}}" for name in names[:_NAMES_SHOWN])
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    advice = "write the secrets into the file" if uploaded else "set each in the environment"
    raise InputError(f"there is no value for {shown}{more}: {advice}, or export with --secrets")


def write_watches(service: Service, identities: Identities, plans: Sequence[ImportPlan]) -> list[Item]:
    # Updates come first: a new watch may take over the URL and options that an old one gives up.
    updates = {
        position: _update(service, plan, plan.stored, plan.new.watch)
        for position, plan in enumerate(plans)
        if plan.new and plan.stored and plan.is_own_format
    }
    new = [plan.new for plan in plans if plan.new and not (plan.stored or plan.duplicate_of)]
    added = iter(service.watches.add_built(new))
    items = []
    for position, plan in enumerate(plans):
        if plan.new is None:
            items.append(_skipped(plan.entry))
        elif plan.duplicate_of:
            items.append(_duplicate(plan.new.watch, plan.duplicate_of))
        elif plan.stored:
            items.append(
                updates.get(position) or _unchanged(service, plan.entry, plan.stored, plan.new.watch)
            )
        else:
            watch, is_new = next(added)
            as_its_id = is_new and plan.is_own_format and bool(plan.entry.key)
            identities.remember(plan.key, watch, as_its_id=as_its_id)
            if is_new:
                items.append(_item(plan.entry, watch, "added", versions=len(plan.new.history)))
            else:
                items.append(_unchanged(service, plan.entry, watch, plan.new.watch))
    return items


def write_defaults(service: Service, tag: str, entry: Entry, wanted: Defaults) -> Item:
    before = service.defaults.get(tag)
    status: Status = "unchanged"
    if changes := _changes(before, wanted):
        service.defaults.edit(tag, **changes)
        status = "updated" if before.to_json() else "added"
    return Item(name=tag, status=status, changed=list(changes), notes=entry.notes)


def _update(service: Service, plan: ImportPlan, stored: Watch, wanted: Watch) -> Item:
    changes = _changes(stored.options, wanted.options)
    changed = _differences(stored, wanted)
    if changes.keys() & _TOGETHER:
        changes |= {name: getattr(wanted.options, name) for name in _TOGETHER}
    try:
        if changes or wanted.url != stored.url:
            # The plan holds no secret that the file may not send, so they count as given in full.
            changes |= {name: getattr(wanted.options, name) for name in SENT_TO_THE_SITE}
            stored = service.watches.edit(stored, wanted.url if wanted.url != stored.url else None, changes)
        if wanted.paused != stored.paused:
            stored = service.watches.pause(stored, wanted.paused)
    except (InputError, NotFoundError) as error:
        plan.entry.refusal = str(error)
        return _skipped(plan.entry)
    return _item(plan.entry, stored, "updated" if changed else "unchanged", changed=changed)


def _unchanged(service: Service, entry: Entry, stored: Watch, wanted: Watch) -> Item:
    for name in _differences(stored, wanted):
        if name != "wrapper" or not stored.options.fields:
            entry.note(name, "the watch is here already with another value, which it keeps")
    if entry.history and not any(is_imported(one.content_type) for one in service.history.versions(stored)):
        entry.note("history", "it comes only with a new watch: remove this one, and import again")
    return _item(entry, stored, "unchanged")


def _duplicate(wanted: Watch, other: Watch) -> Item:
    return Item(
        name=with_secrets_elided(wanted.name),
        status="unchanged",
        id=other.id or None,
        url=with_secrets_elided(wanted.url),
        duplicate=True,
        reason=f"watch {other.id} has this page already" if other.id else "an earlier entry has this page",
    )


def _changes(before: Options, after: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def _differences(stored: Watch, wanted: Watch) -> list[str]:
    own = [name for name in ("url", "paused") if getattr(stored, name) != getattr(wanted, name)]
    return [*own, *_changes(stored.options, wanted.options)]


def _item(entry: Entry, watch: Watch, status: Status, **details: Any) -> Item:
    name, url = with_secrets_elided(watch.name), with_secrets_elided(watch.url)
    return Item(
        name=name, status=status, id=watch.id, url=url, paused=watch.paused, notes=entry.notes, **details
    )


def _skipped(entry: Entry) -> Item:
    name = entry.options.get("name")
    shown = (
        f"{with_secrets_elided(without_credentials(name))[:MAX_NAME_LENGTH]} ({entry.place})"
        if name
        else entry.place
    )
    return Item(name=shown, status="skipped", reason=entry.refusal)
