"""A message gains its recipient, the holder of its lease, and what is needed to set it aside."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(sa.NVARCHAR(collation="Latin1_General_100_BIN2"), "mssql")


def upgrade() -> None:
    op.add_column("outbox", sa.Column("recipient", TEXT, nullable=False, server_default=""))
    op.add_column("outbox", sa.Column("claimed_by", sa.BigInteger))
    op.add_column("outbox", sa.Column("refusals", sa.Integer, nullable=False, server_default="0"))
    op.add_column("outbox", sa.Column("set_aside", sa.Boolean, nullable=False, server_default=sa.false()))
