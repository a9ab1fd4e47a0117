"""Fill a gathered table in a thread of a server, and save it as it grows."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing
from itertools import chain
from threading import Event, Thread

from sitesift.document.tree import grouped
from sitesift.document.urls import without_tracking
from sitesift.errors import SitesiftError
from sitesift.extract import dump, load
from sitesift.extract.rows import ExtractedRow
from sitesift.fetch.fetcher import Fetcher
from sitesift.gather.failures import PageFailure
from sitesift.gather.journal import discard, journal_named
from sitesift.gather.plans import GatherPlan
from sitesift.gather.runs import Gathering
from sitesift.model.addresses import AddressPolicy
from sitesift.model.times import Clock
from sitesift.service.gathered_tables import GatheredTable
from sitesift.settings import Settings

log = logging.getLogger(__name__)

MAX_ROWS = 20_000
MAX_MINUTES = 120  # Time for the most items at the default pause between requests.
SECONDS_BETWEEN_SAVES = 10
_POLL_SECONDS = 0.1


class GatherJob:
    """One attempt. A later one takes the pages that this one fetched from their journal."""

    def __init__(
        self, table: GatheredTable, save: Callable[[GatheredTable], None], settings: Settings, clock: Clock
    ) -> None:
        self._table, self._save, self._settings, self._clock = table, save, settings, clock
        self._gathering = Gathering(
            GatherPlan.from_json(table.plan),
            journal=journal_named(table.id),
            extractor=load(table.wrapper) if table.wrapper else None,
        )
        self._rows: list[ExtractedRow] = []
        # By their page, whose link may have other tracking parameters this time.
        self._former_rows = grouped((without_tracking(row.source), row) for row in table.rows)
        self._stop = Event()
        self._is_interrupted = False
        self._thread = Thread(target=lambda: asyncio.run(self._run()), name="sitesift-gather", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, *, interrupted: bool = False) -> None:
        """The rows so far are kept."""
        self._is_interrupted = interrupted
        self._stop.set()
        self._thread.join()

    async def _run(self) -> None:
        table, work = self._table, asyncio.create_task(self._collect())
        started = saved = time.monotonic()
        while not (work.done() or self._stop.is_set() or time.monotonic() - started > MAX_MINUTES * 60):
            await asyncio.wait([work], timeout=_POLL_SECONDS)
            self._publish()
            if time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                self._save(table)
                saved = time.monotonic()
        is_stopped = work.cancel() and self._stop.is_set()
        try:
            await work
        except asyncio.CancelledError:
            if not is_stopped:
                self._gathering.walk.cut_short = f"the limit of {MAX_MINUTES} minutes"
        except SitesiftError as error:
            table.error = str(error)
        except Exception:
            log.exception("gathering from %s failed", table.url)
            table.error = "sitesift failed here: its log has the details, so please report them"
        self._end(is_stopped)

    async def _collect(self) -> None:
        policy = AddressPolicy.of(self._settings.allow_private)
        async with (
            Fetcher(self._settings, self._clock) as fetcher,
            aclosing(self._gathering.run(fetcher, policy, self._advance)) as results,
        ):
            async for result in results:
                if isinstance(result, PageFailure):
                    self._table.failures = self._table.failures | {result.url: str(result.error)}
                elif len(self._rows) < MAX_ROWS:
                    self._rows.append(result)
                    self._former_rows.pop(without_tracking(result.source), None)
                else:
                    self._gathering.walk.cut_short = f"the limit of {MAX_ROWS:,} rows"
                    return

    def _advance(self, done: int, total: int | None) -> None:
        self._table.done, self._table.total = done, total

    def _publish(self) -> None:
        """An earlier attempt's rows stay until their page has been read again."""
        table, extractor = self._table, self._gathering.extractor
        if extractor and not table.wrapper:
            table.wrapper, table.names = dump(extractor), {name: name for name in extractor.fields}
        table.rows = [*self._rows, *chain.from_iterable(self._former_rows.values())]
        table.lost_pages = [page.url for page in self._gathering.walk.lost_pages]
        table.cut_short = self._gathering.walk.cut_short or None
        table.warning = self._gathering.walk.batches.warning or None

    def _end(self, is_stopped: bool) -> None:
        table = self._table
        if not (
            is_stopped
            or table.error
            or table.failures
            or self._gathering.walk.cut_short
            or self._gathering.walk.batches.stop
        ):
            self._former_rows.clear()  # Any that are left are no longer in the list.
        self._publish()
        table.interrupted = is_stopped and self._is_interrupted
        table.state = "failed" if table.error else "stopped" if is_stopped else "finished"
        self._save(table)
        if not table.can_be_retried:
            discard(journal_named(table.id))
