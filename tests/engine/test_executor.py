import asyncio
import threading
from contextlib import closing
from functools import partial

import pytest

from sitesift.engine.executor import BatchingExecutor


def with_turns(scenario):
    async def main():
        with closing(BatchingExecutor()) as turns:
            async with asyncio.timeout(30):
                return await scenario(turns)

    return asyncio.run(main())


def test_each_job_gets_its_own_result_or_error():
    async def scenario(turns):
        jobs = [partial(int, "1"), [].pop, iter(()).__next__, partial(int, "2")]
        return await asyncio.gather(*map(turns.run, jobs), return_exceptions=True)

    one, *errors, two = with_turns(scenario)
    assert (one, list(map(type, errors)), two) == (1, [IndexError, RuntimeError], 2)


def test_a_long_job_holds_up_neither_those_before_it_nor_those_behind():
    released = threading.Event()

    async def scenario(turns):
        jobs = (lambda: "before", partial(released.wait, 30), lambda: "behind")
        before, long, behind = (asyncio.create_task(turns.run(job)) for job in jobs)
        quick = [await before, await behind]
        released.set()
        return [*quick, await long]

    assert with_turns(scenario) == ["before", "behind", True]


def test_a_job_that_nobody_waits_for_any_more_is_not_done():
    released, done = threading.Event(), []

    async def scenario(turns):
        busy = asyncio.gather(*(turns.run(partial(released.wait, 30)) for _ in range(2)))
        abandoned = asyncio.create_task(turns.run(partial(done.append, "abandoned")))
        await asyncio.sleep(0)
        abandoned.cancel()
        with pytest.raises(asyncio.CancelledError):
            await abandoned
        released.set()
        await asyncio.gather(busy, turns.run(partial(done.append, "wanted")))

    with_turns(scenario)
    assert done == ["wanted"]
