import os
from pathlib import Path

import pytest

from sitesift.model.times import now
from sitesift.store import Store
from tests.store.samples import change, damage, everything, fill, page


@pytest.fixture
def store():
    with Store(os.environ["SITESIFT_DB"], now) as store:
        fill(store)
        yield store


def test_a_backup_brings_back_what_was_removed(cli, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = everything(store)
    status, name, remark = cli("backup")
    assert (status, remark) == (0, "Backed up and verified 1 watch and 4 versions.\n")
    store.watches.remove([1])
    restored = cli("restore", name.strip())
    assert (restored.status, everything(store)) == (0, before)
    assert Path(restored.out.partition("kept in ")[2].strip()).is_file()


def test_a_backup_that_holds_damage_is_written_and_says_so(cli, store, tmp_path):
    damage(store, 2)
    ran = cli("backup", tmp_path / "a.db")
    assert (ran.status, ran.out) == (1, f"{tmp_path / 'a.db'}\n")
    assert "version 2 of watch 1" in ran.err


def test_a_policy_can_be_tried_saved_run_again_and_forgotten(cli, store):
    tried = cli("prune", "--keep-versions", 2, "--keep-days", 1, "--save", "--dry-run")
    assert tried.out == "Would drop 1 version, keeping each page's newest 2 and those of the last 1 day.\n"
    assert "no policy is saved" in cli("prune").err
    assert cli("prune", "--keep-versions", 2, "--save").out.startswith("Dropped 1 version,")
    change(store, 1, page(9))
    assert cli("prune").out == "Dropped 1 version, keeping each page's newest 2.\n"
    assert cli("prune", "--forget").status == 0
    assert "no policy is saved" in cli("prune").err


def test_a_new_policy_says_what_it_will_drop_before_it_is_saved(cli, store):
    ran = cli("prune", "--keep-versions", 2, "--save")
    assert ran.err.splitlines() == [
        "This will drop 1 version for good.",
        "The policy is saved, and applies as checks run.",
    ]
    assert ran.out == "Dropped 1 version, keeping each page's newest 2.\n"


def test_one_command_moves_sqlite_to_postgresql_without_showing_the_password(cli, store, postgres_database):
    ran = cli("copy-db", postgres_database.replace("sitesift@", "sitesift:secret@"))
    assert ran == (0, f"Copied everything to {postgres_database}. Set SITESIFT_DB to use it.\n", "")
    with Store(postgres_database, now) as copy:
        assert everything(copy) == everything(store)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["backup", "sitesift.db", "--force"], "the database itself"),
        (["restore", "sitesift.db"], "the database itself"),
        (["restore", "missing.db"], "not a file"),
        (["prune", "--keep-versions", 0], "cannot keep 0 versions"),
        (["prune", "--forget", "--save"], "no other option"),
        (["copy-db", " "], "blank"),
        (["copy-db", "sitesift.db"], "not empty"),
    ],
)
def test_trouble_is_one_line_and_changes_nothing(cli, store, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    before = everything(store)
    ran = cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err
    assert everything(store) == before
