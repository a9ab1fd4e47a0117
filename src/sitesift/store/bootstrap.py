"""Make a database ready for use: create its tables, upgrade them, or refuse it."""

import logging

from sqlalchemy import Connection

from sitesift.store import schema
from sitesift.store.backups import keep_copy
from sitesift.store.database import Database
from sitesift.store.errors import translate_errors
from sitesift.store.revisions import create_tables, migrate, revision_of

log = logging.getLogger(__name__)


def bootstrap(database: Database) -> None:
    """Create or upgrade the tables, safely beside other processes. On an error, close it unchanged."""
    try:
        with database.reading() as connection:
            revision = revision_of(connection, database.location)
        if revision != schema.REVISION:
            with database.altering() as connection:
                _create_or_upgrade(database, connection)
        with translate_errors(database.location):
            database.backend.prepare(database.engine)
    except BaseException:
        database.close()
        raise


def _create_or_upgrade(database: Database, connection: Connection) -> None:
    revision = revision_of(connection, database.location)  # Another process may have been quicker.
    if revision is None:
        create_tables(connection)
    elif revision != schema.REVISION:
        kept = keep_copy(database, "before-upgrade")
        log.warning("upgrading %s: a copy of it as it was is in %s", database.location, kept)
        migrate(connection, schema.REVISION)
