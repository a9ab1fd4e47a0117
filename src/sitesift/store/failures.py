"""Turn whatever a database or the disk raises into one line that says what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from sitesift.errors import StoreError

_FULL = "the disk is full, so {} was left as it was: free some space and try again"
_DENIED = "{} cannot be written: make the file and its folder writable, or choose another place"
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_PERM: _DENIED,
    sqlite3.SQLITE_CANTOPEN: "{} cannot be opened: it must be a file that you may write, as must its folder",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write {}: see that it has space and is sound",
    sqlite3.SQLITE_CORRUPT: "{} is damaged: put a backup in its place with 'sitesift restore'",
    sqlite3.SQLITE_NOTADB: "{} is damaged, or no sitesift database: name another file, or restore a backup",
    sqlite3.SQLITE_BUSY: "another program keeps {} locked: let it finish, and try again",
}
_BY_ERRNO = {errno.ENOSPC: _FULL, errno.EACCES: _DENIED, errno.EPERM: _DENIED, errno.EROFS: _DENIED}


@contextmanager
def explained(place: str, *others: type[Exception]) -> Iterator[None]:
    """Raise a StoreError about `place` for an error of the database, or of one of the other types."""
    try:
        yield
    except (SQLAlchemyError, sqlite3.Error, *others) as error:
        raise StoreError(_explain(error, place)) from error


def _explain(error: BaseException, place: str) -> str:
    cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
    if advice := _BY_SQLITE_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF):
        return advice.format(place)
    if isinstance(cause, OSError):
        advice = _BY_ERRNO.get(cause.errno or 0)
        return (
            advice.format(place) if advice else f"{place} cannot be used ({cause.strerror}): check the path"
        )
    # Only the first line: a server's further lines may quote the row, secrets and all.
    reason = str(cause).strip().partition("\n")[0]
    return f"the database {place} failed ({reason}): see that it is running and that SITESIFT_DB is right"
