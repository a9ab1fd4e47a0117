"""A reply as the bytes that are stored: one line of JSON for its headers, then its body.

The two are compressed as one, so headers that repeat from version to version cost next to nothing.
"""

import hashlib
import re
import zlib
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sitesift.model.changes import Kind
from sitesift.model.pages import FetchResult, Page
from sitesift.store.queries import from_json, to_json

_KINDS = (Kind.CONTENT.value, Kind.STRUCTURAL.value, Kind.COSMETIC.value, Kind.BEHAVIORAL.value)
_SHA256 = re.compile("[0-9a-f]{64}")
_RAW = b"\x01"  # Marks four digests side by side. Any other set of hashes is JSON.


class Checksums(NamedTuple):
    sha256: bytes  # Of the body.
    head_crc: int


def to_snapshot(reply: FetchResult) -> bytes:
    head = to_json([reply.status, reply.page.encoding, reply.moved_to, dict(reply.headers)])
    return b"\n".join((head.encode(), reply.page.body))


def to_reply(
    snapshot: bytes, address: str, content_type: str, fetched_at: datetime, screenshot: bytes | None
) -> FetchResult:
    head, _, body = snapshot.partition(b"\n")
    status, encoding, moved_to, headers = from_json(head)
    page = Page(body, address, content_type, encoding)
    return FetchResult(page, fetched_at, status, headers, moved_to, screenshot=screenshot)


def checksums_of(snapshot: bytes) -> Checksums:
    body_start = snapshot.find(b"\n") + 1
    view = memoryview(snapshot)
    return Checksums(hashlib.sha256(view[body_start:]).digest(), zlib.crc32(view[:body_start]))


def pack_hashes(hashes: Mapping[str, str]) -> bytes:
    by_kind = {kind: value for kind, value in hashes.items() if kind in _KINDS}
    if by_kind.keys() == set(_KINDS) and all(map(_SHA256.fullmatch, by_kind.values())):
        return _RAW + bytes.fromhex("".join(by_kind[kind] for kind in _KINDS))
    return to_json(by_kind).encode()


def unpack_hashes(packed: bytes) -> dict[str, str]:
    if packed.startswith(_RAW):
        return dict(zip(_KINDS, _SHA256.findall(packed[1:].hex()), strict=True))
    return dict(from_json(packed))
