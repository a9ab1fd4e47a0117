import json
import zipfile
from hashlib import sha256
from itertools import count

import pytest

from tests.shop import Hook, teapot
from tests.sites import Response


def lines(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.fixture
def url(site):
    site["/teapot"] = teapot()
    return site.url("/teapot")


@pytest.fixture
def changed(cli, site, url):
    """Watch 1, with two versions."""
    cli("add", url)
    cli("check")
    site["/teapot"] = teapot("21.00")
    cli("check", "--all")


def test_a_field_is_added_and_its_change_reported(cli, site, url):
    assert cli("add", url, "--field", "price=24.50").out == f"Added watch 1: {url}\n  price 24.50\n"
    site["/teapot"] = teapot("21.00")
    assert "Clay teapot (127.0.0.1): price 24.50 → 21.00" in cli("check").out


def test_check_prints_a_line_of_json_for_each_watch(cli, site, url):
    cli("add", url, site.url("/missing"))
    ran = cli("check", "--json")
    results = {line["url"]: line for line in lines(ran)}

    assert ran.status == 0
    assert (results[url]["status"], results[url]["error"]) == ("first", None)
    assert results[site.url("/missing")]["status"] == "error"


def test_check_says_why_there_is_nothing_to_do(cli, url):
    assert "sitesift add" in cli("check").err
    cli("add", url)
    cli("check")
    assert "--all" in cli("check").err


def test_one_bad_url_stops_no_other(cli, url):
    ran = cli("add", "ftp://files.test/x", url)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert [line["url"] for line in lines(cli("list", "--json"))] == [url]


@pytest.mark.parametrize(
    "arguments",
    [
        ("add", "127.0.0.1:9", "--field", "price"),
        ("add", "127.0.0.1:9", "--wrapper", "absent.json"),
        ("add", "127.0.0.1:9", "--evry", "1h"),
        ("show", "7"),
        ("show", "9" * 30),
        ("edit", "1"),
        ("pause",),
        ("remove", "--tag", "none"),
        ("notify", "test"),
        ("notify", "discard", "4"),
        ("frobnicate",),
    ],
)
def test_trouble_is_one_line(cli, arguments):
    ran = cli(*arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("group", [(), ("wrapper",), ("notify",)])
def test_a_group_alone_lists_its_commands(cli, group):
    ran = cli(*group)
    assert (ran.status, ran.out.startswith("Usage:")) == (0, True)


def test_options_are_edited_and_unset(cli, url):
    cli("add", url, "--tag", "pots", "--select", "main", "--mute")
    cli("edit", url, "--every", "5m", "--unset", "tag", "--select", "", "--unset", "mute")
    assert lines(cli("show", "1", "--json"))[0]["options"] == {"every": "5m"}


def test_watches_are_paused_resumed_and_removed_by_tag(cli, site):
    cli("add", site.url("/1"), site.url("/2"), "--tag", "pots")
    cli("add", site.url("/3"))
    cli("pause", "--tag", "pots")
    cli("resume", "2")
    assert [line["state"] for line in lines(cli("list", "--json"))] == ["paused", "active", "active"]
    cli("remove", "--tag", "pots")
    assert [line["id"] for line in lines(cli("list", "--json"))] == [3]


def test_no_command_shows_a_secret(cli, site, url):
    site["/hook"] = Response("", 500)
    target = site.url("/hook").replace("http://", "json://bot:s3cret@")
    cli("add", url, "--auth", "ann:s3cret", "--header", "X-Key: s3cret", "--notify", target)
    cli("defaults", "--notify", target)
    cli("check")
    site["/teapot"] = teapot("21.00")
    commands = [
        "check --all",
        "list --json",
        "show 1",
        "show 1 --json",
        "defaults",
        "notify pending",
        "history 1",
    ]

    said = "".join("".join(cli(*command.split())[1:]) for command in commands)

    assert "could not be sent" in said
    assert "s3cret" not in said


def test_text_from_a_page_cannot_drive_the_terminal(cli, site):
    site["/"] = "<title>A\x1b]0;owned\x07B</title><p>one</p>"
    cli("add", site.url())
    assert "\x1b" not in cli("check").out + cli("list").out + cli("show", "1").out


def test_show_lists_what_is_ignored_and_a_mask_can_be_undone(cli, site, url):
    views = count(100)
    site["/teapot"] = lambda _: teapot(beside=f"{next(views)} views")
    cli("add", url, "--ignore", "nav")
    cli("defaults", "--ignore-text", "postage")
    cli("check")
    cli("check", "--all")
    [mask] = lines(cli("show", "1", "--json"))[0]["masks"]
    shown = cli("show", "1").out

    assert all(text in shown for text in ("--ignore nav", "postage", mask["id"], "new at every fetch"))
    cli("unmask", "1", mask["id"])
    assert lines(cli("check", "--all", "--json"))[0]["alert"]


@pytest.mark.usefixtures("changed")
def test_history_shows_each_version_with_its_hashes(cli):
    first, second = lines(cli("history", "1", "--json"))

    assert (first["type"], second["summary"]) == ("first", "Now 24.50 → 21.00 EUR")
    assert first["hashes"]["content"] != second["hashes"]["content"]
    assert first["hashes"]["structural"] == second["hashes"]["structural"]
    assert second["hashes"]["bytes"][:8] in cli("history", "1", "--versions").out


@pytest.mark.usefixtures("changed")
def test_two_versions_are_compared_and_redlined(cli, tmp_path):
    ran = cli("compare", "1", "--redline", tmp_path / "redline.html")

    assert (ran.status, "[-24.50-]{+21.00+}" in ran.out) == (1, True)
    assert "version 2" in (tmp_path / "redline.html").read_text()
    assert cli("compare", "1", "2", "2").status == 0


@pytest.mark.usefixtures("changed")
def test_evidence_is_the_exact_bytes_and_never_overwrites(cli, url, tmp_path):
    cli("evidence", "1", "1", "-o", tmp_path / "proof")
    facts = json.loads((tmp_path / "proof/fetch.json").read_text())

    assert (tmp_path / "proof/page.html").read_bytes() == teapot().encode()
    assert (facts["final_url"], facts["sha256"]) == (url, sha256(teapot().encode()).hexdigest())
    assert cli("evidence", "1", "-o", tmp_path / "proof").status == 2
    cli("evidence", "1", "-o", tmp_path / "proof.zip")
    assert zipfile.ZipFile(tmp_path / "proof.zip").read("page.html") == teapot("21.00").encode()


@pytest.mark.usefixtures("changed")
def test_a_version_is_pinned_and_unpinned(cli):
    def pins():
        return [line["pinned"] for line in lines(cli("history", "1", "--versions", "--json"))]

    cli("pin", "1", "1")
    assert pins() == [True, False]
    cli("pin", "1", "--remove")
    assert pins() == [False, False]
    assert cli("pin", "1", "--remove").status == 2


@pytest.mark.usefixtures("changed")
@pytest.mark.parametrize("command", ["compare 1 --html", "compare 1 --redline", "export -o"])
def test_no_output_takes_the_place_of_a_database(cli, tmp_path, command):
    ran = cli(*command.split(), tmp_path / "sitesift.db")
    assert (ran.status, "is a database" in ran.err) == (2, True)
    assert len(lines(cli("history", "1", "--json"))) == 2


def test_a_test_message_reaches_a_watchs_own_and_inherited_targets(cli, site, url):
    own, shared = Hook(site, "/own"), Hook(site, "/shared")
    cli("add", url, "--notify", own.url, "--tag", "pots")
    cli("defaults", "--tag", "pots", "--notify", shared.url)

    assert cli("notify", "test", "--watch", "1").status == 0
    assert (len(own.messages), len(shared.messages)) == (1, 1)


@pytest.mark.usefixtures("changed")
def test_doctor_finds_a_misspelt_setting_and_a_damaged_database(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SITESIFT_CHROMIUM", str(tmp_path / "no-browser"))
    healthy = cli("doctor")
    assert (healthy.status, "2 versions" in healthy.out) == (0, True)

    monkeypatch.setenv("SITESIFT_TIMOUT", "5")
    (tmp_path / "sitesift.db").write_bytes(b"not a database" * 100)
    ran = cli("doctor", "--json")

    assert ran.status == 1
    assert [line["subject"] for line in lines(ran) if line["status"] == "problem"] == ["settings", "database"]
