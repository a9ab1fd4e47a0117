"""Collect and decompress a body, never holding more than the size limit."""

import sys
import zlib
from contextlib import suppress

from sitesift.errors import FetchError
from sitesift.fetch.transport import Response
from sitesift.model.pages import MAX_PAGE_BYTES

CUT_OFF = "the reply was cut off before its end: try again later"
_LARGER_THAN = "the page is larger than the limit of {} MB"
TOO_LARGE = _LARGER_THAN.format(MAX_PAGE_BYTES // 1_000_000)
_DAMAGED = "the reply's compression is damaged: try the header 'Accept-Encoding: identity'"
_MAX_ERROR_BYTES = 65_536  # An error's body only serves to recognise a bot wall.


class BodyReader:
    """Collects the body of one response as it arrives."""

    def __init__(self, response: Response, max_bytes: int = MAX_PAGE_BYTES) -> None:
        self._response, self._max_bytes = response, max_bytes
        self._pieces: list[bytes] = []
        self._size = 0
        check_content_length(response, max_bytes)

    def add(self, piece: bytes) -> bool:
        """Add a piece, and return whether to keep reading."""
        self._size += len(piece)
        check_body_size(self._size, self._max_bytes)
        self._pieces.append(piece)
        return self._response.ok or self._size < _MAX_ERROR_BYTES

    def finish(self) -> Response:
        response, data = self._response, b"".join(self._pieces)
        try:
            for coding in reversed(response.headers.get("content-encoding", "").lower().split(",")[:3]):
                data = decompress(data, coding.strip(), self._max_bytes)
        except FetchError:
            if response.ok:
                raise
        response.body = data
        return response


def check_content_length(response: Response, max_bytes: int = MAX_PAGE_BYTES) -> None:
    if response.ok:
        check_body_size(response.content_length, max_bytes)


def check_body_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise FetchError(_LARGER_THAN.format(max_bytes // 1_000_000))


def decompress(data: bytes, coding: str, max_bytes: int = MAX_PAGE_BYTES) -> bytes:
    """Unknown codings pass as they are, as in browsers: servers put the likes of "UTF-8" there."""
    unpack = _UNPACKERS.get(coding)
    if not (unpack and data):
        return data
    whole = bytearray()
    for _ in range(1000):  # Gzip and zstd allow several members in a row.
        part, ended, data = unpack(data, max_bytes + 1 - len(whole))
        check_body_size(len(whole) + len(part), max_bytes)
        if not ended:
            raise FetchError(CUT_OFF)
        if not data.startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd")):
            return bytes(whole + part) if whole else part
        whole += part
    raise FetchError(_DAMAGED)


def _inflate(data: bytes, max_bytes: int) -> tuple[bytes, bool, bytes]:
    for window in (32 + zlib.MAX_WBITS, -zlib.MAX_WBITS):  # With a gzip or zlib header, or with none.
        unpacker = zlib.decompressobj(window)
        with suppress(zlib.error):
            return unpacker.decompress(data, max_bytes), unpacker.eof, unpacker.unused_data
    raise FetchError(_DAMAGED)


def _unbrotli(data: bytes, max_bytes: int) -> tuple[bytes, bool, bytes]:
    import brotli  # type: ignore[import-untyped]

    unpacker = brotli.Decompressor()
    try:
        return unpacker.process(data, output_buffer_limit=max_bytes), unpacker.is_finished(), b""
    except brotli.error:
        raise FetchError(_DAMAGED) from None


def _unzstd(data: bytes, max_bytes: int) -> tuple[bytes, bool, bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    unpacker = zstd.ZstdDecompressor()
    try:
        return unpacker.decompress(data, max_bytes), unpacker.eof, unpacker.unused_data
    except zstd.ZstdError:
        raise FetchError(_DAMAGED) from None


_UNPACKERS = {"gzip": _inflate, "x-gzip": _inflate, "deflate": _inflate, "br": _unbrotli, "zstd": _unzstd}
