"""Targets and ignores that apply to every watch with a tag, or to all."""

from collections.abc import Iterable, Mapping
from typing import Any

from sitesift.check.options import EVERYTHING
from sitesift.model.addresses import AddressPolicy
from sitesift.model.notices import OutboxMessage
from sitesift.model.options import Defaults, Delivery
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.service.mutes import Mute, mute_of
from sitesift.service.redaction import restore_secrets
from sitesift.service.reviews import report_model
from sitesift.service.routing import Report, no_report, report_dropped, reroute
from sitesift.service.validation import check_defaults, check_targets
from sitesift.settings import Settings
from sitesift.store import Store


class DefaultsManager:
    def __init__(self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._policy = policy

    def all(self) -> dict[str, Defaults]:
        """By tag. The defaults for all watches are under the empty tag."""
        return {tag: defaults for tag, (defaults, _) in self._store.defaults.all().items()}

    def get(self, tag: str = EVERYTHING) -> Defaults:
        return self.all().get(tag, Defaults())

    def mutes(self, watches: Iterable[Watch]) -> dict[int, Mute]:
        """What mutes each of the watches, by its id."""
        defaults = self.all()
        return {watch.id: mute_of(watch, defaults) for watch in watches}

    def edit(self, tag: str = EVERYTHING, report: Report = no_report, /, **changes: Any) -> Defaults:
        """Set the options that are given. None unsets one. From the web, a placeholder keeps its secret."""
        return self._apply(tag, restore_secrets(self.get(tag), changes) if self._policy else changes, report)

    def _apply(self, tag: str, changes: Mapping[str, Any], report: Report) -> Defaults:
        before, trusted = self._store.defaults.all().get(tag, (Defaults(), ()))
        defaults = before.changed(changes)
        check_defaults(defaults)
        check_targets((target for target in defaults.notify if target not in before.notify), self._policy)
        owner_named = self._policy is None and "notify" in changes
        kept = tuple(target for target in defaults.notify if owner_named or target in trusted)

        def write() -> list[OutboxMessage]:
            self._store.defaults.put(tag, defaults, kept)
            if (Delivery.part_of(before), trusted) == (Delivery.part_of(defaults), kept):
                return []
            return reroute(self._store, self._settings, self._store.outbox.watch_ids(), self._clock())

        report_dropped(self._store, self._store.atomically(write), report)
        report_model(before, defaults, self._settings, report)
        return defaults
