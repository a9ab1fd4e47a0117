import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, text

from sitesift.errors import StoreError
from sitesift.model.times import now
from sitesift.store import Store, backends, schema
from sitesift.store.database import database_url, redacted_location
from tests.store.samples import add, change, everything, fill, page

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


def python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def refusal(location):
    with pytest.raises(StoreError) as raised:
        Store(location, now)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.skipif(sys.platform != "linux", reason="the data folder is set through XDG_DATA_HOME")
def test_the_default_file_is_in_the_data_folder_and_private(tmp_path):
    with Store("", now) as store:
        add(store)
        folder = tmp_path / "data" / "sitesift"
        modes = {path.name: path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())}
    assert store.location == str(folder / "sitesift.db")
    assert modes == {"sitesift": 0o700} | {f"sitesift.db{part}": 0o600 for part in ("", "-wal", "-shm")}


def test_a_file_may_have_any_name_and_a_folder_that_is_yet_to_be_made(tmp_path):
    path = tmp_path / "new folder" / "50% #1 é.db"
    with Store(f" {path} ", now) as store:
        before = fill(store)
    with Store(path, now) as store:
        assert everything(store) == before


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "PostgreSQL", "postgresql+psycopg"])
def test_every_spelling_of_postgresql_means_psycopg_and_is_shown_without_secrets(scheme):
    url = database_url(f"{scheme}://me:secret@db.example:5433/watches?password=secret")
    assert (url.drivername, redacted_location(url)) == (
        "postgresql+psycopg",
        "postgresql://me@db.example:5433/watches",
    )


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("mysql://me:secret@127.0.0.1/a", "not supported"),
        ("postgresql://me:secret@127.0.0.1:port/a", "malformed"),
        ("postgresql://me:top@secret@127.0.0.1/a", "malformed"),
    ],
)
def test_a_url_that_cannot_be_used_is_refused_without_showing_its_password(location, cause):
    message = refusal(location)
    assert cause in message
    assert "secret" not in message


def test_a_sqlite_that_is_too_old_is_refused_by_name_and_no_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 33, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.33.0")
    assert "has SQLite 3.33.0, and sitesift needs 3.34" in refusal(tmp_path / "a.db")
    assert not list(tmp_path.iterdir())


def test_sqlite_3_34_is_not_asked_for_returning(tmp_path, monkeypatch):
    for module in sqlite3, sqlite3.dbapi2:
        monkeypatch.setattr(module, "sqlite_version_info", (3, 34, 1))
    statements = []
    with Store(tmp_path / "a.db", now) as store:
        event.listen(store.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
        fill(store)
    assert any(statement.startswith("INSERT INTO versions") for statement in statements)
    assert not any("RETURNING" in statement for statement in statements)


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "mssql_python", None)
    assert "sitesift[mssql]" in refusal("mssql://127.0.0.1/watches")


def test_several_processes_may_create_one_database_at_once_and_none_loads_alembic(database):
    code = """if True:
        import sys
        from sitesift.model.times import now
        from sitesift.store import Store
        print(flush=True), sys.stdin.read()
        with Store(sys.argv[1], now) as store:
            store.key_values.put("notes", sys.argv[2], str("alembic" in sys.modules))"""
    children = [python(code, database, name) for name in "abc"]
    for child in children:
        child.stdout.readline()
    for child in children:
        child.stdin.close()
    assert [child.wait() for child in children] == [0, 0, 0]
    with Store(database, now) as store:
        assert store.key_values.items("notes") == dict.fromkeys("abc", "False")


def test_a_database_from_a_newer_version_is_refused_untouched(store, database):
    with store.database.writing() as connection:
        connection.execute(schema.stamp.update().values(version_num="9999"))
    before = fill(store)
    assert "newer sitesift" in refusal(database)
    assert everything(store) == before


def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE recipes (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "no sitesift database" in refusal(tmp_path / "notes.txt")
    assert "another program's tables" in refusal(tmp_path / "other.db")
    assert "must be a file" in refusal(tmp_path)
    assert "check the path" in refusal(tmp_path / "notes.txt" / "a.db")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_server_database_may_be_shared_but_not_with_tables_of_the_same_names(postgres_database):
    import psycopg

    with psycopg.connect(postgres_database, autocommit=True) as other:
        other.execute("CREATE TABLE events (name text)")
        assert "another program's tables" in refusal(postgres_database)
        other.execute("ALTER TABLE events RENAME TO parties")
    with Store(postgres_database, now) as store:
        assert store.watches.count() == 0


def test_a_file_that_was_cut_short_is_said_to_be_damaged(tmp_path):
    path = tmp_path / "cut.db"
    Store(path, now).close()
    path.write_bytes(path.read_bytes()[:9000])
    assert "is damaged" in refusal(path)


@pytest.mark.parametrize("spot", [b"me:secret", b"ON DELETE CASCADE"])
def test_text_that_damage_has_made_undecodable_is_said_to_be_damaged_and_not_quoted(tmp_path, spot):
    path = tmp_path / "flipped.db"
    with Store(path, now) as store:
        fill(store)
    path.write_bytes(path.read_bytes().replace(spot, b"\xff" + spot[1:]))
    with pytest.raises(StoreError, match="is damaged") as raised, Store(path, now) as store:
        everything(store)
    assert "secret" not in str(raised.value)


def test_a_full_disk_is_one_line_and_loses_nothing(tmp_path):
    with Store(tmp_path / "full.db", now) as store:
        before = fill(store)
        with store.database.reading() as connection:  # The pool's only connection.
            connection.execute(text("PRAGMA max_page_count = 1"))
        with pytest.raises(StoreError, match=r"^the disk is full"):
            change(store, 1, os.urandom(500_000))
        assert everything(store) == before


@posix_only
def test_a_read_only_folder_is_one_line(tmp_path):
    # The child loads what it needs, then gives up the rights of root if it has them.
    code = """if True:
        import os, sys
        from pathlib import Path
        from sitesift.errors import StoreError
        from sitesift.model.times import now
        from sitesift.store import Store
        Store(sys.argv[2], now).close()
        if os.geteuid() == 0:
            os.setuid(65534)
        for name in ("old.db", "new.db"):
            try:
                Store(Path(sys.argv[1], name), now).key_values.put("notes", "a", "b")
            except StoreError as error:
                print(error)"""
    with tempfile.TemporaryDirectory() as name:  # Unlike tmp_path, within reach of any user.
        folder = Path(name)
        Store(folder / "old.db", now).close()
        (folder / "old.db").chmod(0o444)
        folder.chmod(0o555)
        lines = python(code, folder, tmp_path / "any.db").communicate()[0].splitlines()
    assert [("old.db" in line, "writ" in line, "folder" in line) for line in lines] == [
        (True, True, True),
        (False, True, True),
    ]


def test_a_writer_that_is_kept_waiting_too_long_says_so_while_readers_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(backends, "BUSY_SECONDS", 0.05)
    with Store(tmp_path / "a.db", now) as one, Store(tmp_path / "a.db", now) as other, one.transaction():
        add(one)
        assert other.watches.count() == 0
        with pytest.raises(StoreError, match="locked"):
            add(other)


def test_the_store_goes_on_after_postgresql_restarts(postgres_server, postgres_database):
    with Store(postgres_database.replace("sitesift@", "sitesift:secret@"), now) as store:
        watch_id = add(store).id
        postgres_server.restart()
        change(store, watch_id, page(1))
        postgres_server.stop()
        try:
            with pytest.raises(StoreError, match=r"^[^\n]*see that it is running") as raised:
                change(store, watch_id, page(2))
        finally:
            postgres_server.start()
        change(store, watch_id, page(2))
        assert len(store.versions.of_watch(watch_id)) == 2
    assert "secret" not in str(raised.value)
