"""A file to import, read as an archive, text, JSON or YAML. Each reading is tried once at most."""

import json
import re
import zipfile
import zlib
from functools import cached_property
from io import BytesIO
from typing import Any

import brotli  # type: ignore[import-untyped]

from sitesift.document.decoding import decode_file, is_binary
from sitesift.errors import InputError
from sitesift.importers.limits import (
    MAX_FILE_BYTES,
    MAX_MEMBERS,
    MAX_TEXT_BYTES,
    MAX_UNPACKED_BYTES,
    check_limit,
)
from sitesift.importers.plain_yaml import load_documents

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)
_DAMAGED = "the archive is damaged or locked with a password: make a new one"
_JSON_START = re.compile(r"""(?:\s++|(?://|#).*+|/\*[^*]*+\*/)*+(?=\{\s*+["}/]|\[\s*+["{\]])""")
_FENCE = re.compile(r"\A\s*+```\w*+(?=\n)|^```\s*+\Z", re.MULTILINE)  # As around text copied from a chat.
_YAML_KEY = re.compile(
    r"""^[ \t-]*+["']?(?:url|navigate|command|sitesift|watches|job_defaults|report)["']? *:(?:\s|$)""",
    re.IGNORECASE | re.MULTILINE,
)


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

    def read_brotli(self, name: str, max_bytes: int) -> bytes | None:
        """None if the member is damaged, or expands to more than `max_bytes`."""
        decompressor = brotli.Decompressor()
        try:
            data: bytes = decompressor.process(self.read(name), output_buffer_limit=max_bytes + 1)
        except brotli.error:
            self._count(max_bytes)  # It may have got that far.
            return None
        self._count(len(data))
        return data if len(data) <= max_bytes and decompressor.is_finished() else None

    def _count(self, size: int) -> None:
        self._unpacked += size
        check_limit(self._unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")


class ImportFile:
    def __init__(self, name: str, data: bytes) -> None:
        check_limit(len(data), MAX_FILE_BYTES, "bytes")
        self.name = name
        self.data = data

    @cached_property
    def archive(self) -> ZipReader | None:
        return ZipReader(self.data) if self.data.startswith(b"PK\x03\x04") else None

    @property
    def is_database(self) -> bool:
        return self.data.startswith(b"SQLite format 3\0")

    @cached_property
    def text(self) -> str:
        """Empty if it is no text file."""
        if self.archive or self.is_database or is_binary(self.data):
            return ""
        check_limit(len(self.data), MAX_TEXT_BYTES, "bytes of text")
        return _FENCE.sub("", decode_file(self.data).replace("\ufeff", "").rstrip("\x1a"))

    @property
    def is_markup(self) -> bool:
        return bool(re.match(r"\s*+<(?!https?://)", self.text))

    @cached_property
    def documents(self) -> list[Any]:
        """What it holds, if it is JSON or YAML."""
        if comments := _JSON_START.match(self.text):
            return [load_json("\n" * comments[0].count("\n") + self.text[comments.end() :])]
        if _YAML_KEY.search(self.text) and not self.is_markup:
            return [document for document in load_documents(self.text) if document is not None]
        return []

    @property
    def document(self) -> Any:
        return self.documents[0] if self.documents else None


def load_json(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg}): export it again") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON nests too deeply or has too long a number: export it again") from None
