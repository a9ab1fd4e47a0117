"""Backups. Whatever the dialect, a backup is a consistent snapshot in one SQLite file."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import MetaData

from sitesift.model.times import now
from sitesift.store import schema
from sitesift.store.backends import driver_of
from sitesift.store.copying import Progress, copy_rows, no_progress
from sitesift.store.database import Database
from sitesift.store.errors import translate_errors
from sitesift.store.locations import data_folder
from sitesift.store.revisions import create_tables, migrate, revision_of

SIDE_FILES = ("-wal", "-shm", "-journal")  # What SQLite adds to a database's name.


def write_backup(database: Database, path: Path, progress: Progress = no_progress) -> None:
    """Write a backup atomically, to a file that only its owner can read."""
    with translate_errors(str(path), OSError), temporary_file_in(path.parent) as temporary:
        if database.file:
            _vacuum_into(database, temporary, path)
        else:
            _copy_into(database, temporary, path, progress)
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)


def keep_copy(database: Database, reason: str) -> Path:
    path = unused_name(database, reason)
    write_backup(database, path)
    return path


def unused_name(database: Database, reason: str, folder: Path | None = None) -> Path:
    """A free path such as sitesift.before-upgrade-20260309-140500.db, by default beside the database."""
    stem = f"{database.file.stem if database.file else 'sitesift'}.{reason}-{now():%Y%m%d-%H%M%S}"
    path = (folder or folder_of(database)) / f"{stem}.db"
    while path.exists():
        path = path.with_stem(f"{stem}-{os.urandom(2).hex()}")
    return path


def folder_of(database: Database) -> Path:
    return database.file.resolve().parent if database.file else data_folder()


@contextmanager
def temporary_file_in(folder: Path) -> Iterator[Path]:
    """An empty private file, which is gone afterwards unless it was renamed."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    temporary = folder / f".sitesift-{os.urandom(6).hex()}.part"
    temporary.touch(mode=0o600, exist_ok=False)
    try:
        yield temporary
    finally:
        for suffix in ("", *SIDE_FILES):
            Path(f"{temporary}{suffix}").unlink(missing_ok=True)


def _vacuum_into(database: Database, temporary: Path, path: Path) -> None:
    # On a connection of its own, as VACUUM cannot run inside a transaction.
    with translate_errors(f"{database.location} or its copy {path}"), database.engine.connect() as connection:
        driver_of(connection).execute("VACUUM INTO ?", [str(temporary)])


def _copy_into(database: Database, temporary: Path, path: Path, progress: Progress) -> None:
    with (
        database.reading() as source,
        closing(Database(temporary, shown_as=f"{database.location} or its copy {path}")) as copy,
        copy.altering() as target,
    ):
        revision = revision_of(source, database.location) or schema.REVISION
        if revision == schema.REVISION:
            create_tables(target)
        else:  # The backup before an upgrade has the tables of its time.
            migrate(target, revision)
        tables = MetaData()
        tables.reflect(target, only=lambda name, _: name != schema.stamp.name)
        copy_rows(source, target, tables.sorted_tables, progress)
