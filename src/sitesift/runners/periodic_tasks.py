"""What every runner does besides checking: deliver, prune, log results and spread a backlog."""

import asyncio
import logging
from contextlib import suppress
from datetime import datetime, timedelta
from threading import Event, Thread

from sitesift.model.outcomes import CheckResult
from sitesift.rules.schedule import spread
from sitesift.runners.loops import POLL_SECONDS, log_retry, repeat, wait_for_stop
from sitesift.service import Service
from sitesift.service.internal import store_of

log = logging.getLogger(__name__)

MAX_SPREAD = 10_000
_MIN_DOWNTIME_DELAY = timedelta(minutes=1)  # A mere restart makes no watch later than this.
_LOADED_AT_ONCE = 1000
_SECONDS_BETWEEN_PRUNINGS = 600  # Most find that some process has pruned within the hour.


async def run_periodic_tasks(service: Service, stop: Event) -> None:
    """Deliver and prune until `stop`. Any number of processes may, at once."""
    # At exit Python waits for a pool's threads, and pruning may take long. It is safe to cut off.
    Thread(target=_prune_until, args=(service, stop), name="sitesift-pruning", daemon=True).start()
    deliveries = asyncio.create_task(repeat(service.notifications.deliver, POLL_SECONDS, stop))
    try:
        await wait_for_stop(stop)
    finally:
        deliveries.cancel()  # A message that is on its way still arrives, and the others stay in the outbox.
        with suppress(asyncio.CancelledError):
            await deliveries


def spread_backlog(service: Service, moment: datetime) -> None:
    """Reschedule the watches that downtime left overdue. Checked at once, they would stay bunched.

    Of a larger backlog only the end is moved. The rest is spread by the time that it takes to check.
    """
    store = store_of(service)
    ids = [watch_id for watch_id, _ in store.backlog.newest(moment - _MIN_DOWNTIME_DELAY, MAX_SPREAD)]
    overdue = [
        (watch.id, watch.options.every)
        for start in range(0, len(ids), _LOADED_AT_ONCE)
        for watch in store.watches.get_many(ids[start : start + _LOADED_AT_ONCE])
        if watch.checked_at
    ]
    store.watches.reschedule(spread(overdue, moment))


async def log_result(result: CheckResult) -> None:
    if result.error:
        log.warning("%s: %s", result.name, result.error)
    elif result.alert:
        log.info("%s: %s", result.name, result.summary)


def _prune_until(service: Service, stop: Event) -> None:
    while not stop.is_set():
        try:
            service.maintenance.apply_retention()
        except Exception as error:  # noqa: BLE001 (it is logged, and tried again)
            log_retry(error)
        stop.wait(_SECONDS_BETWEEN_PRUNINGS)
