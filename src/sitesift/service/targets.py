"""Add, edit and remove the notification targets of a watch, a tag or all watches."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from sitesift.check.options import EVERYTHING
from sitesift.errors import InputError, NotFoundError
from sitesift.model.watches import Watch
from sitesift.service.defaults import DefaultsManager
from sitesift.service.notifications import Notifications, Target
from sitesift.service.routing import Report, no_report, retarget
from sitesift.service.target_names import TargetNames
from sitesift.service.validation import MAX_NAME_LENGTH
from sitesift.service.watches import WatchManager
from sitesift.store import Store

if TYPE_CHECKING:
    from sitesift.notify.form_fields import TargetForm

# Whose targets they are: a watch's, or a tag's. The empty tag stands for all watches.
TargetOwner: TypeAlias = Watch | str


class TargetManager:
    def __init__(
        self, store: Store, watches: WatchManager, defaults: DefaultsManager, notifications: Notifications
    ) -> None:
        self._store = store
        self._names = TargetNames(store)
        self._watches = watches
        self._defaults = defaults
        self._notifications = notifications

    def forms(self) -> Mapping[str, "TargetForm"]:
        """By kind of target."""
        from sitesift.notify.target_forms import FORMS  # Slow to import.

        return FORMS

    def of(self, owner: TargetOwner) -> list[Target]:
        """The owner's own, without those that it inherits."""
        if isinstance(owner, str):
            return self._notifications.default_targets(owner)
        own = set(map(self._names.id_of, owner.options.notify))
        return [target for target in self._notifications.targets_of(owner) if target.id in own]

    def get(self, owner: TargetOwner, target_id: str) -> Target:
        if target := next((target for target in self.of(owner) if target.id == target_id), None):
            return target
        raise NotFoundError("that target has been removed or changed: reload the page")

    def find(self, owner: TargetOwner, url: str) -> Target | None:
        return next((target for target in self.of(owner) if target.id == self._names.id_of(url)), None)

    def add(self, owner: TargetOwner, url: str, name: str = "", title: str = "") -> Target:
        """Without a name it keeps any that it has elsewhere, or else is called after `title`."""
        url, others = url.strip(), self.of(owner)
        self._check_new(owner, url)
        name = (
            _checked_name(name, others)
            if name.strip()
            else _unused_name(self._names.given(url) or title, others)
        )
        self._store_urls(owner, [*self._urls(owner), url], no_report)
        if name:
            self._names.put(url, name)
        return self.get(self._reloaded(owner), self._names.id_of(url))

    def filled_form(self, owner: TargetOwner, target: Target) -> tuple["TargetForm", dict[str, str]]:
        """The form that edits the target, and its fields with placeholders for the secrets."""
        form, url = self._form_and_url(owner, target)
        return form, form.shown(url)

    def preview(self, owner: TargetOwner, target: Target, typed: Mapping[str, str]) -> Target:
        """The target as `edit` would leave it. Nothing is stored."""
        form, old = self._form_and_url(owner, target)
        new = form.edited_url(old, typed)
        return target if new == old else self._notifications.target(new)

    def edit(
        self, owner: TargetOwner, target: Target, typed: Mapping[str, str], name: str | None, report: Report
    ) -> Target:
        """It keeps its place and its queue. With no `name` it keeps that too, unless the form made it up."""
        form, old = self._form_and_url(owner, target)
        new = form.edited_url(old, typed)
        others = [other for other in self.of(owner) if other.id != target.id]
        if name is not None:
            name = _checked_name(name, others)
        elif new != old and (name := self._names.given(old)) == form.name_from(form.shown(old)):
            name = _unused_name(form.name_from(typed), others)
        if new != old:
            self._check_new(owner, new)
            self._notifications.target(new)  # A refusal comes before the transaction.
            self._store.atomically(lambda: self._replace(owner, old, new, report))
        if name:
            self._names.put(new, name)
        return self.get(self._reloaded(owner), self._names.id_of(new))

    def remove(self, owner: TargetOwner, target: Target, report: Report) -> None:
        kept = [url for url in self._urls(owner) if self._names.id_of(url) != target.id]
        self._store_urls(owner, kept, report)

    def _check_new(self, owner: TargetOwner, url: str) -> None:
        if same := self.find(owner, url):
            raise InputError(f"that target is here already, as “{same.name}”")

    def _form_and_url(self, owner: TargetOwner, target: Target) -> tuple["TargetForm", str]:
        from sitesift.notify.target_forms import form_for  # Slow to import.

        url = next(url for url in self._urls(owner) if self._names.id_of(url) == target.id)
        return form_for(url), url

    def _replace(self, owner: TargetOwner, old: str, new: str, report: Report) -> None:
        if isinstance(owner, str):
            waiting = self._store.watches.get_many(self._store.outbox.watch_ids())
            served = [watch.id for watch in waiting if owner in (EVERYTHING, *watch.options.tags)]
        else:
            served = [owner.id]
        retarget(self._store, served, old, new)
        self._store_urls(owner, [new if url == old else url for url in self._urls(owner)], report)

    def _reloaded(self, owner: TargetOwner) -> TargetOwner:
        return owner if isinstance(owner, str) else self._watches.get(owner)

    def _urls(self, owner: TargetOwner) -> Sequence[str]:
        return (self._defaults.get(owner) if isinstance(owner, str) else owner.options).notify

    def _store_urls(self, owner: TargetOwner, urls: list[str], report: Report) -> None:
        if isinstance(owner, str):
            self._defaults.edit(owner, report, notify=urls)
        else:
            self._watches.edit(owner, None, {"notify": urls}, report)


def _checked_name(typed: str, others: Sequence[Target]) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"a target's name has 1 to {MAX_NAME_LENGTH} characters")
    if any(other.name.casefold() == name.casefold() for other in others):
        raise InputError(f"another target is called “{name}”: choose a name that tells them apart")
    return name


def _unused_name(title: str, others: Sequence[Target]) -> str:
    title, taken = title[:MAX_NAME_LENGTH], {other.name.casefold() for other in others}
    names = (f"{title} {number}" if number > 1 else title for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
