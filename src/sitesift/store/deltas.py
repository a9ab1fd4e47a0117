"""Compress bytes with zstd, alone or as a delta on earlier bytes."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DamagedError = zstd.ZstdError

_LEVEL = 3
_SHORTEST_PREFIX = 8  # zstd takes none shorter.
_Parameter = zstd.CompressionParameter


def pack(data: bytes, base: bytes = b"") -> bytes:
    if len(base) < _SHORTEST_PREFIX:
        return zstd.compress(data, _LEVEL)
    options = {
        _Parameter.compression_level: _LEVEL,
        _Parameter.window_log: max(10, (len(base) + len(data)).bit_length()),
        _Parameter.enable_long_distance_matching: len(base) > 1_000_000,
    }
    return zstd.compress(data, options=options, zstd_dict=_prefix(base))


def unpack(packed: bytes, base: bytes = b"") -> bytes:
    return zstd.decompress(packed, zstd_dict=_prefix(base) if len(base) >= _SHORTEST_PREFIX else None)


def _prefix(base: bytes) -> tuple[zstd.ZstdDict, int]:
    return zstd.ZstdDict(base, is_raw=True).as_prefix
