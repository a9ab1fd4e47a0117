import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from sitesift.errors import StoreError
from sitesift.model.times import now
from sitesift.service import restore
from sitesift.store import Store, revisions, schema
from sitesift.store.database import Database
from tests.databases import drop_our_tables
from tests.store.samples import add, everything, fill

LATER = f"""
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", {schema.REVISION!r}

def upgrade():
    # SQLite alters a table by making it anew, which must not cascade to the rows that refer to it.
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    counting = dict(sqlite_autoincrement=True)
    with op.batch_alter_table("watches", recreate=recreate, table_kwargs=counting) as table:
        table.add_column(sa.Column("colour", sa.Integer))
"""


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Make this a later version of sitesift, with one more migration."""

    def with_migration(text=LATER):
        folder = shutil.copytree(revisions.MIGRATIONS, tmp_path / "100% later")
        (folder / "versions" / "9000_later.py").write_text(text)
        monkeypatch.setattr(revisions, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "REVISION", "9000")

    return with_migration


def described(location):
    with closing(Database(location, now)) as database, database.reading() as connection:
        tables = inspect(connection)
        parts = (tables.get_columns, tables.get_pk_constraint, tables.get_foreign_keys, tables.get_indexes)
        found = {name: [repr(part(name)) for part in parts] for name in tables.get_table_names()}
        if database.file:
            counting = "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%' ORDER BY name"
            found["counting"] = connection.exec_driver_sql(counting).all()
        return found, revisions.revision_of(connection, "")


def test_the_newest_migration_is_the_revision_of_the_schema():
    assert ScriptDirectory(revisions.MIGRATIONS).get_heads() == [schema.REVISION]


def test_the_migrations_make_the_same_tables_as_a_new_database_gets(database):
    Store(database, now).close()
    created = described(database)
    drop_our_tables(database)
    with closing(Database(database, now)) as empty, empty.altering() as connection:
        revisions.migrate(connection, "head")
    assert described(database) == created


def test_an_upgrade_runs_once_after_a_backup_and_keeps_every_row(database, release, tmp_path, monkeypatch):
    with Store(database, now) as store:
        before = fill(store)
    former_revision = schema.REVISION
    release()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Store(database, now).close(), range(3)))
    tables, revision = described(database)
    assert ("colour" in tables["watches"][0], revision) == (True, "9000")
    with Store(database, now) as store:
        assert everything(store) == before
        assert add(store).id > 2  # That of the removed watch.
        store.watches.remove([1])
        assert store.events.count() == 0
    [backup] = tmp_path.rglob("*.before-upgrade-*.db")
    monkeypatch.setattr(schema, "REVISION", former_revision)
    with Store(backup, now) as store:
        assert everything(store) == before


def test_an_upgrade_that_fails_half_way_changes_nothing(database, release):
    Store(database, now).close()
    before = described(database)
    release(LATER + "    op.execute('SELECT 1 FROM nowhere')")
    with pytest.raises(StoreError, match="nowhere"):
        Store(database, now)
    assert described(database) == before


def test_an_old_backup_is_restored_without_being_changed(release, tmp_path):
    backup = tmp_path / "old.db"
    with Store(backup, now) as store:
        before = fill(store)
    content = backup.read_bytes()
    release()
    restore(backup, tmp_path / "new.db")
    with Store(tmp_path / "new.db", now) as store:
        assert everything(store) == before
    assert backup.read_bytes() == content
