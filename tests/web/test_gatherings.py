import csv
import io
import time
from threading import Event

import pytest

from sitesift.service import gather_jobs, gatherings
from sitesift.service.gathered_tables import GatheredTable
from sitesift.service.internal import store_of
from sitesift.store import schema
from tests.extract.pages import data_sheet
from tests.gather.shop import ITEMS, NAMES, PAGER, index_page, item_page, stock
from tests.growing import GrowingList
from tests.sites import Response
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, serving_in_background, text_of

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
SLOWLY = {"timeout": 15_000}

REPORTS = "<table><tr><th>Report<th>Issued<th>Pages" + "".join(
    f'<tr><td><a href="{link}">{title}</a><td>{issued}<td>{pages}'
    for link, title, issued, pages in [
        ("files/harbour.pdf", "Harbour works", "April 2007", 12),
        ("/4412", "Bridge repairs", "December 2006", 30),
        ("../tram line.pdf", "Tram line", "3 February 2007", 8),
        ("?report=4", "School roofs", "2008", 5),
    ]
)


def gather(tab, index, *, records=False, origin=""):
    tab.goto(f"{origin}/extract")
    tab.get_by_label("Address of the index page").fill(index)
    tab.get_by_label("Read only the index pages").set_checked(records)
    tab.get_by_role("button", name="Gather").click()
    tab.wait_for_url("**/gatherings/*")


def downloaded_rows(tab):
    with tab.expect_download() as download:
        tab.get_by_role("link", name="CSV").click()
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def until(client, job, holds=lambda job: job["state"] != "running"):
    while not holds(job := client.get(f"{API}/gatherings/{job['id']}").json()):
        time.sleep(0.02)
    return job


def started(client, index, **sent):
    return client.post(f"{API}/gatherings", json={"url": index, "example": {"name": NAMES[0]}, **sent}).json()


def test_a_list_behind_a_button_is_gathered_with_a_browser_or_else_warned_of(client, site):
    url = GrowingList(site).url
    jobs = []
    for extra in ({}, {"browser": "on"}):
        reply = client.post("/extract/gatherings", data={"index": url, "records": "on"} | extra)
        jobs.append(until(client, {"id": reply.url.path.rpartition("/")[2]}))
    assert [(job["rows"], bool(job["warning"])) for job in jobs] == [(4, True), (12, False)]
    assert "“Load more” button" in client.get(f"/extract/gatherings/{jobs[0]['id']}").text

    asked = {"pages": [{"url": url}]}
    asked["wrapper"] = client.post(f"{API}/learn", json=asked | {"records": True}).json()["wrapper"]
    assert "use --browser" in client.post(f"{API}/extract", json=asked).json()["warnings"][0]
    found = client.post(f"{API}/extract", json=asked | {"options": {"browser": True}}).json()
    assert (len(found["rows"]), found["warnings"]) == (12, [])


def test_a_watch_of_part_of_a_list_says_so(client, site):
    watch = client.post(
        f"{API}/watches", json={"url": GrowingList(site).url, "options": {"items": True}}
    ).json()
    shown = client.get(f"/watches/{watch['id']}").text
    assert "Part of a list" in shown
    assert "“Load more” button" in shown


def test_a_table_that_a_restart_cut_off_says_so_and_carries_on(tab, site, service):
    index, released = stock(site), Event()
    site[ITEMS[-1]["link"]] = lambda _: released.wait(30) and item_page(ITEMS[-1])
    with serving_in_background(service) as first:
        gather(tab, index, origin=first)
        expect(tab.locator("h1")).to_have_text("9 rows Running", **SLOWLY)
        tab.goto("about:blank")
    released.set()

    tab.goto("/extract")
    tab.get_by_role("link", name=index).click()
    expect(tab.locator("h1")).to_have_text("9 rows Interrupted")
    expect(tab.locator(".notice")).to_contain_text("A restart of sitesift cut this gathering off")
    tab.get_by_role("button", name="Retry").click()
    expect(tab.locator("h1")).to_have_text("10 rows Finished", **SLOWLY)
    assert len(site.hits(ITEMS[0]["link"])) == 1


def test_a_lost_index_page_is_told_and_a_retry_fetches_only_what_is_missing(tab, site):
    index = stock(site, PAGER)
    second, site["/list?page=2"] = site.pages["/list?page=2"], Response("", 503)
    gather(tab, index)
    expect(tab.locator("h1")).to_have_text("6 rows Incomplete", **SLOWLY)
    expect(tab.locator(".notice")).to_contain_text("The table is incomplete: 1 index page could not be read.")

    site["/list?page=2"] = second
    tab.get_by_role("button", name="Retry").click()
    expect(tab.locator("h1")).to_have_text("10 rows Finished", **SLOWLY)
    expect(tab.locator(".notice, #failures:visible")).to_have_count(0)
    assert [row["source"] for row in downloaded_rows(tab)] == [site.url(item["link"]) for item in ITEMS]
    assert len(site.hits(ITEMS[9]["link"])) == 1


def test_links_are_absolute_months_sort_as_dates_and_downloads_follow_the_columns(tab, site):
    site["/town/reports"] = REPORTS
    gather(tab, site.url("/town/reports"), records=True)
    expect(tab.locator("h1")).to_have_text("4 rows Finished", **SLOWLY)
    paths = ("/town/files/harbour.pdf", "/4412", "/tram%20line.pdf", "/town/reports?report=4")
    expect(tab.locator("td a")).to_have_text(list(map(site.url, paths)))

    tab.locator("summary", has_text="Columns").click()
    tab.get_by_label("Keep Pages").uncheck()
    tab.get_by_label("Name of Issued").fill("report")
    tab.get_by_role("button", name="Save the columns").click()
    expect(tab.locator("[data-error]:visible")).to_contain_text("Two fields are named")
    tab.get_by_label("Name of Issued").fill("Month")
    tab.get_by_role("button", name="Save the columns").click()
    tab.get_by_role("link", name="Month").click()
    tab.wait_for_selector("[aria-sort]")
    rows = downloaded_rows(tab)
    assert [row["Month"] for row in rows] == ["December 2006", "3 February 2007", "April 2007", "2008"]
    assert ("Pages" in rows[0], site.url("/4412") in rows[0].values()) == (False, True)

    tab.locator("summary", has_text="1 dropped").click()
    tab.get_by_label("Keep Pages").check()
    tab.get_by_role("button", name="Save the columns").click()
    expect(tab.get_by_role("link", name="Pages")).to_be_visible()


def test_a_running_table_stays_where_it_was_scrolled(tab, site):
    released = Event()
    site["/models"] = "".join(f'<p><a href="/models/{n}">The model number {n}</a></p>' for n in range(16))
    for number in range(14):
        site[f"/models/{number}"] = data_sheet(number % 3)
    site["/models/15"] = lambda _: released.wait(30) and data_sheet(1)
    tab.set_viewport_size({"width": 600, "height": 500})
    gather(tab, site.url("/models"))
    expect(tab.locator("h1")).to_have_text("14 rows Running", **SLOWLY)
    tab.get_by_text("1 page gave no row").click()
    tab.evaluate("document.querySelector('.scrolls').scrollLeft = 300; scrollTo(0, 350)")
    place = (
        "[document.querySelector('.scrolls').scrollLeft, scrollY, document.querySelector('#failures').open]"
    )

    tab.evaluate("document.querySelector('#grid').dataset.old = true")
    tab.wait_for_selector("#grid:not([data-old])")
    assert tab.evaluate(place) == [300, 350, True]
    released.set()
    expect(tab.locator("h1")).to_have_text("15 rows Finished", **SLOWLY)
    assert tab.evaluate(place)[0] == 300


def test_a_table_is_kept_up_to_date_by_one_watch_with_its_columns(tab, site, service):
    gather(tab, stock(site))
    expect(tab.locator("h1")).to_have_text("10 rows Finished", **SLOWLY)
    address = tab.url
    tab.get_by_text("Keep it up to date").click()
    tab.get_by_role("button", name="Start watching").click()
    tab.wait_for_url("**/watches/1")

    tab.goto(address)
    tab.locator("summary", has_text="Columns").click()
    tab.get_by_label("Name of price", exact=True).fill("cost")
    tab.get_by_role("button", name="Save the columns").click()
    expect(tab.get_by_role("link", name="cost")).to_be_visible()
    tab.get_by_text("Keep it up to date").click()
    tab.get_by_role("button", name="Update the watch").click()
    tab.wait_for_url("**/watches/1")
    [watch] = service.watches.search()
    check(service, watch)

    new = ITEMS[0] | {"name": "Copper ladle", "code": "L-1", "link": ITEMS[0]["link"] + "0"}
    site[new["link"]], site["/list?page=3"] = item_page(new), index_page([*ITEMS[8:], new])
    assert [item["cost"] for item in check(service, watch).items.added] == [new["price"]]
    tab.goto("/")
    expect(tab.locator(".inbox-items")).to_contain_text("Copper ladle")


def test_the_watch_follows_the_links_that_the_gathering_was_told_to(client, site, service):
    index = stock(site)
    picks = "".join(f'<a href="/pick/{number}">Our pick</a> ' for number in range(2))
    site["/list"] = index_page(ITEMS[:4], f"<p>{picks}</p>")
    site["/pick/0"], site["/pick/1"] = item_page(ITEMS[0]), item_page(ITEMS[9])
    job = until(client, started(client, index, like="/pick/0"))
    watch = service.watches.get(
        client.post(f"{API}/gatherings/{job['id']}/watch", json={}).json()["watch_id"]
    )
    assert check(service, watch).error is None
    assert [row.data["name"] for _, row in service.rows.table(service.watches.search()).rows] == [
        NAMES[0],
        NAMES[9],
    ]


def test_a_finished_table_is_the_same_after_a_restart(client, client_with, site):
    site["/reports"] = REPORTS
    job = until(client, started(client, site.url("/reports"), example=None, records=True))
    path = f"{API}/gatherings/{job['id']}"
    client.put(f"{path}/columns", json={"names": {"Issued": "When"}, "dropped": ["Pages"]})
    paths = (path, f"{path}/rows", f"{path}/table", f"/extract/gatherings/{job['id']}/table.csv?sort=When")
    restarted = client_with()
    assert [restarted.get(each).text for each in paths] == [client.get(each).text for each in paths]
    assert "When" in restarted.get(path).json()["fields"]
    assert "nothing to retry" in refusal(restarted.post(f"{path}/retry"), 400)
    assert "keep at least one" in refusal(
        restarted.put(f"{path}/columns", json={"dropped": job["fields"]}), 400
    )
    assert restarted.delete(path).status_code == 204
    assert client_with().get(path).status_code == 404


def test_a_server_that_is_killed_leaves_the_rows_of_its_last_save(
    client, client_with, site, service, monkeypatch
):
    monkeypatch.setattr(gather_jobs, "SECONDS_BETWEEN_SAVES", 0)
    index, released, blobs = stock(site), Event(), service.open_blobs("gathering", 1)
    site[ITEMS[-1]["link"]] = lambda _: released.wait(30) and item_page(ITEMS[-1])
    job = started(client, index)
    until(client, job, lambda _: len(GatheredTable.from_bytes(blobs.get(job["id"])).rows) == 9)
    [found] = client_with().get(f"{API}/gatherings").json()["items"]
    released.set()
    assert [found[key] for key in ("state", "interrupted", "incomplete", "rows")] == [
        "stopped",
        True,
        True,
        9,
    ]


def test_the_api_tells_of_a_lost_page_and_a_retry_that_fails_loses_no_row(client, site):
    index = stock(site, PAGER)
    site["/list?page=2"] = Response("", 503)
    job = until(client, started(client, index))
    assert (job["incomplete"], job["lost_pages"], job["rows"]) == (True, [site.url("/list?page=2")], 6)
    site["/list"] = Response("", 503)
    job = until(client, client.post(f"{API}/gatherings/{job['id']}/retry").json())
    assert (job["state"], job["incomplete"], job["rows"]) == ("failed", True, 6)


def test_a_damaged_table_hides_no_other(client, client_with, site, service):
    damaged, whole = (until(client, started(client, stock(site))) for _ in range(2))
    with store_of(service).database.writing() as connection:
        connection.execute(schema.blobs.update().filter_by(name=damaged["id"]).values(packed=b"garbage"))
    restarted = client_with()
    assert restarted.get(f"{API}/gatherings").json()["items"] == [whole]
    assert "10 rows" in text_of(restarted.get("/extract"))


def test_a_retry_doubles_no_row_whose_link_has_new_tracking_parameters(client, site):
    def serve(visit):
        site["/list"] = index_page([item | {"link": f"{item['link']}?utm_id={visit}"} for item in ITEMS])

    index = stock(site)
    site[ITEMS[-1]["link"]] = Response("", 404)
    serve(1)
    job = until(client, started(client, index))
    serve(2)
    retried = until(client, client.post(f"{API}/gatherings/{job['id']}/retry").json())
    assert (job["rows"], retried["rows"]) == (9, 9)


def test_a_gathering_that_brought_nothing_makes_room_before_one_with_rows(client, site, monkeypatch):
    monkeypatch.setattr(gatherings, "MAX_KEPT", 2)
    indexes = (stock(site), site.url("/typo"), site.url("/another-typo"))
    whole, _, last = (until(client, started(client, index)) for index in indexes)
    assert client.get(f"{API}/gatherings").json()["items"] == [last, whole]


def test_columns_that_were_left_open_undo_no_newer_change(tab, site):
    site["/reports"] = REPORTS
    gather(tab, site.url("/reports"), records=True)
    tab.locator("summary", has_text="Columns").click()
    path, origin = tab.url.replace("/extract", API), {"Origin": tab.evaluate("location.origin")}
    tab.request.put(
        f"{path}/columns", data={"names": {"Issued": "When"}, "dropped": ["Pages"]}, headers=origin
    )
    tab.get_by_label("Name of Report", exact=True).fill("Subject")
    tab.get_by_role("button", name="Save the columns").click()
    expect(tab.get_by_role("link", name="Subject")).to_be_visible()
    assert {"Subject", "When", "Pages"} & downloaded_rows(tab)[0].keys() == {"Subject", "When"}


def test_a_table_that_was_stopped_says_that_it_is_incomplete(client, site):
    index, released = stock(site), Event()
    site[ITEMS[-1]["link"]] = lambda _: released.wait(30) and item_page(ITEMS[-1])
    stopped = client.post(f"/extract/gatherings/{started(client, index)['id']}/stop")
    released.set()
    assert "This gathering was stopped. The table is incomplete." in text_of(stopped, ".notice")
