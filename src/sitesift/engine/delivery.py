"""Send the outbox's messages, with a thread for each target. A message is deleted once it has arrived."""

import asyncio
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sitesift.errors import DeliveryError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import Notice, OutboxMessage
from sitesift.model.options import Delivery
from sitesift.model.times import Clock
from sitesift.notify.secrets import redacted
from sitesift.rules.quiet import held_until
from sitesift.settings import Settings
from sitesift.store import Store

MAX_TARGETS_AT_ONCE = 32
MAX_MESSAGES_PER_CLAIM = 20
# No send outlasts its claim: it is cut off after 30 s, and an older claim than 5 s is renewed before it.
LEASE = timedelta(seconds=45)
RENEWAL_SECONDS = 5.0
MIN_RETRY_DELAY = timedelta(seconds=30)
MAX_RETRY_DELAY = timedelta(hours=1)
# A quick refusal may concern one message only. A slow failure, or several in a row, means the target is down.
SLOW_FAILURE_SECONDS = 2.0
MAX_FAILURES_IN_A_ROW = 5
_POLL_SECONDS = 1.0


async def deliver(store: Store, settings: Settings, clock: Clock, *, waiting_too: bool) -> int:
    """Try the due messages, or with `waiting_too` all that are not held. Returns how many arrived."""
    targets = await asyncio.to_thread(store.outbox.targets, clock(), waiting_too=waiting_too)
    policy = AddressPolicy.of(settings.allow_private)
    threads = ThreadPoolExecutor(MAX_TARGETS_AT_ONCE, thread_name_prefix="sitesift-delivery")
    stopping = threading.Event()
    running: dict[str, asyncio.Future[int]] = {}
    delivered = 0
    try:
        while targets or running:
            for target in (target for target in targets if target not in running):
                work = _TargetDelivery(store, clock, target, policy, stopping).run
                running[target] = asyncio.wrap_future(threads.submit(work, waiting_too))
            await asyncio.wait(running.values(), timeout=_POLL_SECONDS)
            finished = [target for target, delivery in running.items() if delivery.done()]
            delivered += sum(running.pop(target).result() for target in finished)
            # While a slow target is being served, messages for the others keep coming.
            targets = await asyncio.to_thread(store.outbox.targets, clock()) if running else []
            waiting_too = False
    finally:
        stopping.set()
        for abandoned in running.values():
            if not abandoned.cancel() and not abandoned.cancelled():
                abandoned.exception()  # Or asyncio would print it: the one that is raised says the same.
        threads.shutdown(wait=False, cancel_futures=True)
    return delivered


def send_test(target: str, policy: AddressPolicy | None, clock: Clock) -> None:
    notice = Notice(
        type=EventType.NOTE,
        watch_id=0,
        name="sitesift",
        url="",
        at=clock(),
        summary="this is a test, and notifications reach you here",
    )
    if error := _attempt(target, [notice], policy):
        raise DeliveryError(f"could not notify {redacted(target)}: {error}")


def retry_delay(attempts: int) -> timedelta:
    """The wait after a failure, given the attempts before it. There is always another try."""
    return min(MIN_RETRY_DELAY * (1 << min(attempts, 20)), MAX_RETRY_DELAY)


class _TargetDelivery:
    """One pass over one target's messages, oldest first."""

    def __init__(
        self, store: Store, clock: Clock, target: str, policy: AddressPolicy, stopping: threading.Event
    ) -> None:
        self._outbox = store.outbox
        self._clock = clock
        self._target = target
        self._policy = policy
        self._stopping = stopping
        self._claimed: set[int] = set()
        self._renewed_at = time.monotonic()
        # Failed messages stay claimed until the end, or the next claim would bring them back.
        self._failed: dict[tuple[str, timedelta], list[int]] = {}
        self._errors: dict[int, str] = {}  # By watch, whose later messages must not overtake.
        self._failures_in_a_row = 0
        self._outage: str | None = None

    def run(self, waiting_too: bool) -> int:
        try:
            return sum(self._deliver(messages) for messages in self._batches(waiting_too))
        finally:
            for (error, delay), ids in self._failed.items():
                self._outbox.failed(ids, error, self._clock() + delay)

    def _batches(self, waiting_too: bool) -> Iterator[list[OutboxMessage]]:
        """Claim the messages, and yield those that are sent together: one alone, or a whole digest."""
        while not self._stopping.is_set():
            messages = self._outbox.claim(
                self._clock(),
                LEASE,
                waiting_too=waiting_too,
                limit=MAX_MESSAGES_PER_CLAIM,
                target=self._target,
            )
            if not messages:
                return
            messages = [message for message in messages if not self._held_again(message)]
            self._claimed.update(message.id for message in messages)
            yield from ([message] for message in messages if not message.digest)
            if digest := [message for message in messages if message.digest]:
                yield digest

    def _held_again(self, message: OutboxMessage) -> bool:
        """Hold the message if quiet hours have begun since it fell due, and say whether they have."""
        quiet_hours = Delivery(quiet_hours=message.notice.quiet_hours, timezone=message.notice.timezone)
        if until := held_until(quiet_hours, self._clock()):
            self._outbox.hold([message.id], until)
        return until is not None

    def _deliver(self, messages: list[OutboxMessage]) -> int:
        if self._stopping.is_set():
            # Free for the next process.
            self._outbox.renew([message.id for message in messages], self._clock())
            return 0
        self._keep_claims()
        ids, first = [message.id for message in messages], messages[0]
        ahead = None if first.digest else self._errors.get(first.notice.watch_id)
        if error := self._outage or ahead or self._send(messages):
            self._errors[first.notice.watch_id] = error
            self._failed.setdefault((error, retry_delay(first.attempts)), []).extend(ids)
            return 0
        self._outbox.delivered(ids)
        self._claimed.difference_update(ids)
        return len(ids)

    def _send(self, messages: list[OutboxMessage]) -> str | None:
        policy = None if any(message.trusted for message in messages) else self._policy
        started = time.monotonic()
        error = _attempt(self._target, [message.notice for message in messages], policy)
        self._failures_in_a_row = self._failures_in_a_row + 1 if error else 0
        slow = time.monotonic() - started > SLOW_FAILURE_SECONDS
        if slow or self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            self._outage = error
        return error

    def _keep_claims(self) -> None:
        if time.monotonic() - self._renewed_at > RENEWAL_SECONDS:
            self._renewed_at = time.monotonic()
            self._outbox.renew(self._claimed, self._clock() + LEASE)


def _attempt(target: str, notices: Sequence[Notice], policy: AddressPolicy | None) -> str | None:
    """Send, and give the reason if that failed."""
    from sitesift.notify.targets import send  # Most checks have nothing to send.

    try:
        send(target, notices, policy)
    except DeliveryError as error:
        return str(error) or "the target gave no reason"
    except Exception as error:  # noqa: BLE001  A fault with one message must not strand the rest.
        return f"unexpected {type(error).__name__}"  # Its message might hold the target's secrets.
    return None
