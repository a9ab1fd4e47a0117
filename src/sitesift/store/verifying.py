"""Check a database's integrity."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import Connection, select

from sitesift.errors import StoreError
from sitesift.store import schema
from sitesift.store.backups import Progress, count_rows, no_progress
from sitesift.store.chains import LINK, rebuild
from sitesift.store.columns import TEXT
from sitesift.store.database import Database
from sitesift.store.errors import UnreadableError
from sitesift.store.queries import from_json
from sitesift.store.schema import pages, versions, watches, wrappers
from sitesift.store.watch_rows import read_wrapper

_STREAMED = {"yield_per": 100}


@dataclass(frozen=True, slots=True)
class IntegrityReport:
    watches: int
    versions: int
    problems: tuple[str, ...]  # A line each. With none, the database is sound.


def verify(database: Database, progress: Progress = no_progress) -> IntegrityReport:
    """Check the file's structure, every row's JSON, every baseline's presence and every checksum."""
    try:
        with database.reading(long=True) as connection:
            problems = list(_file_problems(connection)) if database.file else []
            problems = problems or list(_malformed_rows(connection))
            total = count_rows(connection, [versions])
            if not problems:  # These checks rely on well-formed rows.
                problems += _missing_baselines(connection)
                problems += _damaged_wrappers(connection)
                problems += _damaged_versions(connection, total, progress)
            return IntegrityReport(count_rows(connection, [watches]), total, tuple(problems))
    except UnreadableError:
        return IntegrityReport(0, 0, ("the file is malformed",))


def _file_problems(connection: Connection) -> Iterator[str]:
    for (line,) in connection.exec_driver_sql("PRAGMA integrity_check").all():
        if line != "ok":
            yield f"the file is malformed ({' '.join(line.split())[:200]})"
    for table in sorted({row[0] for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}):
        yield f"rows of {table} belong to something that is gone"


def _malformed_rows(connection: Connection) -> Iterator[str]:
    for table in schema.metadata.sorted_tables:
        if columns := [column for column in table.c if column.type is TEXT]:
            for row in connection.execute(select(table.c[0], *columns), execution_options=_STREAMED):
                try:
                    list(map(from_json, row[1:]))
                except StoreError:
                    yield f"a row of {table.name} ({table.c[0].name} {row[0]}) is malformed"


def _missing_baselines(connection: Connection) -> Iterator[str]:
    stored = set(connection.scalars(select(versions.c.id)))
    for query in (select(watches.c.id, watches.c.page), select(pages.c.watch_id, pages.c.state)):
        for watch_id, state in connection.execute(query, execution_options=_STREAMED):
            if (baseline := from_json(state).get("version_id")) and baseline not in stored:
                yield f"version {baseline}, a baseline of watch {watch_id}, is missing"


def _damaged_wrappers(connection: Connection) -> Iterator[str]:
    for key in connection.scalars(select(wrappers.c.key)).all():
        try:
            read_wrapper(connection, key)
        except StoreError:
            for watch_id in connection.scalars(select(watches.c.id).filter_by(wrapper_key=key)).all():
                yield f"the wrapper of watch {watch_id} is damaged"


def _damaged_versions(connection: Connection, total: int, progress: Progress) -> Iterator[str]:
    done = 0
    query = LINK.add_columns(versions.c.base_id).order_by(versions.c.page_key, versions.c.id)
    for watch_id in connection.scalars(select(watches.c.id).order_by(watches.c.id)).all():
        last: dict[int, bytes] = {}
        for link in connection.execute(query.filter_by(watch_id=watch_id)).all():
            try:
                last = {link.id: rebuild(connection, link, last.get(link.base_id))}
            except StoreError:
                yield f"version {link.id} of watch {watch_id} does not match its checksum"
            done += 1
            progress(done, total)
