import pytest
from sqlalchemy import Engine, event

from sitesift.model.times import now
from sitesift.store import Store
from tests.store import sql_server


@pytest.fixture
def store(database):
    with Store(database, now) as store:
        yield store


@pytest.fixture(autouse=True)
def fit_for_sql_server():
    """Every query that any of these tests makes is also compiled for SQL Server, and checked."""
    event.listen(Engine, "before_execute", sql_server.vet)
    yield
    event.remove(Engine, "before_execute", sql_server.vet)
