"""Compress bytes with zstd, alone or as a delta on earlier bytes."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DamagedError = zstd.ZstdError

# On 571 steps of 13 real pages, deltas take 0.40% of the bytes. Level 3 takes 0.39%, in 1.7 times the time.
_LEVEL = 1
_HASH_LOG = 17  # The level's own table is too small to index a base: deltas would be four times as large.
# A longer base needs long-distance matching: without it, a two-byte edit to 3 MB took 1.5 MB.
_LONG_BASE = 500_000
_SHORTEST_PREFIX = 8  # zstd takes none shorter.
_Parameter = zstd.CompressionParameter


def pack(data: bytes, base: bytes = b"") -> bytes:
    if len(base) < _SHORTEST_PREFIX:
        return zstd.compress(data, _LEVEL)
    options: dict[int, int] = {
        _Parameter.compression_level: _LEVEL,
        _Parameter.hash_log: _HASH_LOG,
        _Parameter.window_log: max(10, (len(base) + len(data)).bit_length()),
        _Parameter.enable_long_distance_matching: len(base) > _LONG_BASE,
    }
    return zstd.compress(data, options=options, zstd_dict=_prefix(base))


def unpack(packed: bytes, base: bytes = b"") -> bytes:
    return zstd.decompress(packed, zstd_dict=_prefix(base) if len(base) >= _SHORTEST_PREFIX else None)


def _prefix(base: bytes) -> tuple[zstd.ZstdDict, int]:
    return zstd.ZstdDict(base, is_raw=True).as_prefix
