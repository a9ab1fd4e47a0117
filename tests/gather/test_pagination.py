import json

import pytest

from sitesift.api.gathering import gather_rows
from sitesift.gather.links import pages_after
from tests.gather.shop import ITEMS, NAMES, PAGER, index_page, stock
from tests.sites import Response

LOSSES = {
    "an outage": Response("", 503),
    "not found": Response("", 404),
    "a wall": "<title>Just a moment...</title><h1>Checking your browser</h1>",
    "no items": index_page([]),
    "the first page again": Response("", 302, headers={"Location": "/list"}),
    "another page": "<title>Welcome</title><h1>Welcome</h1><p>We sell things for the home.</p>",
}


def gathered(cli, *arguments):
    ran = cli("gather", *arguments, "--field", f"name={NAMES[0]}", "--format", "jsonl")
    return ran, [json.loads(line)["data"]["name"] for line in ran.out.splitlines()]


@pytest.mark.parametrize("flags", [(), ("--like", ITEMS[0]["link"])])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_index_page_is_gone_round_and_the_warning_and_the_status_agree(cli, site, loss, flags):
    index = stock(site, PAGER)
    site["/list?page=2"] = LOSSES[loss]
    ran, names = gathered(cli, index, *flags)
    assert (ran.status, names) == (1, NAMES[:4] + NAMES[8:])
    assert "page=2" in ran.err
    assert "the table is incomplete: 1 index page could not be read" in ran.err


@pytest.mark.parametrize("loss", LOSSES)
def test_a_last_page_that_the_pager_numbers_can_be_lost_too(cli, site, loss):
    index = stock(site, PAGER)
    site["/list?page=3"] = LOSSES[loss]
    ran, names = gathered(cli, index)
    assert (ran.status, names, "incomplete" in ran.err) == (1, NAMES[:8], True)


@pytest.mark.parametrize("ending", ["no items", "the first page again"])
def test_a_next_link_past_the_end_loses_nothing(cli, site, ending):
    index = stock(site)
    site["/list?page=3"] = LOSSES[ending]
    ran, names = gathered(cli, index)
    assert (ran.status, names, ran.err) == (0, NAMES[:8], "")


def test_an_empty_page_is_lost_if_the_next_has_items(site):
    index = stock(site)
    site["/list?page=2"] = index_page([], '<a href="/list?page=3">Next</a>')
    with pytest.warns(UserWarning, match="page=2: it lists no items|incomplete") as warnings:
        assert len(gather_rows(index, fields={"name": NAMES[0]})) == 6
    assert len(warnings) == 2


def test_a_site_that_is_down_is_not_asked_for_every_index_page(cli, site):
    pager = "".join(f'<a href="/list?page={number}">{number}</a> ' for number in range(2, 30))
    stock(site)
    site["/list"] = index_page(ITEMS[:4], pager)
    del site.pages["/list?page=2"], site.pages["/list?page=3"]
    assert "3 index pages could not be read" in gathered(cli, site.url("/list"))[0].err
    assert not site.hits("/list?page=5")


@pytest.mark.parametrize(
    ("page", "links", "later"),
    [
        ("/l?p=2", ["/l?p=10", "/l?p=1", "/l?p=3", "/m?p=4", "/l?year=2020"], ["/l?p=3", "/l?p=10"]),
        ("/l?start=20&n=20", ["/l?start=0&n=50", "/l?start=40&n=20"], ["/l?start=40&n=20"]),
        ("/7/page/2/", ["/8/page/1/", "/7/page/3/"], ["/7/page/3/"]),
        (f"/l?p=2&sum={'a1' * 16}", [f"/l?p=3&sum={'2b' * 16}"], [f"/l?p=3&sum={'2b' * 16}"]),
    ],
)
def test_later_pages_differ_in_one_number(page, links, later):
    assert pages_after(page, links) == later


@pytest.mark.parametrize("options", [{}, {"like": ITEMS[0]["link"]}, {"records": True}])
def test_links_that_differ_only_in_tracking_parameters_are_one_item(site, options):
    index = stock(site)
    link = ITEMS[0]["link"]
    tracked = f"{link}?utm_source=page3&fbclid=x1"
    site["/list?page=3"] = index_page([*ITEMS[8:], ITEMS[0]]).decode().replace(f'"{link}"', f'"{tracked}"')
    assert len(gather_rows(index, **options)) == len(ITEMS)
    assert not site.hits(tracked)
