import asyncio
import json
from contextlib import aclosing

import pytest

from sitesift.api.gathering import gather_rows
from sitesift.api.wrappers import Wrapper, learn
from sitesift.document.parsed import ParsedPage
from sitesift.errors import FetchError
from sitesift.fetch.fetcher import Fetcher
from sitesift.gather import as_owner, journal
from sitesift.gather.links import IndexPage
from sitesift.gather.plans import GatherPlan
from sitesift.gather.runs import Gathering
from sitesift.model.addresses import AddressPolicy
from sitesift.model.pages import Page
from sitesift.settings import Settings
from tests.gather.shop import ITEMS, NAMES, index_page, item_page, stock
from tests.sites import Response, Site

NAME = f"name={NAMES[0]}"


def lines(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def names(ran):
    return [line["data"]["name"] for line in lines(ran)]


def test_one_file_is_not_given_both_the_table_and_the_wrapper(cli, site, tmp_path):
    ran = cli("gather", stock(site), "-o", tmp_path / "shop.json", "--save-wrapper", tmp_path / "shop.json")
    assert (ran.status, site.requests) == (2, [])
    assert "name two files" in ran.err


def test_with_no_wrapper_every_item_of_every_page_comes_out_with_its_source(cli, site, tmp_path):
    ran = cli("gather", stock(site), "--format", "jsonl", "--save-wrapper", tmp_path / "shop.json")
    assert (ran.status, ran.err) == (0, "")
    assert [line["source"] for line in lines(ran)] == [site.url(item["link"]) for item in ITEMS]
    for line, item in zip(lines(ran), ITEMS, strict=True):
        assert {item["name"], item["code"]} <= set(line["data"].values())
    assert Wrapper.load(tmp_path / "shop.json").fields == list(lines(ran)[0]["data"])
    assert len({request.path for request in site.requests}) == len(site.requests)
    assert not list((tmp_path / "cache").rglob("*.db"))


def test_a_wrapper_of_records_reads_the_index_pages_alone(cli, site, tmp_path):
    learn(index_page(ITEMS[:4]), [{"name": name} for name in NAMES[:2]]).save(tmp_path / "list.json")
    assert (
        names(cli("gather", stock(site), "--wrapper", tmp_path / "list.json", "--format", "jsonl")) == NAMES
    )
    assert not site.hits(ITEMS[0]["link"])


def test_an_index_with_no_links_gives_its_own_table(site):
    site["/"] = "<table><tr><th>Team<th>Won<tr><td>Rovers<td>3<tr><td>United<td>2</table>"
    assert gather_rows(site.url(), parsed=True)[1] == {
        "source": site.url(),
        "Team": "United",
        "Won": "2",
        "Won.number": 2,
    }


def test_an_example_link_says_which_links_to_follow(cli, site):
    ran = cli("gather", stock(site), "--like", ITEMS[1]["link"], "--field", NAME, "--format", "jsonl")
    assert names(ran) == NAMES
    assert "no link like" in cli("gather", site.url("/list"), "--like", "/other/1").err


@pytest.mark.parametrize(
    ("flag", "limit", "count"), [("--max-pages", 2, 8), ("--max-items", 5, 5), ("--max-items", 4, 4)]
)
def test_a_limit_ends_the_run_and_says_so(cli, site, flag, limit, count):
    ran = cli("gather", stock(site), "--field", NAME, flag, limit, "--format", "jsonl")
    assert (ran.status, names(ran)) == (0, NAMES[:count])
    assert f"Stopped at the limit of {limit}" in ran.err
    assert not site.hits("/list?page=3")


def test_a_site_that_serves_its_last_page_for_ever_is_left(site):
    site["/list"] = lambda request: index_page(ITEMS[:3], f'<a href="{request.path}1">Next</a>')
    assert len(gather_rows(site.url("/list?p=1"), records=True)) == 3


def test_pages_that_fail_or_are_barred_are_reported_and_the_rest_come_out(cli, site):
    index = stock(site)
    site["/robots.txt"] = Response(
        f"User-agent: *\nDisallow: {ITEMS[2]['link']}", headers={"Content-Type": "text/plain"}
    )
    site[ITEMS[6]["link"]] = Response("", 404)
    site[ITEMS[7]["link"]] = "<h1>Sign in</h1><form><input type=password></form>"
    ran = cli("gather", index, "--field", NAME, "--format", "jsonl")
    assert (ran.status, names(ran)) == (1, [name for n, name in enumerate(NAMES) if n not in (2, 6, 7)])
    assert len(ran.err.splitlines()) == 3
    assert not site.hits(ITEMS[2]["link"])


def test_an_interrupted_run_carries_on_without_fetching_again(cli, site):
    plan = GatherPlan(stock(site), example={"name": NAMES[0]})

    async def interrupted():
        async with aclosing(as_owner(Gathering(plan, journal=journal.journal_path(plan)))) as results:
            await anext(results)

    asyncio.run(interrupted())
    ran = cli("gather", plan.index, "--field", NAME, "--format", "jsonl")
    assert names(ran) == NAMES
    assert "Carried on" in ran.err
    assert [len(site.hits(item["link"])) for item in ITEMS[:5]] == [1] * 5


@pytest.mark.parametrize(("flags", "max_age", "hits"), [((), 60, 1), (("--restart",), 60, 2), ((), -1, 2)])
def test_after_an_outage_only_what_failed_is_fetched_again(cli, site, monkeypatch, flags, max_age, hits):
    index = stock(site)
    site[ITEMS[8]["link"]] = Response("", 500)
    assert "again" in cli("gather", index, "--field", NAME).err
    site[ITEMS[8]["link"]] = item_page(ITEMS[8])
    monkeypatch.setattr(journal, "MAX_AGE_SECONDS", max_age)
    assert names(cli("gather", index, "--field", NAME, "--format", "jsonl", *flags)) == NAMES
    assert len(site.hits(ITEMS[0]["link"])) == hits


def test_a_damaged_journal_costs_nothing_but_time(site):
    path = journal.journal_path(GatherPlan(stock(site)))
    path.parent.mkdir(parents=True)
    path.write_text("not a database" * 20)
    assert [row["name"] for row in gather_rows(site.url("/list"), fields={"name": NAMES[0]})] == NAMES


def test_an_index_that_fails_leaves_the_old_table(cli, site, tmp_path):
    (tmp_path / "table.html").write_text("old")
    ran = cli("gather", site.url("/gone"), "-o", tmp_path / "table.html")
    assert (ran.status, len(ran.err.splitlines()), (tmp_path / "table.html").read_text()) == (2, 1, "old")


def test_a_login_goes_to_the_index_host_alone_and_into_no_row(site, monkeypatch):
    monkeypatch.setenv("SITESIFT_ALLOW_PRIVATE", "all")
    with Site() as other:
        stock(site), stock(other)
        site["/list"] = index_page([*ITEMS[:2], ITEMS[2] | {"link": other.url(ITEMS[2]["link"])}])
        rows = gather_rows(site.url("/list").replace("//", "//ann:secret@"), fields={"name": NAMES[0]})
    assert len(rows) == 3
    assert "secret" not in repr(rows)
    assert "authorization" in site.hits(ITEMS[1]["link"])[0].headers
    assert not any("authorization" in request.headers for request in other.requests)


def test_the_core_reports_progress_and_keeps_to_its_policy(site):
    told = []

    async def run(policy):
        async with Fetcher(Settings(host_delay=0)) as fetcher:
            gathering = Gathering(GatherPlan(stock(site), example={"name": NAMES[0]}))
            return [row async for row in gathering.run(fetcher, policy, lambda *step: told.append(step))]

    with pytest.raises(FetchError):
        asyncio.run(run(AddressPolicy()))
    assert not site.requests
    assert len(asyncio.run(run(AddressPolicy.of("", [site.url()])))) == 10
    assert (told[0], told[-1]) == ((1, None), (10, 10))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<link rel="next" href="/b">', "/b"),
        ('<a href="/x">Next door neighbours</a><a href="/b">Nächste Seite ›</a>', "/b"),
        ('<a href="/b" aria-label="Go to next page"><svg></svg></a>', "/b"),
        ('<li class="pager-next"><a href="/b"><i></i></a>', "/b"),
        ('<a href="/last">»</a><a href="/b">›</a>', "/b"),
        ('<nav><a href="/z">6</a><b aria-current="page">7</b><a href="/b">8</a></nav>', "/b"),
        ('<a href="/l?p=2">2</a><a href="/l?p=3">3</a>', "/l?p=2"),
        (
            '<a href="#">Next</a><a class="disabled" href="/b">Next</a><a href="//else.example/">Next</a>',
            None,
        ),
        ('<a href="/seen">Next</a><a href="/reviews">2</a>', None),
    ],
)
def test_the_next_page_is_known_by_any_of_its_usual_signs(markup, expected):
    index = IndexPage(ParsedPage(Page.of_markup(markup, "https://shop.example/l")))
    assert index.next_page(1, {"https://shop.example/seen"}) == (
        expected and f"https://shop.example{expected}"
    )


def test_the_items_text_comes_out_without_what_they_all_share(cli, site):
    titles = [f"Harbour works reach stage {number}" for number in range(7)]
    site["/news"] = "".join(f'<p><a href="/news/{n}">{title}</a></p>' for n, title in enumerate(titles))
    for number, title in enumerate(titles):
        body = "".join(
            f"<p>On day {day} of stage {number} the crane lifted a beam into place.</p>" for day in range(9)
        )
        site[f"/news/{number}"] = (
            f"<main><h1>{title}</h1><div>$30.00 a month</div>{body}<div>Autumn sale week</div></main>"
        )
    ran = cli("gather", site.url("/news"), "--text", "--format", "jsonl")
    assert [line["data"]["title"] for line in lines(ran)] == titles
    assert all(line["data"]["text"].endswith("into place.") for line in lines(ran))
    assert all("$30.00" in line["data"]["text"] for line in lines(ran))
    urls = [site.url(f"/news/{number}") for number in range(3)]
    assert cli("read", *urls, "--format", "text").out.count("Autumn") == 3
    assert cli("read", *urls, "--format", "text", "--site").out.count("Autumn") == 0


def test_an_error_page_in_the_place_of_an_index_page_is_reported(cli, site):
    url = stock(site)
    site["/list?page=2"] = "<title>Just a moment...</title><h1>Checking your browser</h1>"
    ran = cli("gather", url, "--format", "jsonl")
    assert (ran.status, len(ran.out.splitlines())) == (1, 4)
    assert ("page=2" in ran.err, "--any-page" in ran.err) == (True, False)
