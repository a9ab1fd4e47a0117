"""Deadlocks are retried, and a client that falls silent loses its locks."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError

from sitesift.errors import StoreError
from sitesift.model.outcomes import Outcome
from sitesift.model.times import now
from sitesift.store import Store, backends, retries
from tests.runners.processes import wait_until
from tests.store import samples
from tests.store.samples import add

VICTIM = "Transaction (Process ID 52) was deadlocked on lock resources. Rerun the transaction. (1205)"


def driver_error(*arguments, **attributes):
    error = Exception(*arguments)
    vars(error).update(attributes)
    return error


@pytest.fixture
def fail_next(store, monkeypatch):
    """Make the next statements that hold some text fail, one for each error."""
    monkeypatch.setattr(retries, "RETRY_SECONDS", (0, 0))

    def arrange(text, *errors):
        left = list(errors)

        @event.listens_for(store.database.engine, "before_cursor_execute")
        def fail(connection, cursor, statement, *_):
            if left and text in statement:
                raise DBAPIError(statement, None, left.pop())

    return arrange


@pytest.mark.parametrize(
    "error",
    [
        pytest.param(driver_error("40001", VICTIM), id="pyodbc"),
        pytest.param(driver_error(VICTIM, sqlstate="40001"), id="mssql-python"),
        pytest.param(driver_error(VICTIM, driver_error="Serialization failure"), id="early mssql-python"),
    ],
)
def test_what_sql_server_ends_for_a_deadlock_is_run_again_whole(store, fail_next, error):
    watch = add(store)
    fail_next("INSERT INTO events", error, error)
    assert store.commit([Outcome(watch=watch, events=(samples.event(watch.id),))]) == [True]
    fail_next("FROM events", error)
    assert store.events.count() == 1
    fail_next("DELETE FROM watches", error)
    store.watches.remove(iter([watch.id]))
    assert store.watches.count() == 0


def test_a_part_of_a_transaction_is_never_run_again_alone(store, fail_next):
    def work():
        add(store)
        store.key_values.put("notes", "key", "text")

    fail_next("INSERT INTO shelf", driver_error("40001", VICTIM))
    with pytest.raises(StoreError, match="nothing was changed"), store.transaction():
        work()
    assert (store.watches.count(), store.key_values.keys("notes")) == (0, [])
    fail_next("INSERT INTO shelf", driver_error("40001", VICTIM))
    store.atomically(work)
    assert (store.watches.count(), store.key_values.keys("notes")) == (1, ["key"])


def test_deadlocks_without_end_are_one_line(store, fail_next):
    fail_next("FROM watches", *[driver_error("40001", VICTIM)] * 3)
    with pytest.raises(StoreError, match=r"a deadlock.*try again"):
        store.watches.count()


def test_a_real_deadlock_is_survived(postgres_database):
    lock = "SELECT FROM watches WHERE id = %s FOR UPDATE"
    with (
        Store(postgres_database, now) as store,
        ThreadPoolExecutor() as threads,
        psycopg.connect(postgres_database) as rival,
    ):
        first, second = add(store).id, add(store, name="Toaster").id
        rival.execute("SET deadlock_timeout = '1min'")  # So that the store is the one to give way.
        rival.execute(lock, [second])
        removal = threads.submit(store.watches.remove, [first, second])
        wait_until(lambda: rival.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        rival.execute(lock, [first])
        rival.commit()
        removal.result()
        assert store.watches.count() == 0


def test_postgresql_ends_a_silent_transaction_unless_it_is_a_long_task(postgres_database, monkeypatch):
    def add_two_slowly():
        add(store, name=f"Kettle {store.watches.count()}")
        time.sleep(0.8)
        add(store, name=f"Kettle {store.watches.count()}")

    monkeypatch.setattr(backends, "FROZEN_SECONDS", 0.4)
    with Store(postgres_database, now) as store:
        with store.transaction():
            add_two_slowly()
        with pytest.raises(StoreError):
            store.atomically(add_two_slowly)
        assert store.watches.count() == 2
