import threading
from contextlib import ExitStack

import pytest

from sitesift.service import Service
from tests.runners.processes import WorkerPool
from tests.shop import teapot
from tests.sites import Site


@pytest.fixture
def service(postgres_database):
    with Service.open(postgres_database) as service:
        yield service


@pytest.fixture
def pool(postgres_database, tmp_path):
    with WorkerPool(postgres_database, tmp_path) as pool:
        yield pool


@pytest.fixture
def new_host():
    """Each call serves the teapot's page, at every path, on one more loopback address."""
    with ExitStack() as stack:
        addresses = (f"127.0.0.{number}" for number in range(2, 255))

        def start(page=None):
            try:
                site = stack.enter_context(Site(next(addresses)))
            except OSError:
                pytest.skip("this system has only one loopback address")
            site.fallback = page or teapot()
            return site

        yield start


class Gate:
    """A page that does not arrive until the test lets it."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, request):
        self.reached.set()
        self.opened.wait()
        return teapot()


@pytest.fixture
def gate():
    gate = Gate()
    yield gate
    gate.opened.set()
