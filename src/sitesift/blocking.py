"""Call asynchronous code from plain code, even where an event loop already runs, as in a notebook."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Coroutine, Iterator
from contextlib import aclosing, contextmanager
from itertools import islice
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    with _background_loop() as loop:
        return asyncio.run_coroutine_threadsafe(work, loop).result()


def iterate(items: AsyncGenerator[T, None], ahead: int = 64) -> Iterator[T]:
    """Yield what `items` yields, letting it run at most `ahead` items in front of the caller."""
    ready: asyncio.Queue[T] = asyncio.Queue(ahead)

    async def produce() -> None:
        async with aclosing(items):
            async for item in items:
                await ready.put(item)

    async def take(producer: asyncio.Task[None]) -> list[T]:
        first = asyncio.ensure_future(ready.get())
        await asyncio.wait([first, producer], return_when=asyncio.FIRST_COMPLETED)
        taken = [] if first.cancel() else [first.result()]
        taken += [ready.get_nowait() for _ in range(ready.qsize())]
        if not taken:
            producer.result()
        return taken

    async def start() -> asyncio.Task[None]:
        return asyncio.create_task(produce())

    with _background_loop() as loop:
        producer = asyncio.run_coroutine_threadsafe(start(), loop).result()
        while taken := asyncio.run_coroutine_threadsafe(take(producer), loop).result():
            yield from taken


async def in_order(work: Iterator[Coroutine[Any, Any, T]], ahead: int) -> AsyncGenerator[T, None]:
    """Yield each result in order, with up to `ahead` of the coroutines running at once."""
    running = deque(map(asyncio.create_task, islice(work, ahead)))
    try:
        while running:
            yield await running.popleft()
            running.extend(map(asyncio.create_task, islice(work, 1)))
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)


@contextmanager
def _background_loop() -> Iterator[asyncio.AbstractEventLoop]:
    """A loop in a thread of its own. On the way out, whatever still runs in it is cancelled."""
    loop = asyncio.new_event_loop()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop):
            loop.run_forever()

    thread = Thread(target=run, name="sitesift", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
