import json
import subprocess
import sys
from pathlib import Path

import pytest

from sitesift.api.diffs import diff
from sitesift.errors import InputError


@pytest.fixture(autouse=True)
def _pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.html").write_text("<h1>Kettle</h1><p>Now 19.99 EUR")
    Path("new.html").write_text("<h1>Kettle</h1><p>Now 17.49 EUR")
    Path("archive.zip").write_bytes(b"PK\3\4" + bytes(100))


def test_changed_words_read_without_colour(cli):
    assert cli("diff", "old.html", "new.html") == (
        1,
        "1 content change\n@ Kettle\n~ Now [-19.99-]{+17.49+} EUR\n",
        "",
    )


def test_pages_that_are_the_same_in_the_chosen_part_exit_with_0(cli):
    assert cli("diff", "old.html", "new.html", "--select", "h1")[:2] == (0, "")


def test_a_file_is_compared_with_a_url(cli, site):
    site["/"] = Path("new.html").read_text()
    result = json.loads(cli("diff", "old.html", site.url(), "--json", "--header", "X-Shop: 4").out)
    assert result["changes"][0]["words"] == [
        ["kept", "Now "],
        ["removed", "19.99"],
        ["added", "17.49"],
        ["kept", " EUR"],
    ]
    assert result["hashes"]["old"]["structural"] == result["hashes"]["new"]["structural"]
    assert site.requests[0].headers["x-shop"] == "4"


def test_a_page_cannot_steer_the_terminal(cli):
    Path("new.html").write_text("<p>\x1b]0;title\x1b[2J")
    assert "\x1b" not in cli("diff", "old.html", "new.html").out


def test_the_report_and_the_redline_are_written(cli):
    assert cli("diff", "old.html", "new.html", "--html", "a.html", "--redline", "b.html").status == 1
    assert all("17.49</ins>" in Path(name).read_text("utf-8") for name in ("a.html", "b.html"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.html"], "missing.html: no such file"),
        (["archive.zip"], "archive.zip is a binary file"),
        (["new.html", "--select", "p["], "not a valid CSS selector"),
        (["new.html", "--select", ".none"], "selects nothing"),
        (["new.html", "--html", "old.html"], "also an input"),
        (["new.html", "--html", "nowhere/a.html"], "nowhere"),
    ],
)
def test_trouble_is_one_line_that_names_the_cause(cli, arguments, cause):
    status, out, err = cli("diff", "old.html", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_small_diff_imports_no_heavy_library():
    code = "import sys, sitesift.cli as c; c.run(['diff', 'old.html', 'new.html']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"rich", "regex", "jinja2", "nh3", "aiohttp", "asyncio", "sqlalchemy"} & set(loaded)


def test_in_python_a_path_is_a_file_and_a_string_is_markup():
    assert diff(Path("old.html"), "<h1>Kettle</h1><p>Now 5 EUR", select="p").changes[0].new == "Now 5 EUR"
    with pytest.raises(InputError, match=r"missing\.html"):
        diff(Path("missing.html"), "")


def test_the_screenshots_of_two_addresses_are_compared(cli, site, tmp_path):
    for path, colour in (("/old", "teal"), ("/new", "gold")):
        site[path] = f"<p>The same text</p><div style='height: 200px; background: {colour}'></div>"
    command = "diff", site.url("/old"), site.url("/new"), "--screenshots", tmp_path / "changes.png"
    assert "give two URLs and --browser" in cli(*command).err
    visual = json.loads(cli(*command, "--browser", "--json", "--select", "div").out)["visual"]
    assert (visual["share"], len(visual["areas"])) == (1, 1)
