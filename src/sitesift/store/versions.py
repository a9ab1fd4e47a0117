"""The stored versions of pages."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from sitesift.errors import NotFoundError
from sitesift.model.history import Version
from sitesift.model.options import Scope
from sitesift.model.pages import FetchResult
from sitesift.store.chains import Chains, pack_hashes, unpack_hashes
from sitesift.store.columns import key_of
from sitesift.store.database import Database
from sitesift.store.queries import paged
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import screenshots, versions
from sitesift.store.watch_rows import lock_watches

_LISTED = select(*(column for column in versions.c if column.name != "packed"))
_BY_ID = _LISTED.where(versions.c.id == bindparam("id"))
_NEWEST_FIRST = _LISTED.order_by(versions.c.id.desc())


@retrying_deadlocks
class VersionStore:
    def __init__(self, database: Database, chains: Chains) -> None:
        self._database = database
        self._chains = chains

    def get(self, version_id: int) -> Version:
        with self._database.reading() as connection:
            return _version(_row(connection, version_id))

    def read(self, version_id: int, *, screenshot: bool = False) -> FetchResult:
        """The stored fetch, without its cookies, checked against its checksum."""
        with self._database.reading() as connection:
            if not (fetched := self._chains.read(connection, version_id)):
                raise _not_found(version_id)
            if not screenshot:
                return fetched
            image = connection.scalar(select(screenshots.c.image).filter_by(version_id=version_id))
        return replace(fetched, screenshot=image)

    def of_watch(
        self, watch_id: int, *, page_url: str | None = "", limit: int | None = None, offset: int = 0
    ) -> list[Version]:
        """Newest first. `page_url` is "" for the watch's own page, and None for all of its pages."""
        query = _NEWEST_FIRST.filter_by(watch_id=watch_id)
        if page_url is not None:
            query = query.filter_by(page_key=key_of(page_url))
        return list(map(_version, self._database.rows(paged(query, limit, offset))))

    def pin(self, version_id: int, pinned: bool = True) -> None:
        with self._database.writing() as connection:
            lock_watches(connection, [_row(connection, version_id).watch_id])  # As pruning does.
            _row(connection, version_id)  # It may have been pruned during the wait.
            connection.execute(versions.update().filter_by(id=version_id).values(pinned=pinned))

    def note_hashes(self, version_id: int, hashes: Mapping[str, str]) -> None:
        """Save hashes that were worked out later. On SQLite this raises rather than wait for a writer."""
        with self._database.reading() as connection:
            _row(connection, version_id)
            connection.execute(versions.update().filter_by(id=version_id).values(hashes=pack_hashes(hashes)))

    def pinned(self, watch_id: int) -> Version | None:
        """The newest pinned version of the watch's own page."""
        query = _NEWEST_FIRST.filter_by(watch_id=watch_id, page_key=key_of(""), pinned=True).limit(1)
        return next(map(_version, self._database.rows(query)), None)


def _row(connection: Connection, version_id: int) -> Row[*tuple[Any, ...]]:
    if row := connection.execute(_BY_ID, {"id": version_id}).first():
        return row
    raise _not_found(version_id)


def _not_found(version_id: int) -> NotFoundError:
    return NotFoundError(f"there is no version {version_id}: 'sitesift history' lists those that are kept")


def _version(row: Row[*tuple[Any, ...]]) -> Version:
    hashes = unpack_hashes(row.hashes)
    return Version(
        id=row.id,
        watch_id=row.watch_id,
        page_url=row.page_url,
        fetched_at=row.fetched_at,
        final_url=row.final_url,
        content_type=row.content_type,
        size=row.size,
        scope=Scope.from_json(hashes.pop("scope", {})),
        hashes=hashes | {"bytes": row.sha256.hex()},
        pinned=row.pinned,
        has_screenshot=row.has_screenshot,
    )
