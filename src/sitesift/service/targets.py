"""Add, rename and remove the notification targets of a watch, a tag or all watches."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from sitesift.errors import InputError, NotFoundError
from sitesift.model.watches import Watch
from sitesift.service.defaults import DefaultsManager
from sitesift.service.notifications import Notifications, Target
from sitesift.service.routing import Report, no_report
from sitesift.service.target_names import TargetNames
from sitesift.service.validation import MAX_NAME_LENGTH
from sitesift.service.watches import WatchManager
from sitesift.store import Store

if TYPE_CHECKING:
    from sitesift.notify.target_forms import TargetForm

# Whose targets they are: a watch's, or a tag's. The empty tag stands for all watches.
TargetOwner: TypeAlias = Watch | str


class TargetManager:
    def __init__(
        self, store: Store, watches: WatchManager, defaults: DefaultsManager, notifications: Notifications
    ) -> None:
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
        raise NotFoundError("that target has been removed: reload the page")

    def add(self, owner: TargetOwner, url: str, name: str = "", title: str = "") -> Target:
        """Without a name it keeps any that it has elsewhere, or else is called after `title`."""
        url, others = url.strip(), self.of(owner)
        if same := next((other for other in others if other.id == self._names.id_of(url)), None):
            raise InputError(f"that target is here already, as “{same.name}”")
        if name.strip():
            name = _checked_name(name, others)
        else:
            name = self._names.given(url) or (title and _unused_name(title, others))
        self._store_urls(owner, [*self._urls(owner), url], no_report)
        if name:
            self._names.put(url, name)
        return self.get(self._reloaded(owner), self._names.id_of(url))

    def rename(self, owner: TargetOwner, target: Target, name: str) -> None:
        others = [other for other in self.of(owner) if other.id != target.id]
        url = next(url for url in self._urls(owner) if self._names.id_of(url) == target.id)
        self._names.put(url, _checked_name(name, others))

    def remove(self, owner: TargetOwner, target: Target, report: Report) -> None:
        kept = [url for url in self._urls(owner) if self._names.id_of(url) != target.id]
        self._store_urls(owner, kept, report)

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
    title, taken = title[:MAX_NAME_LENGTH], {other.name for other in others}
    names = (f"{title} {number}" if number > 1 else title for number in count(1))
    return next(name for name in names if name not in taken)
