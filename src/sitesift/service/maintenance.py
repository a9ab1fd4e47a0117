"""Back up, verify, prune and copy the database."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from sitesift.errors import InputError
from sitesift.model.times import Clock
from sitesift.render.summary import counted
from sitesift.service.events import with_details
from sitesift.store import Store
from sitesift.store.backups import SIDE_FILES, Progress, no_progress, unused_name, write_backup
from sitesift.store.database import Database
from sitesift.store.pruning import Pruned, prune
from sitesift.store.restoring import copy_database
from sitesift.store.verifying import IntegrityReport, verify

MAX_KEPT_DAYS = 36_500
MAX_KEPT_VERSIONS = 1_000_000
RETENTION_INTERVAL = timedelta(hours=1)
_SECTION = "retention"


@dataclass(frozen=True, slots=True, kw_only=True)
class Retention:
    """Which versions to keep. Given both numbers, a version stays if either would keep it."""

    days: int = 0
    versions: int = 1  # The newest of each page.

    def __post_init__(self) -> None:
        if not 0 <= self.days <= MAX_KEPT_DAYS:
            raise InputError(f"cannot keep {self.days} days: give from 0 to {MAX_KEPT_DAYS:,}")
        if not 1 <= self.versions <= MAX_KEPT_VERSIONS:
            raise InputError(f"cannot keep {self.versions} versions: give from 1 to {MAX_KEPT_VERSIONS:,}")

    @classmethod
    def of(cls, days: int | None, versions: int | None) -> "Retention | None":
        """The policy of the numbers that are given. With neither there is none."""
        given = {name: n for name, n in (("days", days), ("versions", versions)) if n is not None}
        return cls(**given) if given else None

    @property
    def by_age_alone(self) -> bool:
        """Whether the number of versions adds nothing, as a page's newest stays in any case."""
        return self.days > 0 and self.versions == 1

    def __str__(self) -> str:
        newest = f"each page's newest {self.versions:,}"
        return f"{newest} and those of the last {counted(self.days, 'day')}" if self.days else newest


class Maintenance:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._database = store.database

    def backup(
        self, path: Path, *, overwrite: bool = False, progress: Progress = no_progress
    ) -> tuple[Path, IntegrityReport]:
        """Write one file, or a dated one in a folder. Returns its path, and its verification."""
        if path.is_dir():
            path = unused_name(self._database, "backup", path)
        elif path.exists():
            self._check_overwriting(path, overwrite)
        elif not path.parent.is_dir():
            raise InputError(f"there is no folder {path.parent}: make it, or choose another place")
        write_backup(self._database, path, progress)
        with closing(Database(path, self._clock)) as written:
            return path, verify(written, progress)

    def verify(self, progress: Progress = no_progress) -> IntegrityReport:
        """Read everything, and check it against its checksums."""
        return verify(self._database, progress)

    def copy_to(self, location: str | Path, progress: Progress = no_progress) -> str:
        """Copy everything into an empty database, and return its location without the password."""
        return copy_database(self._database, location, progress)

    def prune(
        self, retention: Retention, *, dry_run: bool = False, progress: Progress = no_progress
    ) -> Pruned:
        """Drop what `retention` does not keep, but never a version that is pinned or that a watch needs."""
        before = self._clock() - timedelta(days=retention.days)
        return prune(
            self._database,
            keep=retention.versions,
            before=before,
            complete=partial(with_details, self._store),
            dry_run=dry_run,
            progress=progress,
        )

    def versions_to_drop(self, retention: Retention | None) -> int:
        """How many versions a policy would drop now."""
        return self.prune(retention, dry_run=True).versions if retention else 0

    def retention(self) -> Retention | None:
        """The stored policy. With none, everything is kept."""
        policy = self._store.key_values.get(_SECTION, "policy")
        return Retention(**json.loads(policy)) if policy else None

    def set_retention(self, retention: Retention | None) -> None:
        with self._store.transaction():
            self._store.key_values.remove(_SECTION)
            if retention:
                self._store.key_values.put(_SECTION, "policy", json.dumps(asdict(retention)))

    def apply_retention(self) -> Pruned:
        """Prune by the stored policy, unless some process did within the hour. Cheap enough to call often."""
        retention = self.retention()
        applied = retention and self._store.key_values.get(_SECTION, "applied_at")
        if not retention or (
            applied and abs(self._clock() - datetime.fromisoformat(applied)) < RETENTION_INTERVAL
        ):
            return Pruned()
        self._store.key_values.put(_SECTION, "applied_at", self._clock().isoformat())
        return self.prune(retention)

    def _check_overwriting(self, path: Path, overwrite: bool) -> None:
        own = self._database.file
        if own and path.resolve() in (Path(f"{own.resolve()}{suffix}") for suffix in ("", *SIDE_FILES)):
            raise InputError(f"{path} is the database itself: name another file")
        if not path.is_file() or Path(f"{path}-wal").exists():
            raise InputError(f"{path} is a database in use, or no plain file: name another")
        if not overwrite:
            raise InputError(f"{path} exists: name another file, or replace it with --force")
