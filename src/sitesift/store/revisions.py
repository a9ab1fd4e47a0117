"""Read a database's schema revision, create the tables, and run migrations."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from sqlalchemy import Connection, inspect, select

from sitesift.errors import StoreError
from sitesift.store import schema
from sitesift.store.backends import BACKENDS
from sitesift.store.errors import DAMAGED, UnreadableError

MIGRATIONS = Path(__file__).with_name("migrations")


def revision_of(connection: Connection, place: str) -> str | None:
    """The schema's revision, or None if it has no tables yet. Raises for a foreign or a newer database."""
    names = set(inspect(connection).get_table_names())
    if schema.stamp.name not in names:
        # A server's database may be shared, as it is with the task queue. A file is one program's.
        in_the_way = names if connection.dialect.name == "sqlite" else names & schema.metadata.tables.keys()
        if in_the_way:
            raise StoreError(f"{place} holds another program's tables: give sitesift a database of its own")
        return None
    revision: str | None = connection.scalar(select(schema.stamp))
    if not revision:
        raise UnreadableError(DAMAGED.format(place))
    if revision > schema.REVISION:
        raise UnreadableError(f"{place} was written by a newer sitesift: upgrade this one to open it")
    return revision


def create_tables(connection: Connection) -> None:
    """Create the tables that the migrations would, without the time that Alembic takes to load."""
    schema.metadata.create_all(connection, checkfirst=False)
    schema.stamp.create(connection)
    connection.execute(schema.stamp.insert().values(version_num=schema.REVISION))


def migrate(connection: Connection, revision: str) -> None:
    """Run the migrations up to `revision`, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    is_file = connection.dialect.name == "sqlite"
    with _counters_kept(connection) if is_file else nullcontext():
        command.upgrade(config, revision)


@contextmanager
def _counters_kept(connection: Connection) -> Iterator[None]:
    """Preserve SQLite's id counters, which are lost when a migration recreates a table."""
    backend, counted = BACKENDS["sqlite"], inspect(connection).has_table("sqlite_sequence")
    last_ids = connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence").all() if counted else []
    yield
    for name, last in last_ids:
        backend.set_last_id(connection, name, max(last, backend.last_id(connection, name)))
