"""The table of a watch's rows, in the app and through the API."""

import csv
from io import StringIO

import pytest

from sitesift.web.paging import PAGE_SIZE
from tests.catalogue import Catalogue
from tests.shop import teapot
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, text_of, tree_of, watch_through

HOSTILE = "<script>alert(1)</script> =1+1"


@pytest.fixture
def shop(site, service):
    """A catalogue of two pages of rows, whose first item has become the cheapest."""
    shop = Catalogue(site, PAGE_SIZE + 2)
    watch = watch_through(service, site, shop.index, path="/list", gather=True)
    shop.items[0] |= {"price": "1.50 €", "maker": HOSTILE.replace("<", "&lt;")}
    check(service, watch)
    return shop


def names_in(response):
    return [row.select_one("td").text for row in tree_of(response).select("#rows tbody tr")]


def by_price(shop):
    return [item["name"] for item in sorted(shop.items, key=lambda item: float(item["price"][:-2]))]


def test_a_watchs_page_has_its_table_which_is_sorted_paged_searched_and_downloaded(client, shop):
    def follow(response, selector):
        return client.get(tree_of(response).select_one(selector).attr("href"))

    page = client.get("/watches/1")
    assert names_in(page) == shop.names[:PAGE_SIZE]
    assert tree_of(page).select_one("#rows tbody a").attr("href") == shop.site.url(shop.items[0]["link"])
    assert (HOSTILE in text_of(page, "#rows"), tree_of(page).select("#rows script")) == (True, [])
    ascending = follow(page, "#sort-price")
    assert names_in(ascending) + names_in(follow(ascending, "#rows [rel=next]")) == by_price(shop)
    assert names_in(follow(ascending, "#sort-price"))[0] == by_price(shop)[-1]
    downloaded = csv.DictReader(StringIO(follow(ascending, "#rows [href*='.csv']").text))
    assert [row["title"] for row in downloaded] == by_price(shop)
    assert names_in(client.get("/rows", params={"watch": 1, "q": shop.names[-1].upper()})) == shop.names[-1:]

    row = follow(page, "#rows a:has(.sparkline)")
    assert text_of(row, "h1") == shop.names[0]
    assert tree_of(row).select_one(".chart svg").attr("aria-label").startswith("price went from ")
    assert "1.50 €" in text_of(row, "#rows tbody tr:first-child")
    assert client.get("/watches/1/row?key=unknown").status_code == 404


def test_sorting_and_paging_happen_in_place(shop, tab):
    tab.goto("/watches/1")
    tab.click("#sort-price")
    tab.wait_for_selector("th[aria-sort=ascending]")
    tab.click("#rows [rel=next]")
    tab.wait_for_selector("#rows [rel=prev]")
    assert tab.locator("#rows tbody td:first-child").all_inner_texts() == by_price(shop)[PAGE_SIZE:]
    tab.fill("#rows [type=search]", shop.names[3])
    tab.wait_for_selector("#rows h2:text-is('1 row')")
    assert tab.url.endswith("/watches/1")


def test_a_tagged_price_leads_to_the_table_of_its_tag(client, service, site):
    for name, price in (("Dear", "124.50"), ("Cheap", "19.00")):
        watch_through(service, site, teapot(price), path=f"/{name}", price=True, name=name, tags=["teapot"])
    watch_through(service, site, teapot(), tags=["teapot"])
    table = client.get(tree_of(client.get("/watches/1")).select_one("a[href^='/rows']").attr("href"))
    assert [link.text for link in tree_of(table).select("#rows td:first-child a")] == ["Cheap", "Dear"]
    assert "19.00 EUR" in text_of(table, "#rows")


def test_the_api_lists_and_downloads_the_same_rows(client, service, site):
    watch_through(service, site, teapot(), teapot("19.00"), price=True)
    watch_through(service, site, teapot(), path="/text")
    first = client.get(f"{API}/rows?watch=1&history=true&limit=1").json()
    [second] = client.get(first["next"]).json()["items"]
    assert [row["parsed"]["price"]["number"] for row in (*first["items"], second)] == [24.5, 19]
    assert client.get(f"{API}/rows").status_code == 400
    assert client.get(f"{API}/rows/table?watch=1&format=json").json() == [second]
    assert "has no rows" in refusal(client.get(f"{API}/rows?watch=2"), 400)
    assert "no watch 3" in refusal(client.get(f"{API}/rows?watch=3"), 404)
