"""Backups. Whatever the dialect, a backup is a consistent snapshot in one SQLite file."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, func, select

from sitesift.store import schema
from sitesift.store.backends import BACKENDS, driver_of
from sitesift.store.database import Database, data_folder
from sitesift.store.errors import translate_errors
from sitesift.store.revisions import create_tables, migrate, revision_of

SIDE_FILES = ("-wal", "-shm", "-journal")  # What SQLite adds to a database's name.
Progress = Callable[[int, int], None]  # Called with the number done, and the total.
_ROWS_AT_ONCE = 200


def no_progress(done: int, total: int) -> None:
    pass


def write_backup(database: Database, path: Path, progress: Progress = no_progress) -> None:
    """Write a backup atomically, to a file that only its owner can read."""
    with translate_errors(str(path), OSError), temporary_file_in(path.parent) as temporary:
        if database.file:
            _vacuum_into(database, temporary, path)
        else:
            database.retried(lambda: _copy_into(database, temporary, path, progress))
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)


def keep_copy(database: Database, reason: str) -> Path:
    path = unused_name(database, reason)
    write_backup(database, path)
    return path


def unused_name(database: Database, reason: str, folder: Path | None = None) -> Path:
    """A free path such as sitesift.before-upgrade-20260309-140500.db, by default beside the database."""
    stem = f"{database.file.stem if database.file else 'sitesift'}.{reason}-{database.clock():%Y%m%d-%H%M%S}"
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
        database.reading(long=True) as source,
        closing(
            Database(temporary, database.clock, shown_as=f"{database.location} or its copy {path}")
        ) as copy,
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


def count_rows(connection: Connection, tables: Sequence[Table]) -> int:
    return sum(connection.execute(select(func.count()).select_from(table)).scalar_one() for table in tables)


def copy_rows(
    source: Connection, target: Connection, tables: Sequence[Table], progress: Progress = no_progress
) -> None:
    """Fill empty tables, given parents first. Rows keep their ids, and no id is ever used twice."""
    done, total = 0, count_rows(source, tables)
    for table in tables:
        with source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)) as result:
            for rows in result.mappings().partitions():
                target.execute(table.insert(), list(map(dict, rows)))
                done += len(rows)
                progress(done, total)
        if "id" in table.c and (last := max(_last_id(source, table), _last_id(target, table))):
            BACKENDS[target.dialect.name].set_last_id(target, table.name, last)


def _last_id(connection: Connection, table: Table) -> int:
    return BACKENDS[connection.dialect.name].last_id(connection, table.name)
