"""Commit outcomes in batches, since a transaction costs more than a check that found nothing."""

import asyncio
from functools import partial

from sitesift.engine.executor import BatchingExecutor
from sitesift.model.outcomes import Outcome
from sitesift.store import Store

_MAX_IN_A_BATCH = 100
_SECONDS_TO_FILL = 0.03


class Committer:
    def __init__(self, store: Store, turns: BatchingExecutor) -> None:
        self._store, self._turns = store, turns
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
                verdicts = await self._store_all([outcome for outcome, _ in batch])
            except Exception as error:  # noqa: BLE001 (each waiting check raises it)
                for _, written in batch:
                    if not written.cancelled():
                        written.set_exception(error)
            else:
                for (_, written), verdict in zip(batch, verdicts, strict=True):
                    if not written.cancelled():
                        written.set_result(verdict)

    async def _store_all(self, outcomes: list[Outcome]) -> list[bool]:
        """Writing to a file is CPU work. Writing to a server is mostly waiting, which needs no turn."""
        job = partial(self._store.commit, outcomes)
        return await (self._turns.run(job) if self._store.database.file else asyncio.to_thread(job))
