"""Notification targets, and the messages that wait for delivery. A target's URL is never handed out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from sitesift.check.options import EVERYTHING, effective_options
from sitesift.engine.delivery import deliver, send_test
from sitesift.errors import InputError, NotFoundError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.notices import OutboxMessage
from sitesift.model.options import Defaults
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.notify.secrets import redacted
from sitesift.notify.targets import check_target
from sitesift.settings import Settings
from sitesift.store import Store

_MAX_FAILURES_COUNTED = 1000


@dataclass(frozen=True, slots=True, repr=False)
class Target:
    """Where notifications go. As a string it shows no secret."""

    _url: str
    _policy: AddressPolicy | None = field(compare=False)  # None if the owner named it.
    _clock: Clock = field(compare=False)

    def __str__(self) -> str:
        return redacted(self._url)

    def send_test(self) -> None:
        """DeliveryError says why the test message did not arrive."""
        send_test(self._url, self._policy, self._clock)


class Notifications:
    def __init__(self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._policy = policy
        self.count = store.outbox.count

    def target(self, url: str) -> Target:
        """A target that the caller names, and that is not stored."""
        if self._policy:
            check_target(url, self._policy)
        return Target(url.strip(), self._policy, self._clock)

    def targets_of(self, watch: Watch) -> list[Target]:
        """The watch's own targets, and those that it inherits."""
        effective = effective_options(watch, self._store.defaults.all(), self._settings)
        return self._stored_targets(effective.options.notify, effective.trusted_targets)

    def default_targets(self, tag: str = EVERYTHING) -> list[Target]:
        defaults, trusted = self._store.defaults.all().get(tag, (Defaults(), ()))
        return self._stored_targets(defaults.notify, trusted)

    def test_targets_of(self, watch: Watch) -> int:
        """Send a test to each of the watch's targets, and return their number."""
        if not (targets := self.targets_of(watch)):
            raise InputError(f"watch {watch.id} has no target: give one to it, to its tag or to every watch")
        for target in targets:
            target.send_test()
        return len(targets)

    def overdue_targets(self) -> list[str]:
        """The redacted targets of messages that are due but undelivered."""
        return list(dict.fromkeys(map(redacted, self._store.outbox.targets(self._clock(), waiting_too=True))))

    def pending(self, limit: int | None = None) -> list[OutboxMessage]:
        """The undelivered messages, oldest first, with their targets redacted."""
        messages = self._store.outbox.pending(limit)
        return [replace(message, target=redacted(message.target)) for message in messages]

    def discard(self, ids: Collection[int]) -> None:
        if unknown := set(ids) - {message.id for message in self._store.outbox.pending()}:
            raise NotFoundError(f"notification {min(unknown)} is not pending: it may have been delivered")
        self._store.outbox.discard(ids)

    def count_failed(self) -> int:
        """How many of the oldest pending messages have been tried and have failed."""
        return sum(bool(message.error) for message in self._store.outbox.pending(_MAX_FAILURES_COUNTED))

    async def deliver(self, *, waiting_too: bool = False) -> int:
        """Send the due messages, with `waiting_too` even those awaiting a retry. Count those delivered."""
        return await deliver(self._store, self._settings, self._clock, waiting_too=waiting_too)

    def _stored_targets(self, urls: Iterable[str], trusted: Collection[str]) -> list[Target]:
        policy = AddressPolicy.of(self._settings.allow_private)
        return [Target(url, None if url in trusted else policy, self._clock) for url in urls]
