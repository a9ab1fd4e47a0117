"""Pages that the caller fetched take the path of any other."""

from http import HTTPStatus

import pytest
from yarl import URL

import sitesift
from tests.shop import Hook, teapot


@pytest.fixture
def url(site):
    yield site.url("/account")
    assert {request.path for request in site.requests} <= {"/hook"}


def test_a_price_is_learned_followed_and_told_with_no_request_to_the_site(monitor, site, url):
    hook = Hook(site)
    watch = monitor.add(url, every="never", fields={"price": "24.50"}, page=teapot(), notify=hook.url)

    assert not monitor.check_page(url, teapot()).alert
    result = monitor.check_page(watch, teapot("19.00").encode())

    assert (result.status, result.alert, result.fields) == ("changed", True, {"price": "19.00"})
    assert hook.titles() == ["Clay teapot: price 24.50 → 19.00"]
    assert monitor.read(watch) == teapot("19.00").encode()
    assert monitor.versions(watch)[0].final_url == url


def test_further_fields_are_learned_from_the_last_page(monitor, url):
    watch = monitor.add(url, every="never", page=teapot())
    monitor.edit(watch, fields={"stock": "In stock"})
    assert monitor.check_page(watch, teapot(stock="Sold out")).fields == {"stock": "Sold out"}


def test_a_watch_with_no_schedule_is_left_alone_until_it_gets_one(monitor, url):
    watch = monitor.add(url, every="Never", price=True, kinds=["content", "behavioral"])
    page = teapot(head="<script src=/app.js></script>")
    assert [monitor.check_page(watch, page).status for _ in range(2)] == ["first", "unchanged"]
    monitor.edit(watch, headers={"Accept": "text/html"})
    monitor.check_page(watch, page, status=503)

    assert monitor.check() == monitor.check(all=True) == []
    assert monitor.get(watch).next_check_at.year == 9999
    assert monitor.edit(watch, every="1h").next_check_at.year < 9999


def test_a_change_that_awaits_confirmation_has_no_fetch_scheduled_and_is_told_next_time(monitor, url):
    watch = monitor.add(url, every="never", page=teapot())
    assert "awaits confirmation" in monitor.check_page(watch, teapot("19.00"), refetches=[""]).summary
    assert monitor.get(watch).next_check_at.year == 9999
    assert monitor.check_page(watch, teapot("19.00")).alert


def test_a_responses_url_and_status_are_taken_as_http_clients_have_them(monitor, url):
    watch = monitor.add(url, every="never", page=teapot())
    assert monitor.check_page(watch, teapot("19.00"), url=URL(url) / "new", status=HTTPStatus.OK).alert
    assert monitor.versions(watch)[0].final_url == f"{url}/new"
    assert monitor.check_page(watch, teapot("19.00"), status=304).status == "unchanged"


def test_an_error_or_a_wall_never_becomes_the_baseline(monitor, url):
    watch = monitor.add(url, every="never", page=teapot())
    wall = "<title>Just a moment...</title><p>Checking your browser before accessing the site."

    gone, walled = monitor.check_page(watch, "<p>No", status=404), monitor.check_page(watch, wall)

    assert (gone.status, walled.status) == ("error", "error")
    assert "HTTP 404" in gone.error
    assert monitor.check_page(watch, teapot()).status == "unchanged"


def test_what_differs_between_refetches_is_noise_and_the_rest_is_not(monitor, url):
    adverts = (
        "Buy socks today",
        "Cheap flights to Rome",
        "Learn the banjo",
        "Win a garden shed",
        "Try oat milk",
    )

    def check(price, first):
        page, *others = (teapot(price, below=f"<div><p>{text}</p></div>") for text in adverts[first:])
        return monitor.check_page(url, page, refetches=others)

    monitor.add(url, every="never")
    assert [check("24.50", first).alert for first in (0, 1)] == [False, False]
    assert [change.new for change in check("19.00", 2).changes] == ["Now 19.00 EUR"]


def test_a_file_of_any_format_is_read_with_its_own_address(monitor, url, tmp_path):
    watch = monitor.add(url, every="never")
    for price in (1, 2):
        (file := tmp_path / "reply").write_text(f"name,price\nTea,{price}\n")
        result = monitor.check_page(watch, file, content_type=b"text/csv", url=f"{url}/prices")
    assert result.changes[0].new == "Tea | 2"
    assert monitor.versions(watch)[0].final_url == f"{url}/prices"


@pytest.mark.parametrize(
    ("options", "given", "cause"),
    [
        ({"site": True}, {}, "fetches its own pages"),
        ({}, {"page": None}, "not NoneType"),
        ({}, {"page": "https://example.com/teapot"}, "only a URL"),
        ({}, {"page": b"a" * 20_000_001}, "larger than the limit"),
        ({}, {"status": "200"}, "no HTTP status"),
        ({}, {"page": b"", "status": 304}, "has no page"),
        ({}, {"content_type": "text/html\0"}, "content type"),
        ({}, {"url": "file:///page"}, "not an http"),
        ({}, {"refetches": ["<p>Tea"] * 8}, "limit is 7"),
    ],
)
def test_what_cannot_be_checked_is_refused_and_leaves_no_trace(tmp_path, url, options, given, cause):
    with sitesift.Monitor(tmp_path / "watches.db") as monitor:
        watch = monitor.add(url, every="never", **options)
        with pytest.raises(sitesift.InputError, match=cause):
            monitor.check_page(watch, **{"page": teapot()} | given)
        assert monitor.history(watch) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda url: sitesift.diff(url, "<p>Tea"),
        lambda url: sitesift.read(f" {url}\n"),
        lambda url: sitesift.learn(
            [url, teapot(), teapot("1.00")], examples=[None, {"price": "24.50"}, None]
        ),
    ],
)
def test_a_str_that_is_only_a_url_gets_a_warning_at_the_callers_line(call):
    with pytest.warns(UserWarning, match="only a URL.*urlopen") as caught:
        call("https://example.com/teapot")
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_text_that_has_more_than_a_url_gets_none():
    assert sitesift.diff("https://example.com/a is down", b"https://example.com/a")
