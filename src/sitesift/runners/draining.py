"""End a run of checks in good time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from sitesift.engine.dispatcher import Dispatcher

log = logging.getLogger(__name__)

DRAIN_SECONDS = 10


@asynccontextmanager
async def drained(dispatching: AbstractAsyncContextManager[Dispatcher]) -> AsyncIterator[Dispatcher]:
    """Leaving the block begins no more checks, and gives those under way a while. The others stay due."""
    limit = asyncio.timeout(None)
    try:
        async with limit, dispatching as dispatcher:
            yield dispatcher
            dispatcher.stop()
            if dispatcher.unfinished:
                log.info("stopping once the checks under way are done")
            limit.reschedule(asyncio.get_running_loop().time() + DRAIN_SECONDS)
    except TimeoutError:
        if not limit.expired():
            raise
