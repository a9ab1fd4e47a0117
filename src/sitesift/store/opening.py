"""Open a database: create its tables, upgrade them, or refuse it."""

from pathlib import Path

from sqlalchemy import Connection, inspect, select

from sitesift.errors import StoreError
from sitesift.store import schema
from sitesift.store.database import Database
from sitesift.store.failures import explained


def open_database(location: str | Path) -> Database:
    database = Database(location)
    try:
        _bring_up_to_date(database)
        with explained(database.location):
            database.backend.prepare(database.engine)
    except BaseException:
        database.close()
        raise
    return database


def revision_of(connection: Connection, place: str) -> str | None:
    """None if there are no tables of ours yet. A StoreError if this version must leave the database alone."""
    names = set(inspect(connection).get_table_names())
    if schema.stamp.name not in names:
        # A server's database may be shared, as it is with the task queue. A file is one program's.
        if names if connection.dialect.name == "sqlite" else names & schema.metadata.tables.keys():
            raise StoreError(f"{place} holds another program's tables: give sitesift a database of its own")
        return None
    revision: str | None = connection.scalar(select(schema.stamp))
    if not revision:
        raise StoreError(f"{place} is damaged: put a backup in its place with 'sitesift restore'")
    if revision > schema.REVISION:
        raise StoreError(f"{place} was written by a newer sitesift: upgrade this one to open it")
    return revision


def _bring_up_to_date(database: Database) -> None:
    with database.reading() as connection:
        revision = revision_of(connection, database.location)
    if revision is None:
        with database.writing(lock="schema") as connection:
            # Another process may have been quicker.
            revision = revision_of(connection, database.location) or _create(connection)
    if revision != schema.REVISION:
        from sitesift.store.upgrades import upgrade  # Alembic is slow to import.

        upgrade(database)


def _create(connection: Connection) -> str:
    schema.metadata.create_all(connection, checkfirst=False)
    schema.stamp.create(connection)
    connection.execute(schema.stamp.insert().values(version_num=schema.REVISION))
    return schema.REVISION
