"""A file on its way to being recognised. Each way of reading it is tried once at most."""

import json
import re
from functools import cached_property
from typing import Any

from sitesift.document.decoding import decode_file, is_binary
from sitesift.errors import InputError
from sitesift.importers.archives import ZipReader
from sitesift.importers.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, check_limit
from sitesift.importers.plain_yaml import load_documents

_JSON_START = re.compile(r"""(?:\s++|(?://|#).*+|/\*[^*]*+\*/)*+(?=\{\s*+["}/]|\[\s*+["{\]])""")
_FENCE = re.compile(r"\A\s*+```\w*+(?=\n)|^```\s*+\Z", re.MULTILINE)  # As around text copied from a chat.
_YAML_KEY = re.compile(
    r"""^[ \t-]*+["']?(?:url|navigate|command|sitesift|watches|job_defaults|report)["']? *:(?:\s|$)""",
    re.IGNORECASE | re.MULTILINE,
)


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
