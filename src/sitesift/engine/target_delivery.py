"""One pass over one target's messages. A message is deleted once it has arrived."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta

from sitesift.engine.enclosures import Enclosures
from sitesift.errors import DeliveryError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.notices import MessageFilter, Notice, OutboxMessage
from sitesift.model.options import Delivery
from sitesift.model.times import Clock
from sitesift.notify.refusals import RefusedError
from sitesift.rules.quiet import held_until
from sitesift.store import Store

MAX_MESSAGES_PER_CLAIM = 20
MAX_MESSAGES_PER_DIGEST = 500  # Writing a digest counts against the time that its send may take.
# A send begins on a lease that was just renewed, and is cut off after 30 s.
LEASE = timedelta(seconds=45)
RENEWAL_INTERVAL = timedelta(seconds=1)
_USABLE_SHARE = 0.8  # Of a lease. The rest is for the last bytes to arrive, and for clocks that differ.
MIN_RETRY_DELAY = timedelta(seconds=30)
MAX_RETRY_DELAY = timedelta(hours=1)
MAX_REFUSALS = 3
# A quick failure may concern one message only. A slow one, or several in a row, means an outage.
SLOW_FAILURE_SECONDS = 2.0
MAX_FAILURES_IN_A_ROW = 5
# No message is to blame for a lack of descriptors, memory or threads, or for an install that is under way.
_MACHINE_FAULTS = (OSError, MemoryError, RuntimeError, ImportError)


def retry_delay(attempts: int) -> timedelta:
    """The wait after a failure, given the attempts before it."""
    return min(MIN_RETRY_DELAY * (1 << min(attempts, 20)), MAX_RETRY_DELAY)


def attempt(
    target: str,
    notices: Sequence[Notice],
    policy: AddressPolicy | None,
    recipient: str = "",
    is_too_late: Callable[[], bool] = lambda: False,
    *,
    app_url: str = "",
    files: Mapping[str, str] | None = None,
) -> DeliveryError | None:
    """Send, and return the error if that failed."""
    from sitesift.notify.targets import send  # Most checks have nothing to send.

    try:
        send(target, notices, policy, recipient, is_too_late, app_url=app_url, files=files)
    except DeliveryError as error:
        return error if str(error) else type(error)("the target gave no reason")
    except Exception as error:  # noqa: BLE001  A fault with one message must not strand the rest.
        failure = DeliveryError if isinstance(error, _MACHINE_FAULTS) else RefusedError
        return failure(f"unexpected {type(error).__name__}")  # Its text might hold the target's secrets.
    return None


class TargetDelivery:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        target: str,
        policy: AddressPolicy,
        which: MessageFilter,
        stopping: threading.Event,
        enclosures: Enclosures,
    ) -> None:
        self._lease = store.outbox.lease(target)
        self._clock = clock
        self._target = target
        self._policy = policy
        self._which = which
        self._stopping = stopping
        self._enclosures = enclosures
        self._renewed_at = clock()
        self._was_held_up = False  # Its failures then say nothing about the target.
        self._unsent: set[int] = set()  # Claimed, and not tried yet.
        # Failed messages stay claimed until the end, or the next claim would bring them back.
        self._failed: defaultdict[tuple[str, timedelta | None, bool], list[int]] = defaultdict(list)
        self._errors: dict[tuple[int, str, bool], str] = {}  # By queue, in which none may overtake.
        self._failures_in_a_row: Counter[str] = Counter()  # By recipient.
        self._outages: dict[str, str] = {}  # The error, by recipient.

    def run(self) -> int:
        """Returns how many messages arrived."""
        from sitesift.notify.targets import recipients_in

        recipients, delivered = recipients_in(self._target), 0
        try:
            while not (self._stopping.is_set() or self._was_held_up) and (
                messages := self._claim(recipients)
            ):
                messages = [message for message in messages if not self._held_again(message)]
                self._unsent = {message.id for message in messages}
                delivered += sum(map(self._deliver, _batches(messages)))
                self._release_unsent()
        finally:
            for (error, delay, refused), ids in self._failed.items():
                retry_at = None if delay is None else self._clock() + delay
                self._lease.failed(ids, error, retry_at, refused=refused)
        return delivered

    def _claim(self, recipients: Sequence[str]) -> list[OutboxMessage]:
        now = self._clock()
        messages = self._lease.claim(
            now, now + LEASE, self._which, limit=MAX_MESSAGES_PER_CLAIM, recipients=recipients
        )
        failed = {message_id for ids in self._failed.values() for message_id in ids}
        return [message for message in messages if message.id not in failed]  # If their lease ran out.

    def _held_again(self, message: OutboxMessage) -> bool:
        """Hold the message if quiet hours have begun since it fell due, and say whether they have."""
        if self._which.held_too or self._which.set_aside:
            return False
        quiet_hours = Delivery(quiet_hours=message.notice.quiet_hours, timezone=message.notice.timezone)
        if until := held_until(quiet_hours, self._clock()):
            self._lease.hold([message.id], until)
        return until is not None

    def _deliver(self, batch: list[OutboxMessage]) -> int:
        if self._stopping.is_set() or not self._keep_lease():
            return 0
        for message in batch:
            if reason := self._outages.get(message.recipient) or self._errors.get(message.queue):
                self._fail(message, reason, refused=False)
        if not (batch := [message for message in batch if message.id in self._unsent]):
            return 0
        if (files := self._files(batch)) and not self._keep_lease():  # Making them took some of it.
            return 0
        error = self._send(batch, files)
        if error is None:
            self._lease.delivered(ids := [message.id for message in batch])
            self._unsent.difference_update(ids)
            return len(ids)
        refused = isinstance(error, RefusedError)
        if refused and (half := len(batch) // 2):  # A digest may be too large, or hold one bad message.
            return self._deliver(batch[:half]) + self._deliver(batch[half:])
        for message in batch:
            self._fail(message, str(error), refused=refused)
        return 0

    def _files(self, batch: list[OutboxMessage]) -> dict[str, str]:
        from sitesift.notify.targets import is_mail

        notices = [message.notice for message in batch if message.notice.wants_redline]
        return self._enclosures.files(notices) if notices and is_mail(self._target) else {}

    def _send(self, batch: list[OutboxMessage], files: Mapping[str, str]) -> DeliveryError | None:
        policy = None if any(message.trusted for message in batch) else self._policy
        notices, recipient = [message.notice for message in batch], batch[0].recipient
        deadline, started = self._renewed_at + _USABLE_SHARE * LEASE, time.monotonic()
        error = attempt(
            self._target,
            notices,
            policy,
            recipient,
            lambda: self._clock() > deadline,
            app_url=self._enclosures.app_url,
            files=files,
        )
        if error is None or isinstance(error, RefusedError):
            self._failures_in_a_row[recipient] = 0
        else:
            self._was_held_up |= self._clock() > deadline
            self._failures_in_a_row[recipient] += 1
            slow = time.monotonic() - started > SLOW_FAILURE_SECONDS
            if slow or self._failures_in_a_row[recipient] >= MAX_FAILURES_IN_A_ROW:
                self._outages[recipient] = str(error)
        return error

    def _fail(self, message: OutboxMessage, error: str, *, refused: bool) -> None:
        self._unsent.remove(message.id)
        if message.set_aside:
            self._failed[error, None, refused].append(message.id)
        elif refused and message.refusals + 1 >= MAX_REFUSALS:
            self._lease.failed([message.id], error, None, refused=True)  # At once, so that its queue goes on.
        else:
            self._errors[message.queue] = error
            self._failed[error, retry_delay(message.attempts), refused].append(message.id)

    def _keep_lease(self) -> bool:
        """Whether there is anything left to send. If one message was lost, the order of all is in doubt."""
        if self._unsent and (now := self._clock()) - self._renewed_at > RENEWAL_INTERVAL:
            self._renewed_at = now
            if not self._unsent <= self._lease.renew(now + LEASE):
                self._release_unsent()
        return bool(self._unsent)

    def _release_unsent(self) -> None:
        if self._unsent:
            self._lease.release(self._unsent)
            self._unsent = set()


def _batches(messages: list[OutboxMessage]) -> Iterator[list[OutboxMessage]]:
    """The messages that are sent together: one alone, or a recipient's digest."""
    digests = defaultdict(list)
    for message in messages:
        if message.digest:
            digests[message.recipient].append(message)
        else:
            yield [message]
    for digest in digests.values():
        for start in range(0, len(digest), MAX_MESSAGES_PER_DIGEST):
            yield digest[start : start + MAX_MESSAGES_PER_DIGEST]
