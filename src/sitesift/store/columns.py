"""Column types that mean the same in every database, and the hashes by which long texts are indexed."""

import hashlib
import re
from datetime import UTC, datetime, timedelta

from sqlalchemy import NVARCHAR, VARBINARY, BigInteger, Dialect, Integer, LargeBinary, Text, TypeDecorator
from sqlalchemy.types import TypeEngine

MAX_INTEGER = 2**63 - 1
KEY_BYTES = 16
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# PostgreSQL refuses NUL in text, and no driver can encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

# SQL Server's usual collations ignore letter case, and take all emoji for one character.
TEXT = Text().with_variant(NVARCHAR(collation="Latin1_General_100_BIN2"), "mssql")
BLOB = LargeBinary().with_variant(VARBINARY(), "mssql")


def binary(length: int) -> TypeEngine[bytes]:
    """Bytes that are few enough to index."""
    return LargeBinary().with_variant(VARBINARY(length), "mssql")


def storable(text: str) -> str:
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


def key_of(text: str) -> bytes:
    """A short hash to index in place of a text, which may be longer than a database can index."""
    return hashlib.sha256(storable(text).encode()).digest()[:KEY_BYTES]


class Id(TypeDecorator[int]):
    """A row id. One too large for the database matches no row, instead of failing."""

    impl = BigInteger().with_variant(Integer(), "sqlite")  # There only INTEGER auto-increments.
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: Dialect) -> int | None:
        return value if value is None or abs(value) <= MAX_INTEGER else -1


class SafeText(TypeDecorator[str]):
    """Text from a page or a user. A character that cannot be stored becomes U+FFFD."""

    impl = TEXT
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC, as microseconds since 1970."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND
