"""Where a database is: a file, or a server's URL."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from sitesift.errors import StoreError

_SCHEME = re.compile(r"[a-z][a-z0-9+_]+://", re.IGNORECASE)
_DRIVERS = {
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
    "mssql": "mssql+mssqlpython",
    "mssql+mssqlpython": "mssql+mssqlpython",
    "mssql+pyodbc": "mssql+pyodbc",
}


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("sitesift", appauthor=False)


def database_url(location: str | Path) -> URL:
    """The URL for SQLAlchemy. No location means the file in the user's data folder."""
    if isinstance(location, Path):
        return _file_url(location)
    location = location.strip()
    if not _SCHEME.match(location):
        return _file_url(Path(location) if location else data_folder() / "sitesift.db")
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    # An unescaped @ in a password would make the rest of it the host, which messages show.
    if url is None or "@" in (url.host or ""):
        raise StoreError(
            "the database URL is malformed: write postgresql://USER:PASSWORD@HOST/NAME, %-encoded"
        )
    scheme = url.drivername.lower()
    if scheme == "sqlite" and url.database:
        return _file_url(Path(url.database))
    if scheme not in _DRIVERS:
        raise StoreError(f"{scheme}:// is not supported: give a file, or a postgresql:// or mssql:// URL")
    return url.set(drivername=_DRIVERS[scheme])


def file_of(url: URL) -> Path | None:
    return Path(url.database or "") if url.drivername == "sqlite" else None


def redacted_location(url: URL) -> str:
    """The file or URL without its password, and without its query, which can hold one too."""
    bare = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database)
    return str(file_of(url) or bare)


def _file_url(path: Path) -> URL:
    try:
        return URL.create("sqlite", database=str(path.expanduser().absolute()))
    except RuntimeError:
        raise StoreError(
            f"{path} starts with the home folder of an unknown user: give the full path"
        ) from None
