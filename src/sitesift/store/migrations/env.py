"""Alembic runs this, on the connection and in the transaction that the store gives it."""

from alembic import context

from sitesift.store import schema

context.configure(
    connection=context.config.attributes["connection"],
    version_table=schema.stamp.name,
    transactional_ddl=True,
)
context.run_migrations()
