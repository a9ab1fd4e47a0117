import json
import shutil
import subprocess
import sys
import textwrap
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from sitesift.registry.discovery import plugins_in
from tests.plugins.samples import SECRET, calendar
from tests.sites import Response

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"


def metadata_files(name, version, entry_points):
    folder = f"{name.replace('-', '_')}-{version}.dist-info"
    sections = (
        f"[{group}]\n" + "".join(f"{key} = {value}\n" for key, value in entries.items())
        for group, entries in entry_points.items()
    )
    return {
        f"{folder}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{folder}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{folder}/entry_points.txt": "\n".join(sections),
        f"{folder}/RECORD": "",
    }


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    """Where pip has installed the example. Its wheel is packed here, as a build backend needs the network."""
    folder = tmp_path_factory.mktemp("example")
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text("utf-8"))["project"]
    path = folder / f"sitesift_example-{project['version']}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for module in EXAMPLE.glob("sitesift_example/*.py"):
            wheel.write(module, module.relative_to(EXAMPLE))
        for file in metadata_files(project["name"], project["version"], project["entry-points"]).items():
            wheel.writestr(*file)
    pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--no-index", "--target", folder / "site", path], check=True)
    return folder / "site"


class Packages:
    """A folder of distributions on this process's path."""

    def __init__(self, folder):
        self.folder = folder

    def install(self, source, distribution="acme", **groups):
        """Each of `groups`, such as `filters`, maps names to attributes of the module with this source."""
        entry_points = {
            f"sitesift.{group}": {name: f"{distribution}_plugin:{target}" for name, target in entries.items()}
            for group, entries in groups.items()
        }
        module = f"from sitesift.plugins import *\n{textwrap.dedent(source)}"
        files = metadata_files(distribution, "2.0", entry_points) | {f"{distribution}_plugin.py": module}
        self.uninstall(distribution)
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text, "utf-8")

    def uninstall(self, distribution="acme"):
        shutil.rmtree(self.folder / f"{distribution}-2.0.dist-info", ignore_errors=True)
        self.restart()

    def restart(self):
        """Forget all that a new process would not know."""
        plugins_in.cache_clear()
        sys.path_importer_cache.pop(str(self.folder), None)
        for module in self.folder.glob("*.py"):
            sys.modules.pop(module.stem, None)
        for finder in sys.meta_path:
            getattr(finder, "invalidate_caches", lambda: None)()


@pytest.fixture
def packages(tmp_path, monkeypatch):
    (folder := tmp_path / "packages").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    packages = Packages(folder)
    packages.restart()
    yield packages
    packages.restart()


@pytest.fixture
def example(example_folder, packages, monkeypatch):
    monkeypatch.syspath_prepend(example_folder)


class CalendarApi:
    """A calendar that takes an OAuth token."""

    def __init__(self, site):
        self.url, self.events = site.url("/team"), {"20270105T090000Z": "Planning"}
        self.options = {
            "api": site.base,
            "token_url": site.url("/token"),
            "client_id": "me",
            "client_secret": SECRET,
        }
        self.flags = ["--fetcher=oauth", *(f"--fetcher-option={k}={v}" for k, v in self.options.items())]
        site["/token"], site["/team"] = self._token, self._calendar

    def _token(self, request):
        is_known = parse_qs(request.body.decode())["client_secret"] == [SECRET]
        return json.dumps({"access_token": "t0ken"}) if is_known else Response("", 401)

    def _calendar(self, request):
        if request.headers.get("authorization") != "Bearer t0ken":
            return Response("", 401)
        return Response(calendar(self.events), headers={"Content-Type": "text/calendar"})


@pytest.fixture
def api(site, example):
    return CalendarApi(site)
