import asyncio
import inspect
from threading import Event

import pytest

from sitesift import AsyncMonitor, Monitor, NotFoundError
from tests.shop import Hook, teapot


@pytest.mark.parametrize("name", [name for name in vars(Monitor) if not name.startswith("_")])
def test_it_has_each_method_of_monitor_as_a_coroutine(name):
    method = getattr(AsyncMonitor, name)
    assert inspect.iscoroutinefunction(method)
    assert inspect.signature(method) == inspect.signature(getattr(Monitor, name))


def test_a_watch_is_added_checked_read_and_removed(database, site):
    site["/teapot"], hook = teapot(), Hook(site)

    async def main():
        async with AsyncMonitor(database) as monitor:
            watch = await monitor.add(site.url("/teapot"), price=True, notify=hook.url)
            site["/teapot"] = teapot("19.00")
            [result] = await monitor.check()
            assert result.fields["price"] == "19.00"
            assert (await monitor.check_page(watch, teapot("17.00"))).alert
            assert (await monitor.diff(watch)).changes[0].new == "Now 17.00 EUR"
            await monitor.remove(watch)
            with pytest.raises(NotFoundError):
                await monitor.get(watch)

    asyncio.run(main())
    assert len(hook.messages) == 2


def test_many_pages_are_checked_at_once_from_the_first_call(database, site):
    async def crawled(monitor, number):
        watch = await monitor.add(site.url(f"/{number}"), every="never", page=teapot())
        return await monitor.check_page(watch, teapot(f"{number}.00"))

    async def main():
        monitor = AsyncMonitor(database)
        try:
            return await asyncio.gather(*(crawled(monitor, number) for number in range(20)))
        finally:
            await monitor.close()

    assert [result.changes[0].new for result in asyncio.run(main())] == [f"Now {n}.00 EUR" for n in range(20)]


def test_the_loop_runs_during_a_check_and_cancelling_leaves_the_watch_due(site):
    asked, released = Event(), Event()
    site["/teapot"] = lambda _: (asked.set(), released.wait(20), teapot())[-1]

    async def main():
        async with AsyncMonitor() as monitor:
            await monitor.add(site.url("/teapot"))
            check = asyncio.create_task(monitor.check())
            await asyncio.to_thread(asked.wait, 20)
            check.cancel()
            with pytest.raises(asyncio.CancelledError):
                await check
            assert asyncio.all_tasks() == {asyncio.current_task()}
            released.set()
            return await monitor.check()

    assert [result.status for result in asyncio.run(main())] == ["first"]
