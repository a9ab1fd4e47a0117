"""Chains of deltas: add a version to one, and rebuild a version from one."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from sitesift.errors import StoreError
from sitesift.model.outcomes import NewVersion
from sitesift.store import deltas
from sitesift.store.cache import SizedCache
from sitesift.store.columns import key_of
from sitesift.store.schema import screenshots, versions
from sitesift.store.snapshots import checksums_of, pack_hashes, to_snapshot

# A delta on a 140 KB page takes about 0.03 ms to apply, so the longest chain reads in a few ms.
# SQL Server stops a recursive query at 100 steps.
MOST_DELTAS = 63
MOST_CHAIN_BYTES = 64_000_000  # To rebuild for one read, which gives large pages shorter chains.
CACHE_BYTES = 24_000_000  # The baselines of a batch of 100 usual pages, from their check to its commit.

Link = Row[*tuple[Any, ...]]  # A row of `versions` with at least these columns:
LINK = select(versions.c["id", "sha256", "head_crc", "depth"])

_BASE = LINK.where(versions.c.id == bindparam("id"), versions.c.watch_id == bindparam("watch_id"))
_ADD = versions.insert()
_walk = select(versions.c["id", "base_id"]).where(versions.c.id == bindparam("id")).cte(recursive=True)
_walk = _walk.union_all(
    # A base is always the older of the two, so not even a damaged table sends the walk in circles.
    select(versions.c["id", "base_id"]).where(versions.c.id == _walk.c.base_id, versions.c.id < _walk.c.id)
)
_CHAIN = select(versions.c.packed).where(versions.c.id.in_(select(_walk.c.id))).order_by(versions.c.id)


class Chains:
    def __init__(self) -> None:
        # By checksums and not by id, so that neither a rollback nor a restore can make an entry wrong.
        self._cache: SizedCache[bytes] = SizedCache(CACHE_BYTES)

    def snapshot(self, connection: Connection, link: Link) -> bytes:
        if (snapshot := self._cache.get((link.sha256, link.head_crc))) is None:
            snapshot = rebuild(connection, link)
            self._cache.put((link.sha256, link.head_crc), snapshot)
        return snapshot

    def add(
        self, connection: Connection, watch_id: int, page_url: str, new: NewVersion, base_id: int | None
    ) -> int:
        """Store a version, as a delta on `base_id` where that will do, and return its id."""
        reply, snapshot = new.reply, to_snapshot(new.reply)
        checksums = checksums_of(snapshot)
        row = {
            "watch_id": watch_id,
            "page_key": key_of(page_url),
            "page_url": page_url,
            "fetched_at": reply.fetched_at,
            "final_url": reply.page.address,
            "content_type": reply.page.content_type,
            "size": len(reply.page.body),
            "hashes": pack_hashes(new.hashes),
            "pinned": False,
            "has_screenshot": reply.screenshot is not None,
            **checksums._asdict(),
            **(self._as_delta(connection, watch_id, snapshot, base_id) or packing(snapshot)),
        }
        (version_id,) = connection.execute(_ADD, row).inserted_primary_key or ()
        if reply.screenshot is not None:
            connection.execute(screenshots.insert(), {"version_id": version_id, "image": reply.screenshot})
        self._cache.put(checksums, snapshot)
        return int(version_id)

    def _as_delta(
        self, connection: Connection, watch_id: int, snapshot: bytes, base_id: int | None
    ) -> dict[str, Any] | None:
        base = base_id and connection.execute(_BASE, {"id": base_id, "watch_id": watch_id}).first()
        if not base or base.depth >= min(MOST_DELTAS, MOST_CHAIN_BYTES // len(snapshot)):
            return None
        try:
            earlier = self.snapshot(connection, base)
        except StoreError:  # Damage to the past must not cost the present.
            return None
        self._cache.drop((base.sha256, base.head_crc))
        return packing(snapshot, base, earlier)


def packing(snapshot: bytes, base: Link | None = None, earlier: bytes = b"") -> dict[str, Any]:
    """The columns that hold `snapshot`: a full copy, or a delta on `base`, whose snapshot is `earlier`."""
    return {
        "base_id": base.id if base else None,
        "depth": base.depth + 1 if base else 0,
        "packed": deltas.pack(snapshot, earlier),
    }


def rebuild(connection: Connection, link: Link) -> bytes:
    """A version's snapshot, from what the database holds, and checked against its checksums."""
    snapshot = b""
    try:
        for packed in connection.scalars(_CHAIN, {"id": link.id}).all():
            snapshot = deltas.unpack(packed, snapshot)
    except deltas.DamagedError:
        snapshot = b""
    if checksums_of(snapshot) != (link.sha256, link.head_crc):
        raise StoreError(f"version {link.id} is damaged: run 'sitesift doctor', and restore a backup")
    return snapshot
