import json
import time
from threading import Event

import pytest

import sitesift
from sitesift.service import gather_jobs, gatherings
from tests.gather.shop import ITEMS, NAMES, stock
from tests.shop import teapot
from tests.sites import Site
from tests.web.api.calls import API, refusal


@pytest.fixture
def learned(client):
    pages = [{"content": teapot("24.50"), "example": {"price": "24.50"}}]
    return client.post(f"{API}/learn", json={"pages": pages}).json()


def ended(client, **sent):
    job = client.post(f"{API}/gatherings", json=sent).json()
    while job["state"] == "running":
        time.sleep(0.02)
        job = client.get(f"{API}/gatherings/{job['id']}").json()
    return job


def test_a_sent_page_is_compared_with_a_fetched_one_within_a_scope(client, site):
    site["/teapot"] = new = teapot("19.00", "Sold out")
    sent = {"old": {"content": teapot()}, "new": {"url": site.url("/teapot")}}
    answer = client.post(
        f"{API}/diff", json=sent | {"options": {"ignore": [".stock"], "headers": {"X-Key": "k"}}}
    )
    assert (
        answer.json()["changes"] == sitesift.diff(teapot(), new, ignore=".stock").to_json()["changes"] != []
    )
    assert site.requests[0].headers["x-key"] == "k"
    assert "neither" in refusal(client.post(f"{API}/diff", json=sent | {"old": {}}), 400)
    assert "404" in refusal(client.post(f"{API}/diff", json=sent | {"old": {"url": site.url("/gone")}}), 422)


def test_a_learned_wrapper_extracts_and_a_page_that_fails_stops_no_other(client, site, learned):
    site["/teapot"] = teapot("19.00")
    pages = [{"url": site.url("/gone")}, {"url": site.url("/teapot")}, {"content": teapot("7.25")}]
    found = client.post(f"{API}/extract", json={"wrapper": learned["wrapper"], "pages": pages}).json()
    assert [(row["source"], row["data"], row["parsed"]["price"]["number"]) for row in found["rows"]] == [
        (site.url("/teapot"), {"price": "19.00"}, 19),
        ("page 3", {"price": "7.25"}, 7.25),
    ]
    assert [failure["source"] for failure in found["failures"]] == [site.url("/gone")]
    assert "at most 10" in refusal(client.post(f"{API}/learn", json={"pages": pages * 4}), 422)


def test_a_wrapper_is_saved_listed_and_removed(client, learned):
    path = f"{API}/wrappers/Théières"
    assert client.put(path, json=learned).json() == learned | {"name": "Théières"}
    assert client.get(f"{API}/wrappers").json()["items"] == [client.get(path).json()]
    assert "not a wrapper" in refusal(client.put(path, json={"wrapper": "{}"}), 400)
    assert [client.delete(path).status_code for _ in range(2)] == [204, 404]


def test_gathering_gives_rows_a_table_and_the_pages_that_failed(client, site):
    index = stock(site)
    del site.pages[ITEMS[7]["link"]]
    job = ended(client, url=index, example={"name": NAMES[0]})
    assert (job["state"], job["done"], job["total"], job["rows"]) == ("finished", 10, 10, 9)
    assert [failure["source"] for failure in job["failures"]] == [site.url(ITEMS[7]["link"])]
    path = f"{API}/gatherings/{job['id']}"
    assert [
        row["data"]["name"] for row in client.get(f"{path}/rows?limit=3&offset=1").json()["items"]
    ] == NAMES[1:4]
    assert [row["name"] for row in client.get(f"{path}/table?format=json").json()] == NAMES[:7] + NAMES[8:]


def test_gathering_keeps_to_the_address_policy(client):
    with Site() as private:
        job = ended(client, url=stock(private))
    assert job["state"] == "failed"
    assert "private address" in job["error"]


def test_gathering_ends_at_its_limit_of_rows_and_only_the_last_runs_are_kept(client, site, monkeypatch):
    monkeypatch.setattr(gather_jobs, "MAX_ROWS", 5)
    monkeypatch.setattr(gatherings, "MAX_KEPT", 2)
    first, *later = (ended(client, url=stock(site), records=True) for _ in range(3))
    assert (first["rows"], first["cut_short"]) == (5, "the limit of 5 rows")
    assert client.get(f"{API}/gatherings").json()["items"] == later[::-1]


def test_two_gatherings_run_at_once_and_they_end_when_stopped_or_out_of_time(client, site, monkeypatch):
    released = Event()
    site["/list"] = lambda _: released.wait(20) and ""
    sent = {"url": site.url("/list")}
    first, _, third = (client.post(f"{API}/gatherings", json=sent) for _ in range(3))
    assert "2 gatherings are running" in refusal(third, 400)
    assert client.post(f"{API}/gatherings/{first.json()['id']}/stop").json()["state"] == "stopped"
    monkeypatch.setattr(gather_jobs, "MAX_MINUTES", 0)
    assert ended(client, **sent)["cut_short"] == "the limit of 0 minutes"
    released.set()


@pytest.mark.parametrize("text", ["\ud800", "\0", "a\uffff"])
def test_text_that_no_encoding_or_database_takes_causes_no_server_error(client, site, learned, text):
    page = {"url": text, "content": teapot(text)}
    for method, path, sent in [
        (
            "POST",
            "/watches",
            {"url": site.url(), "options": {"name": text, "tags": [text], "ignore_text": [text]}},
        ),
        ("PATCH", "/defaults", {"tag": text, "options": {"ignore_text": [text]}}),
        ("POST", "/extract", {"wrapper": learned["wrapper"], "pages": [page]}),
        ("PUT", "/wrappers/odd", {"wrapper": learned["wrapper"].replace('"price"', json.dumps(f"p{text}"))}),
        ("POST", "/diff", {"old": {"content": "[1]"}, "new": {"content": json.dumps([{text: text}])}}),
        (
            "POST",
            "/watches",
            {"url": site.url(), "options": {"headers": {text: text}, "fields": {text: text}}},
        ),
        ("POST", "/gatherings", {"url": site.url(), "like": text}),
    ]:
        answer = client.request(
            method, API + path, content=json.dumps(sent), headers={"Content-Type": "application/json"}
        )
        assert answer.status_code < 500
    for path in ("/watches", "/tags", "/defaults", "/wrappers", "/gatherings", "/export"):
        assert client.get(API + path).status_code == 200
