"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sitesift.errors import InputError

_SQLITE_HEADER = b"SQLite format 3\0"


def check_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before long work is done for nothing."""
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file to write")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only; choose another name")
    if _is_a_database(path):
        raise InputError(f"{path} is a database: write to another file")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only if the block ends without an error."""
    check_writable(path)
    if path.exists() and not path.is_file():  # A pipe or a device has nothing to lose.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    temporary = target.with_name(f".sitesift-{os.urandom(6).hex()}.part")
    try:
        with _created(temporary, path) as stream:
            if target.exists():
                shutil.copymode(target, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    finally:
        if temporary.exists():
            temporary.unlink()


def _is_a_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _created(temporary: Path, shown: Path) -> BinaryIO:
    try:
        return temporary.open("xb")
    except OSError as error:
        raise InputError(f"cannot write {shown}: {error.strerror}; choose another place") from error
