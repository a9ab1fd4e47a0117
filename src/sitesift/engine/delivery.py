"""Send the outbox's messages, with a thread for each target."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from sitesift.engine.enclosures import Enclosures, known_app_url
from sitesift.engine.target_delivery import TargetDelivery, attempt
from sitesift.errors import DeliveryError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.history import EventType
from sitesift.model.notices import MessageFilter, Notice
from sitesift.model.times import Clock
from sitesift.settings import Settings
from sitesift.store import Store

MAX_TARGETS_AT_ONCE = 32
_POLL_SECONDS = 1.0


async def deliver(
    store: Store,
    settings: Settings,
    clock: Clock,
    which: MessageFilter,
    redline: Callable[[Notice], str] | None = None,
) -> int:
    """Try these messages, and return how many arrived."""
    targets = await asyncio.to_thread(store.outbox.targets, clock(), which)
    if not targets:
        return 0
    enclosures = Enclosures(await asyncio.to_thread(known_app_url, store, settings), redline)
    policy = AddressPolicy.of(settings.allow_private)
    threads = ThreadPoolExecutor(MAX_TARGETS_AT_ONCE, thread_name_prefix="sitesift-delivery")
    stopping = threading.Event()
    running: dict[str, asyncio.Future[int]] = {}
    delivered = 0
    try:
        while targets or running:
            for target in (target for target in targets if target not in running):
                work = TargetDelivery(store, clock, target, policy, which, stopping, enclosures).run
                running[target] = asyncio.wrap_future(threads.submit(work))
            await asyncio.wait(running.values(), timeout=_POLL_SECONDS)
            finished = [target for target, delivery in running.items() if delivery.done()]
            delivered += sum(running.pop(target).result() for target in finished)
            # While a slow target is being served, messages for the others keep coming.
            targets = []
            if running and not which.set_aside:
                which = MessageFilter()
                targets = await asyncio.to_thread(store.outbox.targets, clock(), which)
    finally:
        stopping.set()
        for abandoned in running.values():
            if not abandoned.cancel() and not abandoned.cancelled():
                abandoned.exception()  # Or asyncio would print it: the one that is raised says the same.
        threads.shutdown(wait=False, cancel_futures=True)
    return delivered


def send_test(
    target: str, policy: AddressPolicy | None, clock: Clock, app_url: str = ""
) -> DeliveryError | None:
    """Returns the error if the test did not arrive."""
    notice = Notice(
        type=EventType.NOTE,
        watch_id=0,
        name="sitesift",
        url="",
        at=clock(),
        summary="this is a test, and notifications reach you here",
    )
    return attempt(target, [notice], policy, app_url=app_url)
