"""Run checks once, outside the scheduler, and deliver their notifications."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import suppress
from threading import Thread
from typing import TYPE_CHECKING, TypeAlias

from sitesift.blocking import iterate
from sitesift.errors import SitesiftError
from sitesift.model.outcomes import CheckResult
from sitesift.service.maintenance import Maintenance
from sitesift.service.notifications import Notifications

if TYPE_CHECKING:
    from sitesift.engine.dispatcher import Report

log = logging.getLogger(__name__)

Results: TypeAlias = AsyncGenerator[CheckResult, None]

MAX_WAIT_SECONDS = 12.0  # For a check that someone asked for in the web app.
_SECONDS_BETWEEN_DELIVERIES = 5


class CheckRunner:
    def __init__(self, notifications: Notifications, maintenance: Maintenance) -> None:
        self._notifications, self._maintenance = notifications, maintenance

    async def results(self, run: Callable[["Report"], Awaitable[None]], *, waiting_too: bool) -> Results:
        """The results that `run` reports. `waiting_too` also tries the messages that wait for a retry."""
        results: asyncio.Queue[CheckResult | None] = asyncio.Queue(100)  # None marks the end.
        checked = asyncio.Event()

        async def check_and_deliver() -> None:
            try:
                await run(results.put)
                checked.set()
                await deliveries
                await asyncio.to_thread(self._maintenance.apply_retention)
            except Exception:
                await results.put(None)
                raise
            await results.put(None)

        deliveries = asyncio.create_task(self._deliver_until(checked, waiting_too))
        checks = asyncio.create_task(check_and_deliver())
        try:
            while result := await results.get():
                yield result
            await checks
        finally:
            checks.cancel()
            deliveries.cancel()
            await asyncio.gather(checks, deliveries, return_exceptions=True)

    async def _deliver_until(self, checked: asyncio.Event, waiting_too: bool) -> None:
        """In a long run, the first alert should not wait for the last check."""
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(checked.wait(), _SECONDS_BETWEEN_DELIVERIES)
            last_round = checked.is_set()
            await self._notifications.deliver(waiting_too=waiting_too and last_round)
            if last_round:
                return


def results_in_time(checks: Results) -> list[CheckResult]:
    """Those that come within MAX_WAIT_SECONDS. Slower checks go on in the background."""
    results: list[CheckResult] = []

    def run() -> None:
        try:
            for result in iterate(checks):
                results.append(result)
        except SitesiftError as error:
            log.error("%s", error)

    thread = Thread(target=run, name="sitesift-check", daemon=True)
    thread.start()
    thread.join(MAX_WAIT_SECONDS)
    return list(results)
