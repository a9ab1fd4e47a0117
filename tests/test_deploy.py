"""The shipped units and the compose file keep the backup that is made before an upgrade."""

import re
import sys
from pathlib import Path

import pytest
import yaml

from sitesift.model.times import now
from sitesift.store import Store, revisions
from sitesift.store.database import Database

ROOT = Path(__file__).parent.parent


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
@pytest.mark.parametrize("unit", sorted(ROOT.glob("deploy/*.service")), ids=lambda path: path.name)
def test_a_units_backup_goes_into_its_state_directory(unit, postgres_database, tmp_path, monkeypatch):
    text = unit.read_text().replace("%S", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME")
    [state] = re.findall(r"^StateDirectory=(.+)", text, re.MULTILINE)
    [home] = re.findall(r"^Environment=.*\bHOME=(\S+)", text, re.MULTILINE)
    monkeypatch.setenv("HOME", home)
    with Database(postgres_database, now).altering() as connection:
        revisions.migrate(connection, "0001")
    Store(postgres_database, now).close()
    assert len(list((tmp_path / state).rglob("sitesift.before-upgrade-*.db"))) == 1


def test_each_container_that_may_upgrade_the_database_has_the_lasting_volume():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert services["app"]["volumes"] == services["worker"]["volumes"] == ["files:/data"]
