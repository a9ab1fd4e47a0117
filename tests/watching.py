from datetime import timedelta

import pytest

from sitesift import Monitor
from sitesift.model.times import now
from sitesift.service import Service
from tests.shop import Hook, teapot


class ShiftedClock:
    """The real time, plus an offset that a test may set."""

    offset = timedelta()

    def __call__(self):
        return now() + self.offset


class MonitorWithClock(Monitor):
    def __init__(self, database, clock):
        self._service = Service.open(database, clock=clock)


@pytest.fixture
def clock():
    return ShiftedClock()


@pytest.fixture
def monitor(database, clock):
    with MonitorWithClock(database, clock) as monitor:
        yield monitor


class Watched:
    """One watch on the teapot's page, with a webhook."""

    def __init__(self, monitor, site):
        self.monitor, self.site, self.hook = monitor, site, Hook(site)
        self.url = site.url("/teapot")
        self.serve(teapot())

    def serve(self, page):
        self.site["/teapot"] = page

    def start(self, **options):
        self.id = self.monitor.add(self.url, **{"notify": self.hook.url} | options).id
        return self.check()

    def check(self, page=None):
        if page is not None:
            self.serve(page)
        [result] = self.monitor.check(self.id)
        return result

    def alerts(self, checks):
        return sum(self.check().alert for _ in range(checks))

    def edit(self, **options):
        return self.monitor.edit(self.id, **options)

    @property
    def watch(self):
        return self.monitor.get(self.id)

    @property
    def fetches(self):
        return len(self.site.hits("/teapot"))


@pytest.fixture
def watched(monitor, site):
    return Watched(monitor, site)
