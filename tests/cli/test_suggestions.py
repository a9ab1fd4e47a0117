import json
import shlex
import sys

import pytest

from tests import kinds
from tests.sites import Response


@pytest.fixture
def at_a_terminal(cli, monkeypatch):
    def command(*arguments):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        return cli(*arguments)

    return command


@pytest.mark.parametrize(
    ("page", "words", "option"),
    [
        (kinds.product(), "Price €17.49, in stock", "price"),
        (kinds.press(), "6 items: tell me of new ones", "items"),
        (kinds.terms(), "This text, without menus and footer", "main_content"),
    ],
    ids=["product", "list", "text"],
)
def test_add_keeps_its_defaults_and_suggests_a_command_that_works(
    at_a_terminal, cli, site, page, words, option
):
    def options():
        return json.loads(cli("list", "--json").out)["options"]

    site["/page"] = page
    added = at_a_terminal("add", site.url("/page"))
    assert (added.status, added.out, options()) == (0, f"Added watch 1: {site.url('/page')}\n", {})
    assert words in added.err
    assert cli(*shlex.split(added.err.rpartition("sitesift ")[2])).status == 0
    assert options() == {option: True}


def test_a_script_causes_no_request_unless_it_asks(cli, site):
    site["/page"] = kinds.product()
    assert (cli("add", site.url("/page")).err, site.requests) == ("", [])
    added = cli("add", site.url("/page"), "--suggest", "--json")
    assert json.loads(added.out)["id"] == 1
    assert "--price" in added.err


@pytest.mark.parametrize(
    "flags", [["--json"], ["--no-suggest"], ["--select", "h1"], ["--main-content"], ["--method", "POST"]]
)
def test_nothing_is_fetched_for_a_suggestion_that_is_not_wanted(at_a_terminal, site, flags):
    assert (at_a_terminal("add", site.url("/page"), *flags).err, site.requests) == ("", [])


@pytest.mark.parametrize(
    "reply",
    [Response("Down", 503), Response("<title>Just a moment...</title><h1>Checking your browser</h1>")],
)
def test_a_page_that_cannot_be_read_is_added_all_the_same(at_a_terminal, site, reply):
    site["/page"] = reply
    assert at_a_terminal("add", site.url("/page")) == (0, f"Added watch 1: {site.url('/page')}\n", "")
