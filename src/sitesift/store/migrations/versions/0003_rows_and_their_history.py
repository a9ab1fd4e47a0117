"""The rows that a watch remembers, and the values that each has had."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.BigInteger()
TEXT = sa.Text().with_variant(sa.NVARCHAR(collation="Latin1_General_100_BIN2"), "mssql")
KEY = sa.LargeBinary().with_variant(sa.VARBINARY(16), "mssql")


def upgrade() -> None:
    op.create_table(
        "list_rows",
        sa.Column("id", ID, nullable=False),
        _owner("list_rows", "watch_id", "watches"),
        sa.Column("key", KEY, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("first_seen_at", TIME, nullable=False),
        sa.Column("gone_at", TIME),
        sa.Column("data", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_list_rows"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_list_rows_watch_id_key", "list_rows", ["watch_id", "key"], unique=True)
    op.create_index("ix_list_rows_watch_id_gone_at_id", "list_rows", ["watch_id", "gone_at", "id"])
    op.create_table(
        "row_history",
        sa.Column("id", ID, nullable=False),
        _owner("row_history", "row_id", "list_rows"),
        sa.Column("at", TIME, nullable=False),
        sa.Column("data", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_row_history"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_row_history_row_id_id", "row_history", ["row_id", "id"])


def _owner(table: str, column: str, parent: str) -> sa.Column[int]:
    reference = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, ID, reference, nullable=False)
