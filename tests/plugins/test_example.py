"""The example plug-in of docs/plugins.md, installed by pip."""

import json
import os
import re
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import sitesift
from tests.plugins.samples import SECRET, calendar
from tests.sites import Response, Site

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/plugins.md").read_text("utf-8")


def test_the_commands_in_the_manual_use_all_five_kinds(api, site, example_folder, tmp_path):
    def run(*arguments):
        path = os.pathsep.join(filter(None, [str(example_folder), os.getenv("PYTHONPATH")]))
        ran = subprocess.run(
            [sys.executable, "-m", "sitesift", *arguments],
            env=os.environ | {"PYTHONPATH": path},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    session = re.search(r"```console\n(.*?)```", MANUAL, re.DOTALL)[1].replace("\\\n", "")
    for old, new in ("https://example.com", site.base), ("=SECRET", f"={SECRET}"), ("/var/log", tmp_path):
        session = session.replace(old, str(new))
    _, add, check, export = (shlex.split(line)[2:] for line in session.splitlines())
    run(*add)
    run(*check)
    api.events |= {"20270106T140000Z": "Review\\, part 2", **{f"2028010{n}": "Far off" for n in range(1, 9)}}
    run(*check, "--all")
    run(*export)

    [event] = map(json.loads, (tmp_path / "changes.jsonl").read_text().splitlines())
    added = [change["new"] for change in event["changes"]]
    assert added == ["2027-01-06 14:00 UTC | Review, part 2", *(f"2028-01-0{n} | Far off" for n in (1, 2, 3))]
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((tmp_path / "history.sql").read_text())
        assert database.execute("SELECT type FROM changes").fetchall() == [("first",), ("changed",)]


def test_the_manual_quotes_the_example_as_it_is():
    paths = [ROOT / "examples/plugin/pyproject.toml", *(ROOT / "examples/plugin").rglob("*.py")]
    files = "\n".join(path.read_text("utf-8") for path in paths)
    quoted = re.findall(r"```(?:py|toml)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(quoted) == 2
    assert [code for code in quoted if code not in files] == []


def test_python_stores_a_fetchers_options_in_any_database(api, monitor):
    watch = monitor.add(api.url, fetcher="OAuth", fetcher_options=api.options)
    assert [monitor.check(watch)[0].status for _ in range(2)] == ["first", "unchanged"]
    api.events["20270105T090000Z"] = "Planning, moved online"
    assert monitor.check(watch)[0].alert
    assert SECRET not in repr(monitor.get(watch))

    monitor.edit(watch, fetcher_options=api.options | {"client_id": "you"})
    assert monitor.check(watch)[0].status == "first"
    assert monitor.edit(watch, fetcher=None).options.fetcher_options == {}


def test_a_fetchers_options_are_secrets_that_survive_an_export(api, cli, tmp_path, monkeypatch):
    cli("add", api.url, *api.flags, "--filter", "first:3", "--read-as", "ics:descriptions=yes")
    cli("export", "-o", file := tmp_path / "watches.yaml")
    shown = cli("show", 1).out + cli("show", 1, "--json").out + file.read_text()
    assert ("client_secret" in shown, SECRET in shown) == (True, False)
    assert "1 unchanged" in cli("import", file).out

    file.write_text(cli("export", "--secrets").out + "  every: sometimes\n")
    monkeypatch.setenv("SITESIFT_DB", str(tmp_path / "other.db"))
    assert "sometimes" in cli("import", file).out  # One bad option does not cost it its fetcher.
    assert json.loads(cli("check", "--json").out)["status"] == "first"


def test_an_import_never_leaves_a_watch_without_its_fetcher(packages, cli, site, tmp_path, monkeypatch):
    packages.install("class Far:\n def fetch(self, request): ...", fetchers={"far": "Far"})
    cli("add", site.url(), "--fetcher", "far")
    cli("export", "-o", file := tmp_path / "watches.yaml")
    packages.uninstall()

    assert "install its plug-in" in cli("import", file).out
    assert json.loads(cli("show", 1, "--json").out)["options"] == {"fetcher": "far"}
    monkeypatch.setenv("SITESIFT_DB", str(tmp_path / "other.db"))
    assert "install its plug-in" in cli("import", file).out
    assert cli("list", "--json").out == ""


def test_options_are_typed_even_beside_a_name_that_only_a_type_checker_knows(packages):
    source = """
    class Echo:
        def __init__(self, n: "int | None", share: "int | float", file: "Path", ids: "list[int]"):
            self.seen = repr([n, share, file, ids])
        def read(self, page): return [TextBlock(self.seen + page.text)]
    """
    packages.install(source, formats={"echo": "Echo"})
    [change] = sitesift.diff("a", "b", read_as="echo:n=1,share=0.5,file=2,ids=3").changes
    assert change.new == "[1, 0.5, '2', '3']b"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--fetcher oauth", "needs a value for api, token_url, client_id, client_secret"),
        ("--fetcher oauth --fetcher-option key=1", "has no option 'key': choose from api, token_url, client"),
        ("--fetcher oauth --proxy proxy.invalid", "makes its own connections: leave out --proxy"),
        ("--fetcher oauth --browser", "leave out --browser"),
        ("--fetcher outh", "install its plug-in, or choose from plain, impersonate, browser, oauth"),
        ("--fetcher-option key=1", "name that with --fetcher"),
        ("--filter first:some", "the filter 'first' of sitesift-example 1.0 takes a whole number for count"),
        ("--filter first:0", "cannot be set up: keep at least one block"),
        ("--filter last:1", "or one of the plug-ins first"),
        ("--read-as ics:descriptions=maybe", "takes true or false for descriptions"),
        ("--read-as ics:descriptions", "write ics:KEY=VALUE"),
        ("--read-as csv:separator=x", "has no options"),
        ("--read-as ics --items", "is for a watch of text"),
        ("--notify logfile://changes.jsonl", "give the file's whole path"),
    ],
)
def test_bad_options_are_refused_when_they_are_given(example, cli, site, flags, message):
    status, _, error = cli("add", site.url(), *flags.split())
    assert (status, message in error, error.count("\n")) == (2, True, 1), error


def test_a_built_in_fetchers_name_is_taken_for_its_switch(monitor, site):
    watch = monitor.add(site.url(), fetcher="browser")
    assert watch.options.to_json() == {"browser": True}
    assert monitor.edit(watch, fetcher="impersonate").options.to_json() == {"impersonate": True}
    assert monitor.edit(watch, fetcher="plain").options.to_json() == {}


def test_the_token_is_not_sent_on_to_another_server(api, site, cli, monkeypatch):
    monkeypatch.setenv("SITESIFT_ALLOW_PRIVATE", "127.0.0.1")
    with Site() as other:
        other["/"] = "<p>Moved here"
        site["/team"] = Response("", 302, {"Location": other.url()})
        assert "Moved here" in cli("read", api.url, *api.flags).out
        assert "authorization" not in other.requests[0].headers


def test_a_format_is_chosen_by_suffix_or_by_name_but_never_for_an_error_page(example, cli, site, tmp_path):
    old, new = calendar({"20270105": "Planning"}), calendar({"20270105": "Planning"})
    (file := tmp_path / "team.ics").write_text(old)
    assert cli("read", file, "--format", "text").out == "2027-01-05 | Planning\n"
    assert sitesift.diff(old, new).changes
    assert not sitesift.diff(old, new, read_as="ics").changes
    [added] = sitesift.diff(calendar({}), new, read_as="ics:descriptions=true", filters="keep:notes").changes
    assert (added.new, added.heading) == ("Bring notes, on Planning", "Planning")

    site["/team.ics"] = Response("<html><body><p>Please log in", headers={"Content-Type": "text/calendar"})
    assert cli("read", site.url("/team.ics"), "--format", "text").out == "Please log in\n"


def test_a_filter_chooses_among_a_lists_items(example, monitor, site):
    entries = "".join(f"<item><title>Release {n}</title><link>/{n}</link></item>" for n in range(5))
    site["/"] = f"<rss><channel><title>Releases</title>{entries}</channel></rss>"
    monitor.check(watch := monitor.add(site.url(), items=True, filters="first:2"))
    assert [row["data"]["title"] for row in monitor.rows(watch)] == ["Release 0", "Release 1"]


def test_a_table_format_is_chosen_by_the_files_suffix(example, cli, tmp_path):
    (page := tmp_path / "page.html").write_text("<h1>Ann's tea</h1><p>Green")
    cli("read", page, "-o", file := tmp_path / "pages.sql")
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(file.read_text())
        assert database.execute("SELECT title FROM sitesift").fetchall() == [("Ann's tea",)]
    assert "'sql'" in cli("read", page, "--format", "sqll").err
    assert "has no option 'name': choose from table" in cli("read", page, "--format", "sql:name=x").err


def test_a_large_page_is_read_by_plug_ins_in_another_process(example, cli, site):
    events = {f"2027{n:08}": "Shift " * 40 for n in range(4000)}
    site["/rota"] = lambda _: Response(calendar(events), headers={"Content-Type": "text/calendar"})
    cli("add", site.url("/rota"), "--filter", "first:1")
    cli("check")
    events["20260101"] = "Inventory"
    assert "2026-01-01 | Inventory" in cli("check", "--all", "--json").out
