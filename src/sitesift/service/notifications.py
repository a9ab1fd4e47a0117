"""Notification targets, and the messages that wait for delivery. A target's URL is never handed out."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain

from sitesift.check.options import EVERYTHING, effective_options
from sitesift.engine.delivery import deliver, send_test
from sitesift.engine.enclosures import announce_app_url, known_app_url
from sitesift.errors import DeliveryError, InputError, NotFoundError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.notices import MessageFilter, Notice, OutboxMessage
from sitesift.model.options import Defaults
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.notify.secrets import hinted, redacted
from sitesift.notify.targets import check_target
from sitesift.service.history import History
from sitesift.service.target_names import TargetNames
from sitesift.settings import Settings
from sitesift.store import Store

_MAX_FAILURES_COUNTED = 1000


@dataclass(frozen=True, slots=True, repr=False)
class Target:
    """Where notifications go. Nothing that it shows is a secret."""

    _url: str
    _policy: AddressPolicy | None = field(compare=False)  # None if the owner named it.
    _clock: Clock = field(compare=False)
    _app_url: Callable[[], str] = field(compare=False)
    _names: TargetNames = field(compare=False)

    @property
    def id(self) -> str:
        return self._names.id_of(self._url)

    @property
    def name(self) -> str:
        return self._names.name_of(self._url)

    @property
    def address(self) -> str:
        return redacted(self._url)

    def __str__(self) -> str:
        return self._names.mention(self._url)

    def attempt_test(self) -> DeliveryError | None:
        """Send a test message, and return the error if it did not arrive."""
        return send_test(self._url, self._policy, self._clock, self._app_url())

    def send_test(self) -> None:
        if error := self.attempt_test():
            raise DeliveryError(f"could not notify {self}: {error}")


class Notifications:
    def __init__(self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._policy = policy
        self._app_url = partial(known_app_url, store, settings)
        self._names = TargetNames(store)
        self.count = store.outbox.count
        self.announce_app_url = partial(announce_app_url, store)

    def target(self, url: str) -> Target:
        """A target that the caller names, and that is not stored."""
        if self._policy:
            check_target(url, self._policy)
        return Target(url.strip(), self._policy, self._clock, self._app_url, self._names)

    def targets_of(self, watch: Watch) -> list[Target]:
        """The watch's own targets, and those that it inherits."""
        effective = effective_options(watch, self._store.defaults.all(), self._settings)
        return self._stored_targets(effective.options.notify, effective.trusted_targets)

    def default_targets(self, tag: str = EVERYTHING) -> list[Target]:
        defaults, trusted = self._store.defaults.all().get(tag, (Defaults(), ()))
        return self._stored_targets(defaults.notify, trusted)

    def test_targets_of(self, watch: Watch) -> list[Target]:
        """Send a test to each of the watch's targets, and return them. Raises unless all are reached."""
        if not (targets := self.targets_of(watch)):
            raise InputError(f"watch {watch.id} has no target: give one to it, to its tag or to every watch")
        errors = [(target.name, target.attempt_test()) for target in targets]
        if failed := [f"“{name}”: {error}" for name, error in errors if error]:
            reached = ", ".join(f"“{name}”" for name, error in errors if not error)
            opening = f"the test reached {reached}, but not" if reached else "could not notify"
            raise DeliveryError(f"{opening} {'; nor '.join(failed)}")
        return targets

    def overdue_targets(self) -> list[str]:
        """The names of the targets whose messages are due but undelivered, or set aside."""
        filters = MessageFilter(waiting_too=True), MessageFilter(set_aside=True)
        targets = (self._store.outbox.targets(self._clock(), which) for which in filters)
        return [self._names.name_of(url) for url in dict.fromkeys(chain(*targets))]

    def pending(self, limit: int | None = None, *, set_aside: bool | None = None) -> list[OutboxMessage]:
        """The undelivered messages, oldest first, with their targets and recipients redacted."""
        name_of = cache(self._names.name_of)
        return [
            replace(
                message,
                target=redacted(message.target),
                target_name=name_of(message.target),
                recipient=hinted(message.recipient),
            )
            for message in self._store.outbox.pending(limit, set_aside=set_aside)
        ]

    def discard(self, ids: Collection[int]) -> None:
        if unknown := set(ids) - {message.id for message in self._store.outbox.pending()}:
            raise NotFoundError(f"notification {min(unknown)} is not pending: it may have been delivered")
        self._store.outbox.discard(ids)

    def count_failed(self) -> int:
        """How many of the oldest pending messages have failed, and will be tried again."""
        queued = self._store.outbox.pending(_MAX_FAILURES_COUNTED, set_aside=False)
        return sum(bool(message.error) for message in queued)

    async def deliver(self, *, waiting_too: bool = False, held_too: bool = False) -> int:
        """Send the due messages, and those that the flags add. Returns how many arrived."""
        which = MessageFilter(waiting_too=waiting_too, held_too=held_too)
        return await deliver(self._store, self._settings, self._clock, which, self._redline)

    async def resend(self, ids: Collection[int] = ()) -> int:
        """Send these set-aside messages, or all of them, once more. Raises unless all arrive."""
        if unknown := set(ids) - {message.id for message in await self._set_aside(ids)}:
            raise NotFoundError(
                f"notification {min(unknown)} is not set aside: see 'sitesift notify pending'"
            )
        which = MessageFilter(set_aside=True, ids=tuple(set(ids)))
        delivered = await deliver(self._store, self._settings, self._clock, which, self._redline)
        if left := await self._set_aside(ids):
            others = f" ({delivered:,} arrived, {len(left):,} did not)" if delivered or left[1:] else ""
            raise DeliveryError(f"notification {left[0].id} stays set aside{others}: {left[0].error}")
        return delivered

    async def _set_aside(self, ids: Collection[int]) -> list[OutboxMessage]:
        messages = await asyncio.to_thread(self._store.outbox.pending, set_aside=True)
        return [message for message in messages if not ids or message.id in ids]

    def _redline(self, notice: Notice) -> str:
        history, watch = History(self._store, self._settings), self._store.watches.get(notice.watch_id)
        return history.redline(watch, *history.pair(watch, notice.old_version_id, notice.new_version_id))

    def _stored_targets(self, urls: Iterable[str], trusted: Collection[str]) -> list[Target]:
        policy = AddressPolicy.of(self._settings.allow_private)
        return [
            Target(url, None if url in trusted else policy, self._clock, self._app_url, self._names)
            for url in urls
        ]
