"""Read members of a zip file, within limits. Nothing is unpacked to disk."""

import zipfile
import zlib
from io import BytesIO

import brotli  # type: ignore[import-untyped]

from sitesift.errors import InputError
from sitesift.importers.limits import MAX_MEMBERS, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, check_limit

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)
_DAMAGED = "the archive is damaged or locked with a password: make a new one"


class ZipReader:
    def __init__(self, data: bytes) -> None:
        # Counted by their headers, since opening the archive builds an object for each.
        check_limit(data.count(b"PK\x01\x02"), MAX_MEMBERS, "members")
        try:
            self._zip = zipfile.ZipFile(BytesIO(data))
        except _DAMAGE:
            raise InputError(_DAMAGED) from None
        self.members = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        self._unpacked = 0

    def read(self, name: str) -> bytes:
        member = self.members[name]
        check_limit(member.file_size, MAX_TEXT_BYTES, "bytes in one member")
        self._count(member.file_size)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others know no bound.
            raise InputError("the archive is packed in an unusual way: make it again as a plain zip file")
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _DAMAGE:
            raise InputError(_DAMAGED) from None

    def read_brotli(self, name: str, most_bytes: int) -> bytes | None:
        """None if the member is damaged, or expands to more than `most_bytes`."""
        decompressor = brotli.Decompressor()
        try:
            data: bytes = decompressor.process(self.read(name), output_buffer_limit=most_bytes + 1)
        except brotli.error:
            self._count(most_bytes)  # It may have got that far.
            return None
        self._count(len(data))
        return data if len(data) <= most_bytes and decompressor.is_finished() else None

    def _count(self, size: int) -> None:
        self._unpacked += size
        check_limit(self._unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
