"""A table for drafts and gathered tables, and the text by which an alert is found."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.NVARCHAR(collation="Latin1_General_100_BIN2"), "mssql")
BLOB = sa.LargeBinary().with_variant(sa.VARBINARY(), "mssql")
KEY = sa.LargeBinary().with_variant(sa.VARBINARY(16), "mssql")
ALERTS_AT_ONCE = 1000
MAX_ALERT_TEXT = 10_000


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("key", KEY, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("saved_at", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("about", TEXT, nullable=False),
        sa.Column("packed", BLOB, nullable=False),
        sa.PrimaryKeyConstraint("kind", "key", name="pk_blobs"),
    )
    op.add_column("events", sa.Column("folded_text", TEXT))
    if not op.get_context().as_sql:
        _fold_alerts(op.get_bind())


def _fold_alerts(connection: sa.Connection) -> None:
    names = ("id", "summary", "details", "folded_text")
    events = sa.table("events", sa.column("alert", sa.Boolean), *map(sa.column, names))
    alerts = sa.select(events).where(events.c.alert).order_by(events.c.id).limit(ALERTS_AT_ONCE)
    update = events.update().where(events.c.id == sa.bindparam("event_id"))
    last_id = 0
    while rows := connection.execute(alerts.where(events.c.id > last_id)).all():
        connection.execute(update, [{"event_id": row.id, "folded_text": _folded(row)} for row in rows])
        last_id = rows[-1].id


def _folded(alert: Any) -> str:
    try:
        items = json.loads(alert.details).get("items")
    except ValueError:  # A damaged row must not stop the upgrade: 'sitesift doctor' reports it.
        items = None
    words = " ".join([alert.summary, *_texts(items)]).casefold().split()
    return " ".join(dict.fromkeys(words))[:MAX_ALERT_TEXT].replace("\0", "").encode(errors="replace").decode()


def _texts(data: Any) -> list[str]:
    if isinstance(data, dict | list):
        return [text for each in (data.values() if isinstance(data, dict) else data) for text in _texts(each)]
    return [data] if isinstance(data, str) else []
