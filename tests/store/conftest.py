import pytest

from sitesift.store import Store
from tests.databases import database, postgres_database, postgres_server  # noqa: F401


@pytest.fixture
def store(database):  # noqa: F811
    with Store(database) as store:
        yield store
