"""The current tables. Every change here needs a migration, and a new REVISION.

Columns of the type TEXT hold JSON in ASCII, which carries any character through any database.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    false,
)

from sitesift.store.columns import BLOB, KEY_BYTES, TEXT, Id, SafeText, UtcDateTime, binary

REVISION = "0004"

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)
_KEY = binary(KEY_BYTES)
# Where a key may be null: ODBC drivers can send a null as text, which SQL Server will not take for bytes.
_HEX_KEY = String(2 * KEY_BYTES)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _owner(primary_key: bool = False) -> Column[int]:
    reference = ForeignKey("watches.id", ondelete="CASCADE")
    return Column("watch_id", Id, reference, nullable=False, primary_key=primary_key)


def _numbered(name: str, *parts: Column[Any] | Index) -> Table:
    """A table whose ids are never used twice."""
    return Table(name, metadata, Column("id", Id, primary_key=True), *parts, sqlite_autoincrement=True)


wrappers = Table("wrappers", metadata, Column("key", _HEX_KEY, primary_key=True), _required("packed", BLOB))

watches = _numbered(
    "watches",
    _required("revision", BigInteger),
    _required("paused", Boolean),
    _required("broken", Boolean),
    _required("next_check_at", UtcDateTime),
    _required("host", SafeText),
    _required("host_key", _KEY),
    # What searches read, in one letter case: databases disagree on how to fold anything but ASCII.
    _required("folded_name", SafeText),
    _required("folded_title", SafeText),
    _required("folded_url", SafeText),
    _required("fingerprint", _KEY),  # Of the URL and the options.
    _required("url", SafeText),
    _required("options", TEXT),  # All but the wrapper.
    Column("wrapper_key", _HEX_KEY, ForeignKey("wrappers.key")),
    _required("trusted", TEXT),
    Column("title", SafeText),
    _required("created_at", UtcDateTime),
    Column("checked_at", UtcDateTime),
    Column("changed_at", UtcDateTime),
    Column("error", SafeText),
    _required("page", TEXT),
    _required("state", TEXT),
    Index(None, "fingerprint", unique=True),
    Index(None, "paused", "next_check_at", "id", "host_key"),  # Passing over a busy host reads no rows.
    Index(None, "host_key", "paused", "next_check_at"),
    Index(None, "broken", "paused"),
    Index(None, "wrapper_key"),
)

tags = Table(
    "tags",
    metadata,
    Column("key", _KEY, primary_key=True),
    _owner(primary_key=True),
    _required("tag", SafeText),
    Index(None, "watch_id"),
)

pages = Table(
    "pages",
    metadata,
    _owner(primary_key=True),
    Column("key", _KEY, primary_key=True),
    _required("url", SafeText),
    _required("state", TEXT),
)

versions = _numbered(
    "versions",
    _owner(),
    _required("page_key", _KEY),
    _required("page_url", SafeText),
    _required("fetched_at", UtcDateTime),
    _required("final_url", SafeText),
    _required("content_type", SafeText),
    _required("size", Integer),
    _required("sha256", binary(32)),
    _required("head_crc", BigInteger),
    _required("hashes", BLOB),
    _required("pinned", Boolean),
    _required("has_screenshot", Boolean),
    Column("base_id", Id),  # The version that this is a delta on; null for a full copy.
    _required("depth", Integer),  # At most this many deltas lie between it and a full copy.
    _required("steps", Integer),  # Versions since the last waypoint (see chains.py), or 0 for a waypoint.
    _required("packed", BLOB),  # Last, so that SQLite lists versions without reading it.
    Index(None, "watch_id", "page_key", "id"),
)

screenshots = Table(
    "screenshots",
    metadata,
    Column("version_id", Id, ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    _required("image", BLOB),
)

events = _numbered(
    "events",
    _owner(),
    _required("at", UtcDateTime),
    _required("type", String(16)),
    _required("alert", Boolean),
    _required("seen", Boolean),
    # No foreign keys: SQL Server refuses a second path along which a deletion could cascade.
    Column("old_version_id", Id),
    Column("new_version_id", Id),
    _required("summary", SafeText),
    _required("details", TEXT),
    Column("folded_text", SafeText),  # The words by which a search finds an alert. Null for other events.
    # Each index holds the columns of the other filters too, so that counting reads no rows.
    Index("ix_events_all", "at", "id", "seen", "type", "watch_id"),
    Index("ix_events_alerts", "alert", "at", "id", "seen", "watch_id"),
    Index("ix_events_of_watch", "watch_id", "alert", "at", "id", "seen"),
)

list_rows = _numbered(
    "list_rows",
    _owner(),
    _required("key", _KEY),
    _required("name", TEXT),  # The row's key in full.
    _required("at", UtcDateTime),
    _required("first_seen_at", UtcDateTime),
    Column("gone_at", UtcDateTime),
    _required("data", TEXT),
    Index(None, "watch_id", "key", unique=True),
    Index(None, "watch_id", "gone_at", "id"),
)

row_history = _numbered(
    "row_history",
    Column("row_id", Id, ForeignKey("list_rows.id", ondelete="CASCADE"), nullable=False),
    _required("at", UtcDateTime),
    _required("data", TEXT),
    Index(None, "row_id", "id"),
)

outbox = _numbered(
    "outbox",
    _owner(),
    _required("target_key", _KEY),
    _required("digest", Boolean),
    _required("created_at", UtcDateTime),
    Column("held_until", UtcDateTime),
    Column("retry_at", UtcDateTime),
    Column("claimed_until", UtcDateTime),
    _required("attempts", Integer),
    _required("trusted", Boolean),
    _required("target", SafeText),
    Column("error", SafeText),
    _required("notice", TEXT),
    Column("recipient", SafeText, nullable=False, server_default=""),
    Column("claimed_by", BigInteger),
    Column("refusals", Integer, nullable=False, server_default="0"),
    Column("set_aside", Boolean, nullable=False, server_default=false()),
    Index(None, "watch_id", "target_key", "id"),
    Index(None, "target_key", "id"),
)

shelf = Table(
    "shelf",
    metadata,
    Column("section", _KEY, primary_key=True),
    Column("key", _KEY, primary_key=True),
    _required("name", SafeText),
    _required("content", BLOB),
)

blobs = Table(
    "blobs",
    metadata,
    Column("kind", String(16), primary_key=True),
    Column("key", _KEY, primary_key=True),
    _required("name", SafeText),
    _required("saved_at", UtcDateTime),
    _required("size", BigInteger),  # Of `packed`.
    _required("about", TEXT),
    _required("packed", BLOB),
)

# Alembic's own table. Its name tells our database from that of any other program.
stamp = Table(
    "sitesift_revision",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="sitesift_revision_pkc"),
)
