import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from threading import Event

import pytest

from sitesift.errors import InputError, SitesiftError, StoreError
from sitesift.model.times import now
from sitesift.model.watches import PageState
from sitesift.service import Maintenance, Service, restore
from sitesift.store import Store, schema
from sitesift.store.verifying import IntegrityReport
from tests.store.samples import add, change, damage, edit, everything, fill, page


@pytest.fixture
def backup(tmp_path):
    with Store(tmp_path / "origin.db", now) as origin:
        fill(origin)
        return Maintenance(origin, now).backup(tmp_path / "50% #1.db")[0]


def held_by(location):
    with Store(location, now) as store:
        return everything(store)


def test_a_backup_is_one_private_file_that_holds_everything(store, tmp_path):
    before = fill(store)
    (folder := tmp_path / "backups").mkdir()
    path, report = Maintenance(store, now).backup(folder)
    assert report == IntegrityReport(watches=1, versions=4, problems=())
    assert list(folder.iterdir()) == [path]
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600
    assert held_by(path) == before


def test_a_backup_is_named_by_the_clock(database, tmp_path):
    with Service.open(database, clock=lambda: datetime(2026, 3, 9, 14, 5, tzinfo=UTC)) as service:
        assert service.maintenance.backup(tmp_path)[0].name == "sitesift.backup-20260309-140500.db"


def test_a_backup_taken_while_checks_are_written_is_of_one_moment(store, tmp_path):
    watch_id, done = add(store).id, Event()
    change(store, watch_id, page(0))

    def check_on():
        while not done.is_set():
            change(store, watch_id, os.urandom(20))

    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(check_on)
        try:
            backups = [Maintenance(store, now).backup(tmp_path) for _ in range(3)]
        finally:
            done.set()
        checking.result()
    for path, report in backups:
        held = held_by(path)
        assert report.problems == ()
        assert held["watches"][0].revision == len(held["versions"]) == len(held["events"])


def test_a_backup_replaces_a_file_only_if_told_to_and_never_a_database_in_use(tmp_path):
    (old := tmp_path / "old").write_text("precious")
    with Store(tmp_path / "a.db", now) as store, Store(tmp_path / "b.db", now) as other:
        add(store), add(other)
        for name, cause in {
            "a.db": "itself",
            "a.db-wal": "itself",
            "b.db": "in use",
            "no/c": "no folder",
        }.items():
            with pytest.raises(InputError, match=cause):
                Maintenance(store, now).backup(tmp_path / name, overwrite=True)
        with pytest.raises(InputError, match="exists"):
            Maintenance(store, now).backup(old)
        assert old.read_text() == "precious"
        assert Maintenance(store, now).backup(old, overwrite=True)[1].watches == 1


def test_restoring_keeps_what_it_replaces_and_gives_no_id_out_again(store, database, backup):
    last_id = [add(store, name=name).id for name in "abcde"][-1]
    replaced = everything(store)
    kept = restore(backup, database)
    assert everything(store) == held_by(backup)
    assert held_by(kept) == replaced
    assert add(store).id > last_id


def test_restoring_into_nothing_has_nothing_to_keep(database, backup):
    assert restore(backup, database) is None
    assert held_by(database) == held_by(backup)


def spoil_a_version(path):
    with Store(path, now) as store:
        damage(store, 2)


def make_newer(path):
    with Store(path, now) as store, store.database.writing() as connection:
        connection.execute(schema.stamp.update().values(version_num="9999"))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:50_000])


def overwrite_the_middle(path):
    content = path.read_bytes()
    path.write_bytes(content[:16384] + b"\xff" * 30_000 + content[46384:])


def overwrite_with_text(path):
    path.write_text("Not a database. " * 20)


SPOILERS = [spoil_a_version, make_newer, cut_short, overwrite_the_middle, overwrite_with_text]


@pytest.mark.parametrize("spoil", [*SPOILERS, Path.unlink, lambda path: path.write_text("")])
def test_a_backup_that_does_not_verify_replaces_nothing(tmp_path, backup, spoil):
    with Store(tmp_path / "live" / "a.db", now) as store:
        before = fill(store)
    spoil(backup)
    with pytest.raises(SitesiftError, match=backup.name):
        restore(backup, store.location)
    assert os.listdir(tmp_path / "live") == ["a.db"]  # noqa: PTH208
    assert held_by(store.location) == before


@pytest.mark.parametrize("spoil", SPOILERS)
def test_a_file_that_cannot_be_read_is_set_aside_by_a_restore(tmp_path, backup, spoil):
    live = tmp_path / "origin.db"
    spoil(live)
    spoiled = live.read_bytes()
    assert restore(backup, live).read_bytes() == spoiled
    assert held_by(live) == held_by(backup)


def test_a_restore_that_is_interrupted_changes_nothing(store, database, backup):
    add(store)
    before = everything(store)

    def interrupt(done, total):
        if total > 4 and done > 4:  # Past verifying the four versions, and well into the copy.
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(backup, database, interrupt)
    assert everything(store) == before


def test_a_database_is_copied_whole_with_its_sequences_but_only_into_an_empty_one(database, backup):
    with Store(backup, now) as origin:
        Maintenance(origin, now).copy_to(database)
        with Store(database, now) as copy:
            assert everything(copy) == everything(origin)
            assert add(copy).id > 2  # That of the removed watch.
            assert change(copy, 1, page(9)) > 4
        for target in (database, backup):
            with pytest.raises(InputError, match="not empty"):
                Maintenance(origin, now).copy_to(target)


def test_verifying_names_each_kind_of_damage(store):
    fill(store)
    assert Maintenance(store, now).verify() == IntegrityReport(1, 4, ())
    damage(store, 2)
    edit(store, 1, page=PageState(version_id=99))
    with store.database.writing() as connection:
        connection.execute(schema.wrappers.update().values(packed=b"garbage"))
    assert Maintenance(store, now).verify().problems == (
        "version 99, a baseline of watch 1, is missing",
        "the wrapper of watch 1 is damaged",
        "version 2 of watch 1 does not match its checksum",
        "version 3 of watch 1 does not match its checksum",
    )
    with store.database.writing() as connection:
        connection.execute(schema.events.update().filter_by(id=1).values(details="{"))
    assert Maintenance(store, now).verify().problems == ("a row of events (id 1) is malformed",)
    with pytest.raises(StoreError, match="damaged"):
        store.events.get(1)
