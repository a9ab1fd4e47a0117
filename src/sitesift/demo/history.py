"""Give the demo a week of history: real checks of the shop, by a clock that is set back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from threading import Event, Thread

from sitesift.demo.shop import LAST_DAY, Shop
from sitesift.model.options import WatchOptions
from sitesift.service import Service
from sitesift.service.internal import store_of

SECONDS_A_DAY = 120
_WATCHES = {
    "/outlet": WatchOptions(every="1d", tags=("shopping",)),
    "/news": WatchOptions(every="1m", tags=("reading",), items=True),
    "/terms": WatchOptions(every="1m", tags=("reading",), main_content=True),
    "/jug": WatchOptions(every="1m", tags=("shopping",)),
    "/teapot": WatchOptions(every="1m", tags=("shopping",), price=True),
    "/kettle": WatchOptions(every="1m", tags=("shopping",), fields={"price": "19.99"}),
}


def seed(service: Service, shop: Shop) -> None:
    """Add the demo's watches, and check them on each of the shop's days. The last day is today."""

    def shop_clock() -> datetime:
        return service.clock() - timedelta(days=LAST_DAY - shop.day)

    past = Service(store_of(service), service.settings, shop_clock)
    for path, options in _WATCHES.items():
        past.watches.add([shop.url + path], options)
    for shop.day in range(LAST_DAY + 1):
        list(past.check(past.to_check(everything=True)))
    read_until = service.clock() - timedelta(days=2)
    service.events.mark_read(event.id for event in service.events.search() if event.at < read_until)


@contextmanager
def days_passing(shop: Shop) -> Iterator[None]:
    closed = Event()

    def keep_time() -> None:
        while not closed.wait(SECONDS_A_DAY):
            shop.day += 1

    Thread(target=keep_time, daemon=True).start()
    try:
        yield
    finally:
        closed.set()
