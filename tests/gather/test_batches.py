import json

import pytest

import sitesift
from tests.growing import ON_SIGHT, GrowingList, card, page_of, seeds


def titles(out):
    return [json.loads(line)["data"]["title"] for line in out.splitlines()]


@pytest.fixture
def gather(cli):
    return lambda url, *flags: cli("gather", url, "--records", "--format", "jsonl", *flags)


@pytest.fixture
def wrapper(tmp_path):
    page = page_of(f"<ul id=list>{''.join(map(card, seeds(4)))}</ul>")
    sitesift.learn(page, records=True).save(path := tmp_path / "seeds.json")
    return path


def test_every_command_that_gives_a_list_loads_all_of_it_or_warns(cli, gather, site, wrapper):
    url = GrowingList(site).url
    commands = [gather, lambda *rest: cli("extract", wrapper, *rest, "--format", "jsonl")]
    for command in commands:
        ran = command(url)
        assert (ran.status, titles(ran.out)) == (0, seeds(4))
        assert "“Load more” button: use --browser" in ran.err
        ran = command(url, "--browser")
        assert (ran.status, titles(ran.out), ran.err) == (0, seeds(12), "")
    assert "use --browser" in cli("read", url).err
    assert len(json.loads(cli("read", url, "--browser", "--format", "jsonl").out)["items"]) == 12
    with pytest.warns(UserWarning, match="use --browser"):
        sitesift.gather_rows(url, records=True)


def test_each_batch_counts_as_an_index_page(gather, site):
    ran = gather(GrowingList(site).url, "--browser", "--max-pages", 2)
    assert titles(ran.out) == seeds(8)
    assert "Stopped at the limit of 2 index pages" in ran.err


def test_only_the_index_is_expanded_and_only_until_there_are_enough_items(cli, site):
    url = GrowingList(site, names=seeds(40)).url
    site.fallback = lambda request: site.pages["/seeds"](request).replace("<h1>Seeds", f"<h1>{request.path}")
    ran = cli("gather", url, "--browser", "--text", "--max-items", 3, "--format", "jsonl")
    assert titles(ran.out) == ["/p/seed-1", "/p/seed-2", "/p/seed-3"]
    assert "Stopped at the limit of 3 items" in ran.err
    assert [request.path for request in site.requests if "batch" in request.path] == ["/batch?page=2"]


def test_a_next_link_to_rows_that_scrolling_has_loaded_repeats_none(gather, site):
    def pager(number):
        return f"<div id=end></div><a rel=next href='?page={number + 1}'>Next</a>" if number < 4 else ""

    ran = gather(
        GrowingList(site, pager, ON_SIGHT, seeds(16), "<div style=line-height:9>{}</div>").url, "--browser"
    )
    assert (ran.status, titles(ran.out), ran.err) == (0, seeds(16), "")
    assert not site.hits("/seeds?page=3")


def test_a_load_more_link_is_followed_in_any_language(gather, site):
    growing = GrowingList(
        site, lambda number: f"<a href=?page={number + 1}>Mehr laden</a>" * (number < 3), ""
    )
    ran = gather(growing.url)
    assert (titles(ran.out), ran.err) == (seeds(12), "")
