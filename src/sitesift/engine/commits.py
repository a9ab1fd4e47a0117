"""Commit outcomes in batches, since a transaction costs more than a check that found nothing."""

import asyncio
from dataclasses import replace
from functools import partial

from sitesift.check.notices import routed
from sitesift.check.options import AllDefaults, effective_options
from sitesift.engine.executor import BatchingExecutor
from sitesift.model.outcomes import Outcome
from sitesift.settings import Settings
from sitesift.store import Store

LOST_RACE = "this check was not recorded, as the watch was edited or checked elsewhere meanwhile: check again"

_MAX_IN_A_BATCH = 100
_SECONDS_TO_FILL = 0.03


class Committer:
    def __init__(self, store: Store, settings: Settings, executor: BatchingExecutor) -> None:
        self._store, self._settings, self._executor = store, settings, executor
        self._waiting: list[tuple[Outcome, asyncio.Future[bool]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def commit(self, outcome: Outcome) -> bool:
        """False if the watch was edited, removed or checked by another in the meantime."""
        written: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append((outcome, written))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())
        return await written

    async def _write(self) -> None:
        while self._waiting:
            if len(self._waiting) < _MAX_IN_A_BATCH:
                await asyncio.sleep(_SECONDS_TO_FILL)
            batch, self._waiting = self._waiting[:_MAX_IN_A_BATCH], self._waiting[_MAX_IN_A_BATCH:]
            try:
                results = await self._store_all([outcome for outcome, _ in batch])
                for (_, written), is_written in zip(batch, results, strict=True):
                    if not written.cancelled():
                        written.set_result(is_written)
            except Exception as error:  # noqa: BLE001 (each waiting check raises it)
                for _, written in batch:
                    if not written.done():
                        written.set_exception(error)

    async def _store_all(self, outcomes: list[Outcome]) -> list[bool]:
        """Writing to a file is CPU work. Writing to a server is mostly waiting, so it need not queue."""
        job = partial(self._commit, outcomes)
        return await (self._executor.run(job) if self._store.database.file else asyncio.to_thread(job))

    def _commit(self, outcomes: list[Outcome]) -> list[bool]:
        # An edit of a watch voids its check, but an edit of the defaults during the check does not.
        defaults = self._store.defaults.all() if any(outcome.messages for outcome in outcomes) else {}
        return self._store.commit([self._rerouted(outcome, defaults) for outcome in outcomes])

    def _rerouted(self, outcome: Outcome, defaults: AllDefaults) -> Outcome:
        if not outcome.messages:
            return outcome
        effective = effective_options(outcome.watch, defaults, self._settings)
        messages = (routed(message, effective, message.notice.at) for message in outcome.messages)
        return replace(outcome, messages=tuple(filter(None, messages)))
