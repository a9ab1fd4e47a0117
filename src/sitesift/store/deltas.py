"""Compress bytes with zstd, alone or as a delta on earlier bytes."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DamagedError = zstd.ZstdError

# On 585 captures of 13 real pages, deltas took 0.38% of the bytes. Level 7 took 0.32%, in thrice the time.
_DELTA_LEVEL = 3
_FULL_LEVEL = 1  # On those pages 5% larger than level 3, and a third quicker.
# The quick matcher loses sight of a long base: a two-byte edit to 3 MB took 1.5 MB, not 324 bytes.
_LONG_BASE = 500_000
_SHORTEST_PREFIX = 8  # zstd takes none shorter.
_Parameter = zstd.CompressionParameter


def pack(data: bytes, base: bytes = b"") -> bytes:
    if len(base) < _SHORTEST_PREFIX:
        return zstd.compress(data, _FULL_LEVEL)
    options: dict[int, int] = {
        _Parameter.compression_level: _DELTA_LEVEL,
        _Parameter.window_log: max(10, (len(base) + len(data)).bit_length()),
        _Parameter.enable_long_distance_matching: len(base) > _LONG_BASE,
    }
    return zstd.compress(data, options=options, zstd_dict=_prefix(base))


def unpack(packed: bytes, base: bytes = b"") -> bytes:
    return zstd.decompress(packed, zstd_dict=_prefix(base) if len(base) >= _SHORTEST_PREFIX else None)


def _prefix(base: bytes) -> tuple[zstd.ZstdDict, int]:
    return zstd.ZstdDict(base, is_raw=True).as_prefix
