"""Run gatherings in the background of a server, and keep the rows of the last few in memory."""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterator
from contextlib import aclosing
from functools import partial
from threading import Event, Lock, Thread
from typing import Any, Literal

from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.extract.rows import ExtractedRow, Parsed, flatten
from sitesift.fetch.fetcher import Fetcher
from sitesift.gather.plans import GatherPlan
from sitesift.gather.runs import Gathering, PageFailure
from sitesift.model.addresses import AddressPolicy
from sitesift.model.changes import Value
from sitesift.model.times import Clock
from sitesift.model.urls import without_credentials
from sitesift.service.sorting import sorted_by
from sitesift.settings import Settings

log = logging.getLogger(__name__)

MAX_RUNNING = 2
MAX_KEPT = 10
MAX_INDEX_PAGES = 500
MAX_ITEM_PAGES = 10_000
MAX_ROWS = 20_000
MAX_MINUTES = 120  # Time for the most items at the default pause between requests.
_POLL_SECONDS = 0.1

JobState = Literal["running", "finished", "stopped", "failed"]


class GatherJob:
    """One gathering, in a thread of its own. Other threads may read its state."""

    def __init__(self, plan: GatherPlan, settings: Settings, clock: Clock) -> None:
        self.id = secrets.token_hex(12)
        self.url = without_credentials(plan.index)
        self.state: JobState = "running"
        self.done = 0  # Index pages while `total` is None, and then items.
        self.total: int | None = None
        self.rows: list[ExtractedRow] = []
        self.failures: list[PageFailure] = []
        self.error: str | None = None
        self._gathering = Gathering(plan)
        self._settings, self._clock = settings, clock
        self._policy = AddressPolicy.of(settings.allow_private)
        self._stop = Event()
        self._thread = Thread(target=lambda: asyncio.run(self._run()), name="sitesift-gather", daemon=True)
        self._thread.start()

    @property
    def fields(self) -> list[str]:
        return self._gathering.extractor.fields if self._gathering.extractor else []

    @property
    def cut_short(self) -> str | None:
        """The limit that ended the run, if one did."""
        return self._gathering.cut_short or None

    def table(self, sort: str = "", descending: bool = False) -> tuple[list[str], Iterator[dict[str, Any]]]:
        """The columns and the rows so far: as they came, or sorted by one column."""
        rows = sorted_by(partial(_cell, sort), self.rows.copy(), descending) if sort else self.rows.copy()
        return flatten(self.fields, rows, parsed=False, confidence=False, source=True)

    def stop(self) -> None:
        """The rows so far are kept."""
        self._stop.set()
        self._thread.join()

    async def _run(self) -> None:
        work = asyncio.create_task(self._collect())
        deadline = time.monotonic() + MAX_MINUTES * 60
        while not (work.done() or self._stop.is_set() or time.monotonic() > deadline):
            await asyncio.wait([work], timeout=_POLL_SECONDS)
        if work.cancel() and not self._stop.is_set():
            self._gathering.cut_short = f"the limit of {MAX_MINUTES} minutes"
        try:
            await work
        except asyncio.CancelledError:
            pass
        except SitesiftError as error:
            self.error = str(error)
        except Exception:
            log.exception("gathering from %s failed", self.url)
            self.error = "sitesift failed here: its log has the details, so please report them"
        self.state = "failed" if self.error else "stopped" if self._stop.is_set() else "finished"

    async def _collect(self) -> None:
        async with (
            Fetcher(self._settings, self._clock) as fetcher,
            aclosing(self._gathering.run(fetcher, self._policy, self._advance)) as results,
        ):
            async for result in results:
                if isinstance(result, PageFailure):
                    self.failures.append(result)
                elif len(self.rows) < MAX_ROWS:
                    self.rows.append(result)
                else:
                    self._gathering.cut_short = f"the limit of {MAX_ROWS:,} rows"
                    return

    def _advance(self, done: int, total: int | None) -> None:
        self.done, self.total = done, total


class GatherJobs:
    """The running and the recent jobs of the web. They reach a private address only if a setting allows."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings, self._clock = settings, clock
        self._jobs: dict[str, GatherJob] = {}
        self._lock = Lock()

    def start(self, plan: GatherPlan) -> GatherJob:
        if plan.max_pages > MAX_INDEX_PAGES or plan.max_items > MAX_ITEM_PAGES:
            raise InputError(
                f"the limits here are {MAX_INDEX_PAGES} index pages and {MAX_ITEM_PAGES:,} items: "
                "run 'sitesift gather' for more"
            )
        with self._lock:
            over = [job.id for job in self._jobs.values() if job.state != "running"]
            if len(self._jobs) - len(over) >= MAX_RUNNING:
                raise InputError(f"{MAX_RUNNING} gatherings are running: wait for one to end, or stop it")
            if len(self._jobs) >= MAX_KEPT:
                del self._jobs[over[0]]
            job = GatherJob(plan, self._settings, self._clock)
            self._jobs[job.id] = job
        return job

    def get(self, job_id: str) -> GatherJob:
        if job := self._jobs.get(job_id):
            return job
        raise NotFoundError(f"there is no such gathering: the last {MAX_KEPT} are kept, until a restart")

    def all(self) -> list[GatherJob]:
        """Newest first."""
        with self._lock:
            return list(reversed(self._jobs.values()))

    def close(self) -> None:
        for job in self.all():
            job.stop()


def _cell(column: str, row: ExtractedRow) -> tuple[Value, Parsed]:
    """An unknown column stands for the source."""
    return row.data.get(column, row.source), row.parsed.get(column, {})
