"""Carry plans out, and say how each went. The caller holds the transaction."""

from collections.abc import Sequence
from typing import Any

from sitesift.document.imported import is_imported
from sitesift.errors import InputError, NotFoundError
from sitesift.importers.entries import Entry
from sitesift.importers.identities import Identities
from sitesift.importers.placeholders import without_secrets
from sitesift.importers.planning import ImportPlan
from sitesift.importers.report import Item, Status
from sitesift.model.options import Defaults, Options
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.service.trust import SENT_TO_THE_SITE
from sitesift.service.validation import MAX_NAME_LENGTH

_TOGETHER = {"fields", "wrapper"}  # Given one alone, an edit would learn or drop the other.


def write_watches(service: Service, identities: Identities, plans: Sequence[ImportPlan]) -> list[Item]:
    # Updates come first: a new watch may take over the URL and options that an old one gives up.
    updates = {
        position: _update(service, plan, plan.stored, plan.new.watch)
        for position, plan in enumerate(plans)
        if plan.new and plan.stored and plan.ours
    }
    added = iter(store_of(service).watches.add([plan.new for plan in plans if plan.new and not plan.stored]))
    items = []
    for position, plan in enumerate(plans):
        if plan.new is None:
            items.append(_skipped(plan.entry))
        elif plan.stored:
            items.append(
                updates.get(position) or _left_alone(service, plan.entry, plan.stored, plan.new.watch)
            )
        else:
            watch, is_new = next(added)
            identities.remember(plan.key, watch, as_its_id=is_new and plan.ours and bool(plan.entry.key))
            if is_new:
                items.append(_item(plan.entry, watch, "added", versions=len(plan.new.history)))
            else:
                items.append(_left_alone(service, plan.entry, watch, plan.new.watch))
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


def _left_alone(service: Service, entry: Entry, stored: Watch, wanted: Watch) -> Item:
    for name in _differences(stored, wanted):
        if name != "wrapper" or not stored.options.fields:
            entry.note(name, "the watch is here already with another value, which it keeps")
    if entry.history and not any(is_imported(one.content_type) for one in service.history.versions(stored)):
        entry.note("history", "it comes only with a new watch: remove this one, and import again")
    return _item(entry, stored, "unchanged")


def _changes(before: Options, after: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(after).items() if value != getattr(before, name)}


def _differences(stored: Watch, wanted: Watch) -> list[str]:
    own = [name for name in ("url", "paused") if getattr(stored, name) != getattr(wanted, name)]
    return [*own, *_changes(stored.options, wanted.options)]


def _item(entry: Entry, watch: Watch, status: Status, **details: Any) -> Item:
    name, url = without_secrets(watch.name), without_secrets(watch.url)
    return Item(
        name=name, status=status, id=watch.id, url=url, paused=watch.paused, notes=entry.notes, **details
    )


def _skipped(entry: Entry) -> Item:
    name = entry.options.get("name")
    shown = (
        f"{without_secrets(without_credentials(name))[:MAX_NAME_LENGTH]} ({entry.place})"
        if name
        else entry.place
    )
    return Item(name=shown, status="skipped", reason=entry.refusal)
