"""The examples in the docs are run, with the demo shop in place of example.com."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from sitesift.cli import COMMANDS
from sitesift.demo.shop import open_shop, page_at
from sitesift.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEXT = {page: page.read_text("utf-8") for page in PAGES}
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def named(page):
    return page.name


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(TEXT[page])], ids=named)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for day, name in enumerate(["old.html", "new.html"]):
        Path(name).write_text(page_at("/terms", day, 1), "utf-8")
    names = {}
    with open_shop() as shop:
        for language, code in EXAMPLE.findall(TEXT[page].replace("https://example.com", shop.url)):
            if language == "python":
                exec(code, names)
                continue
            for line in code.replace("\\\n", "").splitlines():
                if words := shlex.split(line, comments=True):
                    assert words[0] == "sitesift"
                    ran = cli(*words[1:])
                    assert ran.status == (words[1] == "diff"), f"{line}\n{ran.err}"


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", TEXT[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_setting_is_in_the_table():
    listed = re.findall(r"^\| `SITESIFT_(\w+)`", TEXT[ROOT / "docs/settings.md"], re.MULTILINE)
    assert sorted(listed) == sorted(setting.name.upper() for setting in fields(Settings))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_documented_and_its_help_has_an_example(command, cli):
    assert any(re.search(rf"(sitesift |`){command}\b", text) for text in TEXT.values())
    assert re.search(rf"Examples?\b.*\n +.*sitesift {command}", cli(command, "--help").out)
