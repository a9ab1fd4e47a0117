"""The pages that an unfinished run has fetched, so that the next run need not ask for them again."""

import json
import sqlite3
import zlib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path

from sitesift.gather.plans import GatherPlan
from sitesift.model.pages import Page
from sitesift.model.times import Clock
from sitesift.model.urls import without_credentials

MAX_AGE_SECONDS = 24 * 3600  # Older pages would put stale values among new ones.
_UNUSABLE = (sqlite3.Error, OSError, zlib.error)


def journal_path(plan: GatherPlan) -> Path:
    """One file for each index URL and set of fetch options, whatever the wrapper."""
    key = json.dumps([plan.index, plan.options.to_json()], sort_keys=True)
    return journal_named(sha256(key.encode()).hexdigest()[:32])


def journal_named(name: str) -> Path:
    return user_cache_path("sitesift") / "gather" / f"{name}.db"


class Journal:
    """Only a cache: if it cannot be read or written, pages are fetched and the run goes on."""

    def __init__(self, path: Path | None, clock: Clock) -> None:
        self._clock = clock
        self._database: sqlite3.Connection | None = None
        with suppress(*_UNUSABLE):
            self._database = _opened(path, self._oldest()) if path else None

    def close(self) -> None:
        if self._database:
            self._database.close()

    def get(self, url: str) -> Page | None:
        if self._database:
            with suppress(*_UNUSABLE):
                query = "SELECT body, address, content_type, encoding FROM pages WHERE url = ? AND at > ?"
                for body, *rest in self._database.execute(query, (without_credentials(url), self._oldest())):
                    return Page(zlib.decompress(body), *rest)
        return None

    def put(self, url: str, page: Page) -> None:
        if self._database:
            about = (without_credentials(page.address), page.content_type, page.encoding)
            row = (without_credentials(url), self._clock().timestamp(), zlib.compress(page.body, 1), *about)
            with suppress(*_UNUSABLE):
                self._database.execute("REPLACE INTO pages VALUES (?, ?, ?, ?, ?, ?)", row)

    def forget(self, url: str) -> None:
        if self._database:
            with suppress(*_UNUSABLE):
                self._database.execute("DELETE FROM pages WHERE url = ?", (without_credentials(url),))

    def _oldest(self) -> float:
        return self._clock().timestamp() - MAX_AGE_SECONDS


def discard(path: Path | None) -> None:
    if path:
        with suppress(OSError):
            path.unlink()


def _opened(path: Path, oldest: float) -> sqlite3.Connection:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)  # The pages may be from behind a login.
    for abandoned in path.parent.glob("*.db*"):
        if abandoned.stat().st_mtime < oldest:
            discard(abandoned)
    database = sqlite3.connect(path, isolation_level=None)
    try:
        database.execute("PRAGMA synchronous = OFF")
        database.execute(
            "CREATE TABLE IF NOT EXISTS pages (url PRIMARY KEY, at, body, address, content_type, encoding)"
        )
    except sqlite3.Error:
        database.close()
        raise
    return database
