"""Turn whatever a database or the disk raises into one line that says what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError, StatementError

from sitesift.errors import StoreError

DAMAGED = "{} is damaged: run 'sitesift restore' with a sound backup"
_FULL = "the disk is full, so {} was left as it was: free some space and try again"
_DENIED = "{} cannot be written: make the file and its folder writable, or choose another place"
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_PERM: _DENIED,
    sqlite3.SQLITE_CANTOPEN: "{} cannot be opened: it must be a file that you may write, as must its folder",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write {}: see that it has space and is sound",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: "{} is damaged, or no sitesift database: name another file, or restore a backup",
    sqlite3.SQLITE_BUSY: "another program keeps {} locked: let it finish, and try again",
}
_POSTGRES_DISK_FULL = "53100"
_BY_ERRNO = {errno.ENOSPC: _FULL, errno.EACCES: _DENIED, errno.EPERM: _DENIED, errno.EROFS: _DENIED}


class UnreadableError(StoreError):
    """The database is damaged, or too new. Unlike a full disk, that is a reason to restore a backup."""


@contextmanager
def explained(place: str, *others: type[Exception]) -> Iterator[None]:
    """Raise a StoreError about `place` for an error of the database, or of one of the other types."""
    expected: tuple[type[Exception], ...] = (SQLAlchemyError, sqlite3.Error, *others)
    try:
        yield
    except expected as error:
        cause = error.orig if isinstance(error, StatementError) and error.orig else error
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        kind = UnreadableError if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) else StoreError
        raise kind(_explain(cause, code, place)) from error


def _explain(cause: BaseException, sqlite_code: int, place: str) -> str:
    if advice := _BY_SQLITE_CODE.get(sqlite_code):
        return advice.format(place)
    if isinstance(cause, OSError):
        advice = _BY_ERRNO.get(cause.errno or 0)
        return (
            advice.format(place) if advice else f"{place} cannot be used ({cause.strerror}): check the path"
        )
    if getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL:
        return _FULL.format(place)
    # Only the first line: a server's further lines may quote the row, secrets and all.
    reason = str(cause).strip().partition("\n")[0]
    return f"the database {place} failed ({reason}): see that it is running and that SITESIFT_DB is right"
