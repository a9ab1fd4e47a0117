"""A broken plug-in fails only what uses it, in one line that names it."""

import json
import subprocess
import sys

import pytest

from sitesift.document import plugin_adapters
from sitesift.notify import targets
from tests.shop import teapot
from tests.sites import Response

GROUPS = {group: {"acme": "Acme"} for group in ("fetchers", "formats", "filters", "targets", "tables")}
WORKING = """
from pathlib import Path
class Acme:
    def __init__(self, url=""): self.file = Path(__file__).with_name("sent.txt")
    def fetch(self, request): return FetchResponse(body=b"<p>Fetched")
    def read(self, page): return [TextBlock(page.text)]
    def apply(self, blocks): return blocks
    def send(self, notification): self.file.write_text(notification.title)
    def write(self, stream, columns, rows): stream.write(b"rows")
"""


def doing(statement):
    return f"""
import sys, time
class Acme:
    def __init__(self, url=""): pass
    def fetch(self, *given): {statement}
    read = apply = send = write = fetch
"""


FAULTS = {
    "import error": ("import no_such_module", "cannot be loaded: ModuleNotFoundError"),
    "syntax error": ("class", "cannot be loaded: SyntaxError"),
    "exit on import": ("raise SystemExit(3)", "cannot be loaded: SystemExit: 3"),
    "no class": ("Acme = 3", "acme_plugin:Acme is no class with a method"),
    "async": (doing("pass").replace("def fetch", "async def fetch"), "must not be async"),
    "bad constructor": (doing("pass").replace("pass", "1 / 0", 1), "cannot be set up: ZeroDivisionError"),
    "raises": (doing("raise OSError('two\\nlines')"), "failed: OSError: two lines"),
    "exits": (doing("sys.exit()"), "failed: SystemExit"),
    "nonsense": (doing("yield 7"), "failed: it "),
}


@pytest.fixture
def watches(packages, cli, site):
    """Watches 1 to 4 use a fetcher, a format, a filter and a target. The fifth uses none."""
    packages.install(WORKING, **GROUPS)
    site["/"], site["/data"] = teapot(), Response("One", headers={"Content-Type": "text/acme"})
    cli("add", site.url(), "--fetcher", "acme")
    cli("add", site.url("/data"))
    cli("add", site.url(), "--filter", "acme")
    cli("add", site.url(), "--notify", "acme://s3cret-token")
    cli("add", site.url())
    assert statuses(check(cli)) == ["first"] * 5
    site["/"], site["/data"] = teapot("19.00"), Response("Two", headers={"Content-Type": "text/acme"})


def check(cli):
    return sorted(
        map(json.loads, cli("check", "--all", "--json").out.splitlines()), key=lambda one: one["id"]
    )


def statuses(results):
    return [result["status"] for result in results]


def findings(cli):
    lines = map(json.loads, cli("doctor", "--json").out.splitlines())
    return [(line["status"], line["detail"]) for line in lines if line["subject"] == "plug-in"]


@pytest.fixture(autouse=True)
def _no_browser(monkeypatch):
    monkeypatch.setenv("SITESIFT_CHROMIUM", "/no/such/program")  # `doctor` would start one.


@pytest.mark.parametrize(("source", "cause"), FAULTS.values(), ids=FAULTS)
def test_it_fails_its_own_watches_and_loses_nothing(watches, packages, cli, tmp_path, source, cause):
    packages.install(source, **GROUPS)
    results = check(cli)
    assert statuses(results) == ["error"] * 3 + ["changed"] * 2
    (table := tmp_path / "history.acme").write_text("as it was")
    errors = [result["error"] for result in results[:3]]
    errors += cli("notify", "pending").out, cli("export", "--history", "-o", table).err
    for kind, error in zip(["fetcher", "format", "filter", "target", "format"], errors, strict=True):
        assert f"{kind} 'acme' of acme 2.0 " in error
        assert cause in error
    assert table.read_text() == "as it was"

    packages.install(WORKING, **GROUPS)
    assert statuses(check(cli)) == ["unchanged", "changed", "changed", "unchanged", "unchanged"]
    assert "19.00" in (packages.folder / "sent.txt").read_text()


def test_one_that_hangs_is_given_up(watches, packages, cli, monkeypatch):
    packages.install(doing("time.sleep(20)"), **GROUPS)
    monkeypatch.setenv("SITESIFT_TIMEOUT", "1")
    monkeypatch.setattr(plugin_adapters, "MAX_PLUGIN_SECONDS", 0.1)
    monkeypatch.setattr(targets, "SEND_SECONDS", 0.1)
    fetched, read, filtered, *others = check(cli)
    assert "in 1 s through the fetcher 'acme' of acme 2.0" in fetched["error"]
    assert all("'acme' of acme 2.0 took over 0.1 s" in result["error"] for result in (read, filtered))
    assert statuses(others) == ["changed"] * 2
    assert "took over 0.1 s" in cli("notify", "pending").out


def test_doctor_lists_those_that_work_are_broken_or_are_gone_with_their_watches(watches, packages, cli):
    kinds = ["fetcher", "document format", "filter", "target"]
    assert findings(cli) == [
        *(("ok", f"the {kind} 'acme' of acme 2.0; used by watch {n}") for n, kind in enumerate(kinds, 1)),
        ("ok", "the table format 'acme' of acme 2.0"),
    ]
    packages.install("import no_such_module", **GROUPS)
    status, detail = findings(cli)[0]
    assert (status, detail.partition(": ")[2]) == (
        "problem",
        "ModuleNotFoundError: No module named 'no_such_module'; used by watch 1",
    )
    packages.uninstall()
    assert findings(cli) == [
        ("problem", f"no installed plug-in has the {kind} 'acme'; used by watch {n}")
        for n, kind in enumerate(kinds, 1)
    ]


def test_watches_fail_while_it_is_uninstalled_and_can_be_freed_of_it(watches, packages, cli):
    packages.uninstall()
    results = check(cli)
    assert statuses(results) == ["error"] * 3 + ["changed"] * 2
    assert all("'acme'" in result["error"] and "install" in result["error"] for result in results[:3])
    assert "no installed plug-in has its scheme" in cli("notify", "pending").out
    assert [cli(*line.split()).status for line in ("list", "export", "show 1", "history 3")] == [0] * 4

    for line in "1 --unset fetcher --name one", "2 --read-as text", "3 --unset filter --name three":
        assert cli("edit", *line.split()).status == 0
    assert "error" not in statuses(check(cli))


def test_two_with_one_name_are_both_named_and_neither_runs(watches, packages, cli):
    packages.install(WORKING, "rival", **GROUPS)
    results = check(cli)
    assert all("is in both acme 2.0 and rival 2.0" in result["error"] for result in results[:3])
    assert statuses(results[3:]) == ["changed"] * 2
    assert {status for status, _ in findings(cli)} == {"problem"}


def test_a_built_in_name_stays_built_in_and_other_damage_harms_nothing(packages, cli, watched):
    names = {"fetchers": "plain", "formats": "htm", "filters": "sort", "targets": "json", "tables": "csv"}
    packages.install("raise SystemExit", **{group: {name: "Acme"} for group, name in names.items()})
    packages.install("", "damaged")
    (packages.folder / "damaged-2.0.dist-info/entry_points.txt").write_text("[sitesift.filters]\nnonsense")
    watched.start(filters="sort")
    assert (watched.check(teapot("19.00")).alert, len(watched.hook.messages)) == (True, 1)
    assert ["that name is built in" in detail for _, detail in findings(cli)] == [True] * 5


def test_an_error_repeats_no_secret(packages, cli, site):
    source = """
    class Acme:
        def __init__(self, key): self.key = key
        def fetch(self, request): raise OSError(f"{request.url} refuses {self.key} and {request.headers}")
        def send(self, notification): raise OSError(f"{self.key} is down")
    """
    packages.install(source, **GROUPS)
    flags = "--fetcher=acme", "--fetcher-option=key=s3cret 1", "--header=X-Key: s3cret2"
    errors = cli("read", site.url("/"), *flags).err, cli("notify", "test", "acme://s3cret3").err
    assert [("OSError" in error, "s3cret" in error) for error in errors] == [(True, False)] * 2


def test_a_table_format_may_close_its_stream(packages, cli, tmp_path):
    packages.install(doing("given[0].write(b'rows'); given[0].close()"), **GROUPS)
    assert cli("export", "--history", "--format", "acme") == (0, "rows", "")


def test_nothing_looks_for_plug_ins_or_imports_one_until_it_is_used(packages, site, tmp_path):
    packages.install(WORKING, **GROUPS)
    site["/page.php"], site["/data.php"] = teapot(), Response("{}", headers={"Content-Type": "text/json"})
    (tmp_path / "page.html").write_text("<p>Tea")
    (tmp_path / "notes.rst").write_text("Tea")
    program = f"""
import sys
sys.path.append({str(packages.folder)!r})
from sitesift.cli import run
def report(*lines):
    for line in lines:
        assert run(line.split()) == 0, line
    print("imported", "sitesift.registry.discovery" in sys.modules, "acme_plugin" in sys.modules)
report("--help", "read --help", "diff page.html page.html --filter sort", "read page.html --format csv",
       "add {site.url("/page.php")} {site.url("/data.php")} --notify {site.url("/hook")}", "check")
report("diff notes.rst notes.rst")
report("diff page.html page.html --filter acme")
"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    reports = [line for line in ran.stdout.splitlines() if line.startswith("imported")]
    assert reports == ["imported False False", "imported True False", "imported True True"], ran.stderr
