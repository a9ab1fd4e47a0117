"""urlwatch's cache: the text of each job over time, under a hash of the job's address."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from platformdirs import user_cache_path, user_config_path

from sitesift.document.decoding import decode
from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Contents, Entry, Note, Snapshot
from sitesift.importers.limits import MAX_UNPACKED_BYTES, MAX_VERSIONS, check_limit
from sitesift.model.pages import MAX_PAGE_BYTES, Page

# A failed check has tries, and repeats the text before it.
_GOOD_CHECKS = """
    SELECT guid, timestamp, data FROM CacheEntry
    WHERE NOT coalesce(tries, 0) AND data IS NOT NULL ORDER BY rowid
"""
_TABLES = "SELECT lower(name) FROM sqlite_master WHERE type = 'table' AND rootpage > 0"


def cache_beside(jobs: Path) -> Path | None:
    """The cache.db that belongs to a urls.yaml: in its folder, or else where urlwatch keeps it."""
    if not (name := re.fullmatch(r"(.*)urls(.*)\.ya?ml", jobs.name)):
        return None
    folders = [jobs.parent]
    if jobs.resolve().parent == user_config_path("urlwatch").resolve():
        folders.append(user_cache_path("urlwatch"))
    return next(filter(Path.is_file, (folder / f"{name[1]}cache{name[2]}.db" for folder in folders)), None)


def add_history(data: bytes, jobs: Sequence[Entry]) -> Contents:
    contents = Contents("a cache of urlwatch")
    histories: dict[str | None, list[Snapshot]] = defaultdict(list)
    for key, snapshot in _snapshots(data):
        if snapshot is None:
            contents.notes[:] = [Note("history", "some versions have no time, or are too large")]
        elif not histories[key] or histories[key][-1].text != snapshot.text:
            histories[key].append(snapshot)
    if not jobs:
        raise InputError("urlwatch's cache holds no URLs: import it together with the file of jobs")
    for job in jobs:
        job.history = job.history or histories.get(job.cache_key, [])
    used = {job.cache_key for job in jobs if not job.refusal}
    if left := sum(len(history) for key, history in histories.items() if key not in used):
        reason = f"{left:,} of its versions are of commands, or of jobs that are no longer in the file"
        contents.notes.append(Note("history", reason))
    return contents


def _snapshots(data: bytes) -> Iterator[tuple[str, Snapshot | None]]:
    size = 0
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            # Those two bytes may ask for a write-ahead log, which cannot be had in memory.
            database.deserialize(data[:18] + b"\1\1" + data[20:])
            database.text_factory = lambda raw: raw.decode(errors="replace")
            database.execute("PRAGMA trusted_schema = OFF")
            _check_tables({name for (name,) in database.execute(_TABLES)})
            for count, (key, seconds, value) in enumerate(database.execute(_GOOD_CHECKS), 1):
                text = decode(Page(value)) if isinstance(value, bytes) else str(value)
                check_limit(count, MAX_VERSIONS, "versions")
                check_limit(size := size + len(text), MAX_UNPACKED_BYTES, "bytes of history")
                at = loose.moment(seconds)
                yield str(key), Snapshot(at, text) if at and len(text) <= MAX_PAGE_BYTES else None
    except (sqlite3.Error, UnicodeError, MemoryError):
        raise InputError("the database is damaged: import the file of jobs without it") from None


def _check_tables(tables: set[str]) -> None:
    if "webchanges" in tables:
        raise InputError("the history of webchanges cannot be read: import the file of jobs without it")
    if "cacheentry" not in tables:
        raise InputError(
            "this database is no cache of urlwatch: for a backup of sitesift, use 'sitesift restore'"
        )
