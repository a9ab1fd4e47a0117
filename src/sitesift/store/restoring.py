"""Fill a database from a backup, or from another database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from sitesift.errors import InputError, StoreError
from sitesift.model.times import Clock, now
from sitesift.store import schema
from sitesift.store.backups import (
    SIDE_FILES,
    Progress,
    copy_rows,
    count_rows,
    folder_of,
    keep_copy,
    no_progress,
    temporary_file_in,
    unused_name,
)
from sitesift.store.bootstrap import bootstrap
from sitesift.store.database import Database
from sitesift.store.errors import DAMAGED, UnreadableError, translate_errors
from sitesift.store.revisions import migrate, revision_of
from sitesift.store.verifying import verify


def copy_database(source: Database, location: str | Path, progress: Progress = no_progress) -> str:
    """Copy everything into an empty database, in one transaction, and return its redacted location."""
    tables = schema.metadata.sorted_tables
    with closing(Database(location, source.clock)) as target:
        bootstrap(target)
        with target.writing(long=True) as connection:
            target.backend.freeze(connection, tables)
            if count_rows(connection, tables):
                raise InputError(f"{target.location} is not empty: copy into a new database")
            _fill(connection, source, target, progress)
    return target.location


def restore(
    backup: Path, location: str | Path = "", progress: Progress = no_progress, clock: Clock = now
) -> Path | None:
    """Verify a backup, then put it in the database's place. Returns the path of the former data's copy."""
    if not backup.is_file():
        raise InputError(f"{backup} is not a file: name one that 'sitesift backup' wrote")
    with (
        closing(Database(location, clock)) as target,
        translate_errors(target.location, OSError),
        temporary_file_in(folder_of(target)) as temporary,
        closing(Database(temporary, clock, shown_as=str(backup))) as source,
    ):
        if target.file and target.file.exists() and target.file.samefile(backup):
            raise InputError(f"{backup} is the database itself: name a backup of it")
        _copy_file(backup, temporary)
        _migrate_and_verify(source, progress)
        try:
            return _replace_rows(source, target, progress)
        except UnreadableError:
            if target.file is None:
                raise
            source.close()
            return _replace_file(temporary, target, target.file)


def _copy_file(backup: Path, temporary: Path) -> None:
    """Copy a backup, so that migrating it leaves the original as it is."""
    with (
        translate_errors(str(backup)),
        closing(sqlite3.connect(f"{backup.absolute().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(temporary)) as copy,
    ):
        original.backup(copy)


def _migrate_and_verify(source: Database, progress: Progress) -> None:
    with source.altering() as connection:
        revision = revision_of(connection, source.location)
        if revision is None:
            raise InputError(f"{source.location} is empty: name a file that 'sitesift backup' wrote")
        if revision != schema.REVISION:
            migrate(connection, schema.REVISION)
    if problems := verify(source, progress).problems:
        raise StoreError(f"{source.location} is damaged, so nothing was restored: {problems[0]}; try another")


def _replace_rows(source: Database, target: Database, progress: Progress) -> Path | None:
    """Replace every row in one transaction, so that other processes see all of the old or of the new."""
    tables = schema.metadata.sorted_tables
    bootstrap(target)
    if target.file and verify(target).problems:
        raise UnreadableError(DAMAGED.format(target.location))
    with target.writing(long=True) as connection:
        target.backend.freeze(connection, tables)
        kept = keep_copy(target, "before-restore") if count_rows(connection, tables) else None
        for table in reversed(tables):
            connection.execute(table.delete())
        _fill(connection, source, target, progress)
    return kept


def _fill(connection: Connection, source: Database, target: Database, progress: Progress) -> None:
    # Inside the source's transaction, the target's errors would be taken for the source's.
    with (
        source.reading(long=True) as original,
        translate_errors(f"{source.location} or its copy {target.location}"),
    ):
        copy_rows(original, connection, schema.metadata.sorted_tables, progress)


def _replace_file(temporary: Path, target: Database, file: Path) -> Path:
    """Set aside a file that cannot be read, with its log, in case more can be saved from it."""
    target.close()
    file = file.resolve()
    kept = unused_name(target, "before-restore")
    for suffix in (*SIDE_FILES, ""):
        if (part := Path(f"{file}{suffix}")).exists():
            part.replace(f"{kept}{suffix}")
    temporary.replace(file)
    return kept
