"""Translate database and disk errors into one-line StoreErrors that say what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError, StatementError

from sitesift.errors import StoreError

DAMAGED = "{} is damaged: run 'sitesift restore' with a sound backup"
_NO_DATABASE = "{} is damaged, or no sitesift database: name another file, or restore a backup"
_FULL = "the disk is full, so {} was left as it was: free some space and try again"
_DENIED = "{} cannot be written: make the file and its folder writable, or choose another place"
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_PERM: _DENIED,
    sqlite3.SQLITE_CANTOPEN: "{} cannot be opened: it must be a file that you may write, as must its folder",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write {}: see that it has space and is sound",
    sqlite3.SQLITE_BUSY: "another program keeps {} locked: let it finish, and try again",
}
_POSTGRES_DISK_FULL = "53100"
_DEADLOCK_STATES = ("40001", "40P01")  # SQL Server's error 1205, and PostgreSQL's.
_BY_ERRNO = {errno.ENOSPC: _FULL, errno.EACCES: _DENIED, errno.EPERM: _DENIED, errno.EROFS: _DENIED}


class UnreadableError(StoreError):
    """The database is damaged, or too new. Unlike a full disk, that is a reason to restore a backup."""


class DeadlockError(StoreError):
    """The server rolled a transaction back so that another could go on. It may simply be run again."""

    def __init__(self, place: str) -> None:
        super().__init__(f"{place} was too busy (a deadlock), and nothing was changed: try again")


@contextmanager
def translate_errors(place: str, *others: type[Exception]) -> Iterator[None]:
    """Raise a StoreError about `place` for an error of the database, or of one of the other types."""
    expected: tuple[type[Exception], ...] = (SQLAlchemyError, sqlite3.Error, UnicodeDecodeError, *others)
    try:
        yield
    except expected as error:
        cause = error.orig if isinstance(error, StatementError) and error.orig else error
        raise _translate(cause, place) from error


def _translate(cause: BaseException, place: str) -> StoreError:
    # Only the first line: a server's further lines may quote the row, secrets and all.
    reason = str(cause).strip().partition("\n")[0]
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    # Python's sqlite3 has no code for text that damage has made undecodable, and quotes that text.
    if code == sqlite3.SQLITE_CORRUPT or isinstance(cause, UnicodeDecodeError) or "not decode" in reason:
        return UnreadableError(DAMAGED.format(place))
    if code == sqlite3.SQLITE_NOTADB:
        return UnreadableError(_NO_DATABASE.format(place))
    if code == sqlite3.SQLITE_ERROR:
        return UnreadableError(
            f"{place} does not have the tables that it should ({reason}): restore a backup"
        )
    if advice := _BY_SQLITE_CODE.get(code) or _BY_ERRNO.get(getattr(cause, "errno", 0)):
        return StoreError(advice.format(place))
    if getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL:
        return StoreError(_FULL.format(place))
    if _is_deadlock(cause):
        return DeadlockError(place)
    if isinstance(cause, OSError):
        return StoreError(f"{place} cannot be used ({cause.strerror}): check the path")
    return StoreError(f"the database {place} failed ({reason}): see that it is running, at that address")


def _is_deadlock(cause: BaseException) -> bool:
    # pyodbc gives the SQLSTATE as its first argument, and early releases of mssql-python only name it.
    state = getattr(cause, "sqlstate", None) or next(iter(cause.args), None)
    return state in _DEADLOCK_STATES or getattr(cause, "driver_error", None) == "Serialization failure"
