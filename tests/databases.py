"""Fresh databases for tests: a SQLite file, a throw-away PostgreSQL, and any server in SITESIFT_TEST_DB."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest

OTHER_SERVER = os.environ.get("SITESIFT_TEST_DB")
_QUICK = "-c fsync=off -c synchronous_commit=off -c full_page_writes=off -c shared_buffers=32MB"


def postgres_programs():
    """The folder that holds initdb: the newest of Debian's, or else the one on PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


def unprivileged():
    """Arguments for `subprocess` that make a child of root someone else."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        return {}
    import pwd

    users = {user.pw_name: user for user in pwd.getpwall()}
    user = users.get("postgres") or users["nobody"]
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


class PostgresServer:
    """A server of its own on a free loopback port. As a context manager it starts, then leaves nothing."""

    def __init__(self):
        self._programs = postgres_programs()
        if self._programs is None:
            give_up = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
            give_up("PostgreSQL is not installed: no initdb in /usr/lib/postgresql or on PATH")
        self._user = unprivileged()  # PostgreSQL will not run as root.
        self._folder = Path(tempfile.mkdtemp(prefix="sitesift-postgres-"))
        self._numbers = count(1)
        if self._user:
            os.chown(self._folder, self._user["user"], self._user["group"])
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self._run(
            "initdb", "--username=sitesift", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
        )

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories='' {_QUICK}"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def restart(self):
        self.stop()
        self.start()

    def url(self, name):
        return f"postgresql://sitesift@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{next(self._numbers)}"
        self._execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop_database(self, url):
        self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments, "--pgdata=data"]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True, **self._user)
        log = self._folder / "log"
        assert done.returncode == 0, done.stderr + (log.read_text() if log.exists() else "")


@pytest.fixture(scope="session")
def postgres_server():
    """One server for the whole test process. A test that stops it must start it again."""
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_database(postgres_server):
    url = postgres_server.new_database()
    yield url
    postgres_server.drop_database(url)


@pytest.fixture(params=["sqlite", "postgresql", *["other"] * bool(OTHER_SERVER)])
def database(request, tmp_path):
    """Where a store may be made, as SITESIFT_DB would give it."""
    if request.param == "sqlite":
        return str(tmp_path / "sitesift.db")
    if request.param == "postgresql":
        return request.getfixturevalue("postgres_database")
    drop_our_tables(OTHER_SERVER)
    return OTHER_SERVER


def drop_our_tables(location):
    from sitesift.model.times import now
    from sitesift.store import schema
    from sitesift.store.database import Database

    database = Database(location, now)
    with database.writing() as connection:
        schema.metadata.drop_all(connection)
        schema.stamp.drop(connection, checkfirst=True)
    database.close()
