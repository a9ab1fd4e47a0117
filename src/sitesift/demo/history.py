"""Give the demo a week of history: real checks of the shop's days, moved back in time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from threading import Event, Thread

from sitesift.demo.pages import LAST_DAY
from sitesift.demo.site import Shop
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewVersion, NewWatch
from sitesift.model.watches import Watch
from sitesift.service import Service
from sitesift.service.internal import store_of

SECONDS_A_DAY = 120
_WATCHES = {
    "/outlet": WatchOptions(every="1d", tags=("shopping",)),
    "/news": WatchOptions(every="1m", tags=("reading",)),
    "/terms": WatchOptions(every="1m", tags=("reading",), main_content=True),
    "/jug": WatchOptions(every="1m", tags=("shopping",)),
    "/teapot": WatchOptions(every="1m", tags=("shopping",), price=True),
    "/kettle": WatchOptions(every="1m", tags=("shopping",), fields={"price": "19.99"}),
}


def seed(service: Service, shop: Shop, scratch: Path) -> None:
    ends = []  # Of each day's checks.
    with Service.open(scratch, service.settings, service.clock) as rehearsal:
        for path, options in _WATCHES.items():
            rehearsal.watches.add([shop.url + path], options)
        for shop.day in range(LAST_DAY + 1):
            list(rehearsal.check(rehearsal.to_check(everything=True)))
            ends.append(service.clock())
        store_of(service).watches.add(
            [_backdated(rehearsal, watch, ends) for watch in rehearsal.watches.search()]
        )
    older = [event.id for event in service.events.search() if service.clock() - event.at > timedelta(days=2)]
    service.events.mark_read(older)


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


def _backdated(rehearsal: Service, watch: Watch, ends: list[datetime]) -> NewWatch:
    def earlier(moment: datetime) -> datetime:
        return moment - timedelta(days=sum(moment <= end for end in ends[:-1]))

    versions = rehearsal.history.versions(watch)[::-1]
    positions: dict[int | None, int] = {version.id: position for position, version in enumerate(versions)}
    history = tuple(
        NewVersion(
            replace(rehearsal.history.read(version), fetched_at=earlier(version.fetched_at)),
            {**version.hashes},
        )
        for version in versions
    )
    events = tuple(
        replace(
            event,
            at=earlier(event.at),
            old_version_id=positions.get(event.old_version_id),
            new_version_id=positions.get(event.new_version_id),
        )
        for event in reversed(rehearsal.events.search(watch_id=watch.id))
    )
    changed_at = watch.changed_at and earlier(watch.changed_at)
    watch = replace(watch, created_at=earlier(watch.created_at), changed_at=changed_at)
    return NewWatch(watch, history, has_baseline=True, events=events)
