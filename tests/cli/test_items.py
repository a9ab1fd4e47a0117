"""What the terminal says of a watch's list."""

import json

from tests.lists import page, press, shop


def test_add_check_and_show_speak_of_the_items(cli, site):
    site["/news"] = press(3, 2, 1, 0)
    assert (
        "4 items under “Press office”, starting with “Harbour fees go up”"
        in cli("add", site.url("/news"), "--items").out
    )
    site["/news"] = press(5, 4, 3, 2, 1)

    assert cli("check").out.splitlines()[1:] == [
        f"+ Market moves to the square  {site.url('/news/market-moves-to-the-square')}",
        f"+ Flood wall is finished  {site.url('/news/flood-wall-is-finished')}",
    ]
    assert "5 items under “Press office”" in cli("show", 1).out
    assert json.loads(cli("show", 1, "--json").out)["following"] == {"count": 5, "heading": "Press office"}


def test_check_prints_each_change_of_price(cli, site):
    site["/shop"] = shop(Kettle="20.00", Jug="9.00", Cup="4.00")
    cli("add", site.url("/shop"), "--items")
    site["/shop"] = shop(Kettle="15.00", Jug="9.90", Cup="4.00")
    assert f"~ Jug: price $9.00 → $9.90 (+10%)  {site.url('/p/Jug')}" in cli("check").out


def test_add_says_what_to_try_when_the_page_has_no_list(cli, site):
    site["/about"] = page("<p>We are the town's press office.</p><p>Write to us.</p>")
    said = cli("add", site.url("/about"), "--items").out
    assert "no list is found on the page" in said
    assert all(flag in said for flag in ("--browser", "--select", "--list N"))


def test_an_export_keeps_the_choice_of_list(cli, site, tmp_path):
    site["/news"] = press(3, 2, 1, 0)
    cli("add", site.url("/news"), "--list", 1)
    cli("export", "-o", tmp_path / "watches.yaml")
    cli("remove", 1)
    cli("import", tmp_path / "watches.yaml")
    assert json.loads(cli("list", "--json").out)["options"] == {"items": True, "list": 1}
