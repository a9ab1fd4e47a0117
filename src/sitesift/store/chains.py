"""Store versions as chains of deltas, and rebuild them.

A version's snapshot is one line of JSON for its headers, then its body. The two are compressed as one, so
headers that repeat from version to version cost next to nothing.

A version is a delta on the one before, but every eighth is a waypoint: a delta on the previous waypoint.
Every eighth waypoint is a full copy. So reading one of 64 versions takes 14 deltas at most, and not 63.
"""

import hashlib
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

from sqlalchemy import Connection, Row, bindparam, select

from sitesift.cache import LruCache
from sitesift.errors import StoreError
from sitesift.model.changes import Kind
from sitesift.model.outcomes import NewVersion
from sitesift.model.pages import FetchResult, Page
from sitesift.store import deltas
from sitesift.store.columns import key_of
from sitesift.store.queries import from_json, to_json
from sitesift.store.schema import screenshots, versions

MAX_STEPS = 7  # From a waypoint to a version.
MAX_STRIDES = 7  # From a full copy to a waypoint.
CACHE_BYTES = 8_000_000  # The baselines of some 50 usual pages, from their check to its commit.

Link = Row[*tuple[Any, ...]]  # A row of `versions` with at least these columns:
LINK = select(*versions.c["id", "sha256", "head_crc", "depth", "steps"])

# A base must be a version of the same page, since pruning rebases each page's chains separately.
_OF_PAGE = LINK.filter_by(watch_id=bindparam("watch_id"), page_key=bindparam("page_key"))
_BASE = _OF_PAGE.filter_by(id=bindparam("id"))
_WAYPOINT = _OF_PAGE.filter_by(steps=0).order_by(versions.c.id.desc()).limit(1)
_ADD = versions.insert()  # Without RETURNING, which SQLite 3.34 lacks.
_STEP = select(versions.c.packed).where(versions.c.id == bindparam("id"))
_walk = select(*versions.c["id", "base_id"]).where(versions.c.id == bindparam("id")).cte(recursive=True)
_walk = _walk.union_all(
    # A base is always the older of the two, so not even a damaged table sends the walk in circles.
    select(*versions.c["id", "base_id"]).where(versions.c.id == _walk.c.base_id, versions.c.id < _walk.c.id)
)
_READ = LINK.add_columns(*versions.c["final_url", "content_type", "fetched_at", "packed"])
_CHAIN = _READ.where(versions.c.id.in_(select(_walk.c.id))).order_by(versions.c.id)
_KINDS = (Kind.CONTENT.value, Kind.STRUCTURAL.value, Kind.COSMETIC.value, Kind.BEHAVIORAL.value)
_SHA256 = re.compile("[0-9a-f]{64}")
_RAW = b"\x01"  # Marks four digests side by side. Any other set of hashes is JSON.


class DamagedVersionError(StoreError):
    """A version cannot be rebuilt to match its checksums."""


class Chains:
    """Reads and adds versions. A baseline stays cached from its check until it serves as a delta's base."""

    def __init__(self) -> None:
        # By checksums and not by id, so that neither a rollback nor a restore can make an entry wrong.
        self._cache = LruCache[bytes](CACHE_BYTES, len)

    def read(self, connection: Connection, version_id: int) -> FetchResult | None:
        if not (chain := connection.execute(_CHAIN, {"id": version_id}).all()):
            return None
        link = chain[-1]
        key = link.sha256, link.head_crc
        head, _, body = (self._cache.get(key) or self._cache.put(key, _unpack(chain, link))).partition(b"\n")
        status, encoding, moved_to, headers = from_json(head)
        page = Page(body, link.final_url, link.content_type, encoding)
        return FetchResult(page, link.fetched_at, status, headers, moved_to)

    def add(
        self,
        connection: Connection,
        watch_id: int,
        page_url: str,
        new: NewVersion,
        base_id: int | None,
        *,
        more_follow: bool = False,
    ) -> int:
        """Store a version, as a delta on `base_id` if possible, and return its id."""
        fetched = new.fetched
        facts = [fetched.status, fetched.page.encoding, fetched.moved_to, dict(fetched.headers)]
        head = f"{to_json(facts)}\n".encode()
        snapshot = head + fetched.page.body
        sha256, head_crc = bytes.fromhex(fetched.page.digest), zlib.crc32(head)
        page = {"watch_id": watch_id, "page_key": key_of(page_url)}
        row = {
            **page,
            "page_url": page_url,
            "fetched_at": fetched.fetched_at,
            "final_url": fetched.page.address,
            "content_type": fetched.page.content_type,
            "size": len(fetched.page.body),
            "hashes": pack_hashes(new.hashes, new.scope.to_json()),
            "pinned": False,
            "has_screenshot": fetched.screenshot is not None,
            "sha256": sha256,
            "head_crc": head_crc,
            **self._packing(connection, snapshot, page, base_id),
        }
        version_id: int = cast(Link, connection.execute(_ADD, row).inserted_primary_key).id
        if fetched.screenshot is not None:
            connection.execute(screenshots.insert(), {"version_id": version_id, "image": fetched.screenshot})
        if more_follow:  # Otherwise it would only push out the baselines of checks that are under way.
            self._cache.put((sha256, head_crc), snapshot)
        return version_id

    def _packing(
        self, connection: Connection, snapshot: bytes, page: dict[str, Any], base_id: int | None
    ) -> dict[str, Any]:
        base = connection.execute(_BASE, {"id": base_id, **page}).first() if base_id else None
        steps = base.steps + 1 if base else 0
        if steps > MAX_STEPS:
            waypoint = connection.execute(_WAYPOINT, page).first()
            base, steps = waypoint if waypoint and waypoint.depth < MAX_STRIDES else None, 0
        if base:
            with suppress(DamagedVersionError):  # Then a full copy is stored.
                earlier = self._cache.pop((base.sha256, base.head_crc)) or rebuild(connection, base)
                return packing(snapshot, base, earlier) | {"steps": steps}
        return packing(snapshot)


def packing(snapshot: bytes, base: Link | None = None, earlier: bytes = b"") -> dict[str, Any]:
    """The columns that hold `snapshot`: a full copy, or a delta on `base`, whose snapshot is `earlier`."""
    place = (
        {"base_id": base.id, "depth": base.depth + 1} if base else {"base_id": None, "depth": 0, "steps": 0}
    )
    return place | {"packed": deltas.pack(snapshot, earlier)}


def rebuild(connection: Connection, link: Link, earlier: bytes | None = None) -> bytes:
    """A version's snapshot, checked against its checksums. `earlier` is its base's snapshot, if known."""
    chain = connection.execute(_STEP if earlier else _CHAIN, {"id": link.id}).all()
    return _unpack(chain, link, earlier or b"")


def _unpack(chain: Sequence[Link], link: Link, snapshot: bytes = b"") -> bytes:
    with suppress(deltas.DamagedError):
        for step in chain:
            snapshot = deltas.unpack(step.packed, snapshot)
        view, body_start = memoryview(snapshot), snapshot.find(b"\n") + 1
        checksums = hashlib.sha256(view[body_start:]).digest(), zlib.crc32(view[:body_start])
        if checksums == (link.sha256, link.head_crc):
            return snapshot
    raise DamagedVersionError(f"version {link.id} is damaged: run 'sitesift doctor', and restore a backup")


def pack_hashes(hashes: Mapping[str, str], scope: Mapping[str, Any] | None = None) -> bytes:
    """While some are lacking, the scope to work them out in is kept with them."""
    by_kind = {kind: value for kind, value in hashes.items() if kind in _KINDS}
    if by_kind.keys() == set(_KINDS) and all(map(_SHA256.fullmatch, by_kind.values())):
        return _RAW + bytes.fromhex("".join(by_kind[kind] for kind in _KINDS))
    return to_json(by_kind | ({"scope": scope} if scope else {})).encode()


def unpack_hashes(packed: bytes) -> dict[str, Any]:
    if packed.startswith(_RAW):
        return dict(zip(_KINDS, _SHA256.findall(packed[1:].hex()), strict=True))
    return dict(from_json(packed))
