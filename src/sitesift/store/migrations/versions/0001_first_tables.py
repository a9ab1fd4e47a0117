"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

# Spelled out, and not imported, so that no later change to the store can alter what this makes.
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.BigInteger()
TEXT = sa.Text().with_variant(sa.NVARCHAR(collation="Latin1_General_100_BIN2"), "mssql")
BLOB = sa.LargeBinary().with_variant(sa.VARBINARY(), "mssql")
KEY = sa.LargeBinary().with_variant(sa.VARBINARY(16), "mssql")
SHA256 = sa.LargeBinary().with_variant(sa.VARBINARY(32), "mssql")

INDEXES = {
    "watches": [
        "paused next_check_at id host_key",
        "host_key paused next_check_at",
        "broken paused",
        "wrapper_key",
    ],
    "tags": ["watch_id"],
    "versions": ["watch_id page_key id"],
    "outbox": ["watch_id target_key id", "target_key id"],
}


def upgrade() -> None:
    _watches()
    _versions()
    _news()
    _table("shelf", "section key", *_required(section=KEY, key=KEY, name=TEXT, content=BLOB))
    op.create_index("ix_watches_fingerprint", "watches", ["fingerprint"], unique=True)
    op.create_index("ix_events_all", "events", ["at", "id", "seen", "type", "watch_id"])
    op.create_index("ix_events_alerts", "events", ["alert", "at", "id", "seen", "watch_id"])
    op.create_index("ix_events_of_watch", "events", ["watch_id", "alert", "at", "id", "seen"])
    for table, indexes in INDEXES.items():
        for columns in map(str.split, indexes):
            op.create_index("_".join(["ix", table, *columns]), table, columns)


def _watches() -> None:
    _table("wrappers", "key", *_required(key=sa.String(32), packed=BLOB))
    _table(
        "watches",
        "id",
        *_required(id=ID, revision=sa.BigInteger, paused=sa.Boolean, broken=sa.Boolean, next_check_at=TIME),
        *_required(host=TEXT, host_key=KEY, folded_name=TEXT, folded_title=TEXT, folded_url=TEXT),
        *_required(fingerprint=KEY, url=TEXT, options=TEXT),
        sa.Column("wrapper_key", sa.String(32), sa.ForeignKey("wrappers.key", name="fk_watches_wrapper_key")),
        *_required(trusted=TEXT),
        *_optional(title=TEXT),
        *_required(created_at=TIME),
        *_optional(checked_at=TIME, changed_at=TIME, error=TEXT),
        *_required(page=TEXT, state=TEXT),
    )
    _table("tags", "key watch_id", *_required(key=KEY), _owner("tags"), *_required(tag=TEXT))
    _table("pages", "watch_id key", _owner("pages"), *_required(key=KEY, url=TEXT, state=TEXT))


def _versions() -> None:
    _table(
        "versions",
        "id",
        *_required(id=ID),
        _owner("versions"),
        *_required(page_key=KEY, page_url=TEXT, fetched_at=TIME, final_url=TEXT, content_type=TEXT),
        *_required(size=sa.Integer, sha256=SHA256, head_crc=sa.BigInteger, hashes=BLOB),
        *_required(pinned=sa.Boolean, has_screenshot=sa.Boolean),
        *_optional(base_id=ID),
        *_required(depth=sa.Integer, steps=sa.Integer, packed=BLOB),
    )
    _table(
        "screenshots", "version_id", _owner("screenshots", "version_id", "versions"), *_required(image=BLOB)
    )


def _news() -> None:
    _table(
        "events",
        "id",
        *_required(id=ID),
        _owner("events"),
        *_required(at=TIME, type=sa.String(16), alert=sa.Boolean, seen=sa.Boolean),
        *_optional(old_version_id=ID, new_version_id=ID),
        *_required(summary=TEXT, details=TEXT),
    )
    _table(
        "outbox",
        "id",
        *_required(id=ID),
        _owner("outbox"),
        *_required(target_key=KEY, digest=sa.Boolean, created_at=TIME),
        *_optional(held_until=TIME, retry_at=TIME, claimed_until=TIME),
        *_required(attempts=sa.Integer, trusted=sa.Boolean, target=TEXT),
        *_optional(error=TEXT),
        *_required(notice=TEXT),
    )


def _table(name: str, key: str, *columns: sa.Column[Any]) -> None:
    primary_key = sa.PrimaryKeyConstraint(*key.split(), name=f"pk_{name}")
    op.create_table(name, *columns, primary_key, sqlite_autoincrement=key == "id")


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in types.items()]


def _optional(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in types.items()]


def _owner(table: str, column: str = "watch_id", parent: str = "watches") -> sa.Column[int]:
    reference = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, ID, reference, nullable=False)
