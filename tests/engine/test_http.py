"""What a watch remembers of HTTP from one check to the next."""

import json
import time
from dataclasses import replace
from datetime import timedelta
from itertools import cycle

import pytest

from sitesift.model.outcomes import Outcome, PageUpdate
from sitesift.service.internal import store_of
from tests.fetch.clients import redirect
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.watching import MonitorWithClock

DATE = "Mon, 09 Mar 2026 14:05:00 GMT"


def static_file(body, validator, value):
    """A file whose server answers 304 to any condition, as it would to a later date or an equal ETag."""

    def serve(request):
        is_conditional = request.headers.keys() & {"if-none-match", "if-modified-since"}
        return Response(b"", 304) if is_conditional else Response(body, headers={validator: value})

    return serve


@pytest.fixture
def store(monitor):
    return store_of(monitor._service)


def as_first_released(store, watch):
    """Store the watch as release 0.1 did, with no word of where its page came from."""
    states = store.pages.states(watch.id)
    pages = tuple(PageUpdate(url, replace(state, final_url=None)) for url, state in states.items())
    store.commit([Outcome(watch=replace(watch, page=replace(watch.page, final_url=None)), pages=pages)])


@pytest.mark.parametrize("site_wide", [False, True])
@pytest.mark.parametrize("validator", [("ETag", '"1"'), ("Last-Modified", DATE)])
def test_a_page_that_comes_back_from_a_redirect_is_seen(monitor, site, validator, site_wide):
    site["/"] = '<h1>Shop</h1><a href="/teapot">Teapot</a>'
    site["/teapot"] = redirect("/sold-out")
    site["/sold-out"] = static_file(teapot(stock="Sold out"), *validator)
    watch = monitor.add(site.url("/" if site_wide else "/teapot"), site=site_wide)
    assert [monitor.check(watch.id)[0].status for _ in range(2)] == ["first", "unchanged"]
    assert site.hits("/sold-out")[-1].headers.keys() & {"if-none-match", "if-modified-since"}

    site["/teapot"] = static_file(teapot(), *validator)
    assert monitor.check(watch.id)[0].alert


def test_validators_of_unknown_origin_are_not_sent_but_renewed(watched, store):
    watched.serve(static_file(teapot(), "ETag", '"1"'))
    watched.start()
    as_first_released(store, watched.watch)
    assert [watched.check().status for _ in range(2)] == ["unchanged"] * 2
    assert [each.headers.get("if-none-match") for each in watched.site.hits("/teapot")[-2:]] == [None, '"1"']


def moved(notice="This page has a new home. Please update your bookmarks, and tell all of your friends."):
    return Response(f"<title>Teapots</title><h1>Teapots</h1><p>{notice}", headers={"Refresh": "0; url=/new"})


@pytest.fixture
def stub_as_baseline(monitor, site, store, monkeypatch):
    """Add a watch, and check it as release 0.1 did, which followed no refresh."""

    def add(**options):
        site["/"], site["/new"] = moved(), teapot(below='<a href="/care">Care</a>')
        site["/care"] = "<h1>Care</h1><p>Rinse it with warm water."
        with monkeypatch.context() as patch:
            patch.setattr("sitesift.fetch.redirects.quick_refresh", lambda *_: None)
            watch = monitor.add(site.url(), **options)
            monitor.check(watch.id)
        as_first_released(store, monitor.get(watch.id))
        return watch.id

    return add


@pytest.mark.parametrize("site_wide", [False, True])
def test_following_a_refresh_after_an_upgrade_is_no_change(monitor, site, stub_as_baseline, site_wide):
    watch_id = stub_as_baseline(site=site_wide)
    assert [monitor.check(watch_id)[0].alert for _ in range(2)] == [False, False]
    site["/new"] = teapot(price="19.00", below='<a href="/care">Care</a>')
    assert monitor.check(watch_id)[0].alert


def test_a_stub_that_changed_over_the_upgrade_still_alerts(monitor, site, stub_as_baseline):
    watch_id = stub_as_baseline()
    site["/"] = moved("This teapot is no longer made. See its successor, and tell all of your friends.")
    assert monitor.check(watch_id)[0].alert


def test_a_page_that_became_a_stub_over_the_upgrade_alerts(watched, store):
    watched.start()
    as_first_released(store, watched.watch)
    watched.site["/new"] = teapot(stock="Sold out")
    assert watched.check(moved()).alert


def negotiated(price):
    def serve(request):
        if request.headers["accept"].startswith("application/json"):
            return Response(json.dumps({"price": price}), headers={"Content-Type": "application/json"})
        return teapot()

    return serve


def test_a_watch_with_a_json_path_asks_for_json(watched, cli, tmp_path):
    watched.serve(negotiated(24))
    watched.start(select="$.price")
    assert watched.check(negotiated(19)).alert
    (tmp_path / "old.json").write_text('{"price": 19}')
    assert cli("diff", tmp_path / "old.json", watched.url, "--select", "$.price").status == 0


def test_a_json_path_among_the_defaults_asks_for_no_json(watched, cli, database, monkeypatch):
    monkeypatch.setenv("SITESIFT_DB", database)
    assert cli("defaults", "--ignore", "$.served_at").status == 0
    watched.start()
    assert watched.site.hits("/teapot")[0].headers["accept"].startswith("text/html")


def test_getting_json_after_an_upgrade_is_no_change(watched, store):
    watched.start(select="$.price")
    as_first_released(store, watched.watch)
    assert not watched.check(negotiated(24)).alert
    assert watched.check(negotiated(19)).alert


@pytest.mark.parametrize("site_wide", [False, True])
def test_a_cookie_set_on_an_error_reply_serves_the_next_check(watched, site_wide):
    refusal = Response("Come again", 403, {"Set-Cookie": "pass=1"})
    watched.serve(lambda request: teapot() if "cookie" in request.headers else refusal)
    assert watched.start(site=site_wide).error
    assert watched.check().error is None


def test_retry_after_holds_the_host_for_other_runs_and_breaks_no_other_watch(monitor, site, database, clock):
    hook = Hook(site)
    site["/busy"], site["/teapot"] = Response("", 429, {"Retry-After": "7200"}), teapot()
    busy, other = (monitor.add(site.url(path), notify=hook.url).id for path in ("/busy", "/teapot"))
    assert "429" in monitor.check(busy)[0].error

    with MonitorWithClock(database, clock) as elsewhere:
        assert all("asked for a pause" in elsewhere.check(other)[0].error for _ in range(4))
        assert (site.hits("/teapot"), hook.messages, elsewhere.get(other).state.failures) == ([], [], 0)
        clock.offset = timedelta(minutes=119)
        assert elsewhere.check() == []
        clock.offset = timedelta(minutes=121)
        assert elsewhere.check(other)[0].status == "first"


def test_a_page_that_always_asks_for_a_pause_starves_no_other(site, database, clock, monkeypatch):
    monkeypatch.setenv("SITESIFT_HOST_CONCURRENCY", "1")
    site["/busy"], site["/teapot"] = Response("", 503, {"Retry-After": "7200"}), teapot()
    with MonitorWithClock(database, clock) as monitor:
        monitor.add(site.url("/busy"))
        monitor.add(site.url("/teapot"))
        for _ in range(2):
            monitor.check()
            clock.offset += timedelta(minutes=121)
        assert [request.path for request in site.requests] == ["/busy", "/teapot", "/busy"]
        assert len(store_of(monitor._service).key_values.keys("engine.holds")) == 1


def test_a_change_that_a_hold_kept_unconfirmed_is_told_by_the_resumed_crawl(monitor, site, clock):
    site["/"] = '<h1>Shop</h1><a href="/busy">Tea</a> <a href="/teapot">Teapot</a>'
    site["/busy"] = site["/teapot"] = teapot()
    watch = monitor.add(site.url(), site=True)
    monitor.check(watch.id)
    site["/busy"] = lambda request: time.sleep(0.1) or Response("", 429, {"Retry-After": "3600"})
    site["/teapot"] = lambda request: time.sleep(0.3) or teapot(price="19.00")
    assert "429" in monitor.check(watch.id)[0].error

    site["/busy"], clock.offset = teapot(), timedelta(hours=1)
    assert monitor.check(watch.id)[0].pages == {"changed": [site.url("/teapot")]}


def results_over_days(monitor, clock, watch, days):
    for _ in range(days):
        clock.offset += timedelta(days=1)
        yield from monitor.check(watch.id)


@pytest.mark.parametrize(
    ("path", "status"), [("/robots.txt", 404), ("/sitemap.xml", 404), ("/sitemap.xml", 503)]
)
def test_a_file_that_always_asks_for_a_pause_does_not_blind_a_crawl(monitor, site, clock, path, status):
    site[path] = Response("", status, {"Retry-After": "3600"})
    site["/"], site["/care"] = teapot(below='<a href="/care">Care</a>'), "<h1>Care</h1><p>Rinse it."
    watch = monitor.add(site.url(), site=True)
    assert not any(result.alert for result in results_over_days(monitor, clock, watch, 4))
    site["/"] = teapot(price="19.00", below='<a href="/care">Care</a>')
    alerts = [result.pages for result in results_over_days(monitor, clock, watch, 4) if result.alert]
    assert alerts == [{"changed": [site.url()]}]


def test_a_crawl_that_robots_txt_always_puts_on_hold_is_broken(monitor, site, clock):
    site["/"], site["/robots.txt"] = teapot(), Response("", 403, {"Retry-After": "3600"})
    watch = monitor.add(site.url(), site=True)
    assert all("robots.txt" in result.error for result in results_over_days(monitor, clock, watch, 3))
    assert monitor.get(watch.id).broken


def test_a_crawled_page_that_allows_no_second_fetch_is_confirmed_by_the_resumed_crawl(monitor, site, clock):
    site["/"], site["/teapot"] = '<h1>Shop</h1><a href="/teapot">Teapot</a>', teapot()
    watch = monitor.add(site.url(), site=True)
    monitor.check(watch.id)
    replies = cycle([teapot(price="19.00"), Response("", 429, {"Retry-After": "3600"})])
    site["/teapot"] = lambda request: next(replies)
    assert [result.alert for result in results_over_days(monitor, clock, watch, 3)].count(True) == 1


def test_a_watch_that_is_put_off_says_so_until_it_is_checked(
    monitor, site, clock, cli, database, monkeypatch
):
    monkeypatch.setenv("SITESIFT_DB", database)
    site["/busy"], site["/teapot"] = Response("", 429, {"Retry-After": "7200"}), teapot()
    busy, other = (monitor.add(site.url(path)).id for path in ("/busy", "/teapot"))
    for watch_id in busy, other, busy:
        monitor.check(watch_id)
    assert "asked for a pause" in cli("show", other).out
    assert "asked for a pause" in cli("list", "teapot").out
    assert "429" in monitor.get(busy).error
    clock.offset = timedelta(hours=3)
    monitor.check(other)
    assert monitor.get(other).error is None


@pytest.mark.parametrize("is_owners", [False, True])
def test_a_stored_proxy_that_cannot_be_used_fails_its_watch_alone(watched, store, is_owners):
    watched.start()
    watch, proxy = watched.watch, "ftp://127.0.0.1:21"
    trusted = (*watch.trusted, proxy) if is_owners else watch.trusted
    store.watches.update(replace(watch, options=replace(watch.options, proxy=proxy), trusted=trusted))
    assert "ftp:// proxies cannot be used" in watched.check().error
    assert watched.fetches == 1
