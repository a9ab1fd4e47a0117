import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sitesift.cli import run
from tests.sites import Site

pytest_plugins = ["tests.certificates", "tests.chat", "tests.databases", "tests.watching"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """No test sees the settings, the proxies or the database of whoever runs it."""
    for name in list(os.environ):
        ours = name.startswith("SITESIFT_") and not name.startswith("SITESIFT_TEST_")
        if ours or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SITESIFT_DB", str(tmp_path / "sitesift.db"))
    monkeypatch.setenv("SITESIFT_HOST_DELAY", "0")
    monkeypatch.setenv("SITESIFT_HOST_CONCURRENCY", "16")
    monkeypatch.setenv("SITESIFT_CONFIRM_DELAY", "0")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def site():
    with Site() as site:
        yield site


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command line in this process."""

    def command(*arguments):
        status = run(list(map(str, arguments)))
        return Ran(status, *capsys.readouterr())

    return command
