"""The gatherings of the web. They run in the background, and the last few are kept in the database."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from threading import Lock

from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.gather.journal import discard, journal_named
from sitesift.gather.plans import GatherPlan
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.gather_jobs import GatherJob
from sitesift.service.gathered_tables import GatheredTable, JobState
from sitesift.service.trust import check_fetcher_access

__all__ = [
    "DEFAULT_INTERVAL",
    "MAX_INDEX_PAGES",
    "MAX_ITEM_PAGES",
    "MAX_KEPT",
    "GatherManager",
    "GatheredTable",
    "JobState",
]

log = logging.getLogger(__name__)

MAX_RUNNING = 2
MAX_KEPT = 10
MAX_INDEX_PAGES = 500
MAX_ITEM_PAGES = 10_000
DEFAULT_INTERVAL = "1d"  # Of a table's watch, whose every check fetches every item's page.


class GatherManager:
    """Its jobs reach a private address only if a setting allows."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._blobs = service.open_blobs("gathering", MAX_KEPT)
        self._jobs: dict[str, GatherJob] = {}  # The last one of each table.
        self._lock = Lock()
        self._saving = Lock()  # Or a slow save could land on a newer one.

    def start(self, plan: GatherPlan) -> GatheredTable:
        if plan.max_pages > MAX_INDEX_PAGES or plan.max_items > MAX_ITEM_PAGES:
            raise InputError(
                f"the limits here are {MAX_INDEX_PAGES} index pages and {MAX_ITEM_PAGES:,} items: "
                "run 'sitesift gather' for more"
            )
        check_fetcher_access(plan.options, self._service.policy)
        with self._lock:
            return self._run(GatheredTable(plan=plan.to_json(), started_at=self._service.clock().timestamp()))

    def retry(self, table_id: str) -> GatheredTable:
        """Run it again, for the pages that it lacks. It keeps its id, its rows and its columns."""
        with self._lock:
            if not (table := self._get(table_id)).can_be_retried:
                raise InputError("there is nothing to retry: this gathering is running, or is complete")
            self._join(table_id)
            anew = replace(table, state="running", interrupted=False, done=0, total=None)
            return self._run(
                replace(anew, failures={}, lost_pages=[], cut_short=None, warning=None, error=None)
            )

    def stop(self, table_id: str) -> None:
        """The rows so far are kept."""
        with self._lock:
            self._join(table_id)

    def set_columns(self, table: GatheredTable, names: Mapping[str, str], dropped: list[str]) -> None:
        table.set_columns(names, dropped)
        self._save(table)

    def watch(self, table: GatheredTable, every: str) -> tuple[Watch, bool]:
        """The watch that keeps the table up to date, with its present columns, and whether that is new."""
        watches, options = self._service.watches, replace(table.watch_options(), every=every)
        if known := self.watch_of(table):
            return watches.edit(known, None, {"wrapper": options.wrapper, "every": every}), False
        watch, added = watches.add_one(table.plan["index"], options)
        table.watch_id = watch.id
        self._save(table)
        return watch, added.new

    def watch_of(self, table: GatheredTable) -> Watch | None:
        """None too if it has been removed, or edited to follow something else."""
        found = self._service.watches.get_many(filter(None, [table.watch_id]))
        return next((watch for watch in found if watch.url == table.url and watch.options.gather), None)

    def remove(self, table_id: str) -> None:
        with self._lock:
            self._remove(table_id)

    def get(self, table_id: str) -> GatheredTable:
        with self._lock:
            return self._get(table_id)

    def all(self) -> list[GatheredTable]:
        """Newest first."""
        with self._lock:
            return list(reversed(self._tables.values()))

    def close(self) -> None:
        with self._lock:
            for job in self._jobs.values():
                job.stop(interrupted=True)

    @cached_property
    def _tables(self) -> dict[str, GatheredTable]:
        """Oldest first. One that cannot be read must not hide the others."""
        tables = []
        for entry in self._blobs.entries():
            try:
                tables.append(GatheredTable.from_bytes(self._blobs.get(entry.name) or b""))
            except (SitesiftError, ValueError, TypeError) as error:
                log.warning("the gathering %s cannot be read: %s", entry.name, error)
        return {table.id: table for table in sorted(tables, key=lambda table: table.started_at)}

    def _get(self, table_id: str) -> GatheredTable:
        with suppress(KeyError):
            return self._tables[table_id]
        raise NotFoundError(f"there is no such gathering: the last {MAX_KEPT} are kept")

    def _run(self, table: GatheredTable) -> GatheredTable:
        over = [each for each in self._tables.values() if each.state != "running"]
        if len(self._tables) - len(over) >= MAX_RUNNING:
            raise InputError(f"{MAX_RUNNING} gatherings are running: wait for one to end, or stop it")
        job = GatherJob(table, self._save_or_log, self._service.settings, self._service.clock)
        if table.id not in self._tables and len(self._tables) >= MAX_KEPT:
            self._remove(min(over, key=lambda each: bool(each.rows)).id)  # The oldest, an empty one first.
        self._save(table)
        self._tables[table.id], self._jobs[table.id] = table, job
        job.start()
        return table

    def _join(self, table_id: str) -> None:
        if job := self._jobs.pop(table_id, None):
            job.stop()

    def _remove(self, table_id: str) -> None:
        self._join(table_id)
        self._blobs.remove(table_id)
        self._tables.pop(table_id, None)
        discard(journal_named(table_id))

    def _save(self, table: GatheredTable) -> None:
        with self._saving:
            self._blobs.put(table.id, table.to_bytes())

    def _save_or_log(self, table: GatheredTable) -> None:
        """The rows are still in memory, and can be downloaded."""
        try:
            self._save(table)
        except SitesiftError as error:
            log.error("the gathering from %s will not outlive a restart: %s", table.url, error)
