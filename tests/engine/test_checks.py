import itertools
import threading
import time

import pytest

from sitesift import Monitor
from sitesift.model.history import EventType
from tests.shop import Hook, teapot
from tests.sites import Response, Site

WALL = """<html><head><title>Just a moment...</title></head><body><h1>Checking your browser</h1>
<p>Please verify you are human to continue.</p></body></html>"""


def test_a_change_alerts_once_and_says_what_changed(watched):
    assert watched.start().status == "first"
    assert watched.check().status == "unchanged"

    result = watched.check(teapot("21.00"))

    assert (result.status, result.alert, result.kinds) == ("changed", True, ("content",))
    assert [(change.old, change.new) for change in result.changes] == [("Now 24.50 EUR", "Now 21.00 EUR")]
    assert watched.check().status == "unchanged"
    assert watched.hook.titles() == ["Clay teapot: Now 24.50 → 21.00 EUR"]
    assert watched.url in watched.hook.messages[0]


def test_every_version_is_kept_and_any_two_compare(watched):
    watched.start()
    for price in ("21.00", "19.00"):
        watched.check(teapot(price))
    newest, _, oldest = watched.monitor.versions(watched.id)

    assert watched.monitor.read(watched.id, oldest.id) == teapot().encode()
    [change] = watched.monitor.diff(watched.id, oldest.id, newest.id).changes
    assert (change.old, change.new) == ("Now 24.50 EUR", "Now 19.00 EUR")


def test_a_change_of_another_kind_is_stored_without_an_alert(watched):
    watched.start()
    result = watched.check(teapot(stock="<b>In stock</b>"))

    assert (result.status, result.alert, result.kinds) == ("changed", False, ("cosmetic",))
    assert len(watched.monitor.versions(watched.id)) == 2


def test_a_shuffled_list_is_a_change_though_no_text_differs(watched):
    watched.serve(teapot(below="<ul><li>Green tea</li><li>Black tea</li></ul>"))
    watched.start(kinds="structural")
    assert watched.check(teapot(below="<ul><li>Black tea</li><li>Green tea</li></ul>")).alert


def test_a_token_costs_no_second_fetch_and_no_version(watched):
    tokens = itertools.count()
    watched.serve(lambda _: teapot(below=f'<input type="hidden" name="csrf" value="{next(tokens)}">'))
    watched.start()

    assert [watched.check().status for _ in range(3)] == ["unchanged"] * 3
    assert watched.fetches == 4
    assert len(watched.monitor.history(watched.id)) == 1


def test_validators_are_sent_and_a_304_is_no_change(watched):
    def page(request):
        if request.headers.get("if-none-match") == '"one"':
            return Response(b"", 304)
        return Response(teapot(), headers={"ETag": '"one"'})

    watched.serve(page)
    watched.start()

    assert [watched.check().status for _ in range(2)] == ["unchanged"] * 2
    assert watched.site.hits("/teapot")[-1].headers["if-none-match"] == '"one"'


@pytest.mark.parametrize(
    "bad",
    [
        lambda _: Response("<h1>Oops</h1>", 500),
        lambda _: WALL,
        lambda _: "",
        lambda _: Response(iter([teapot().encode()[:500]]), headers={"Content-Length": "5000"}),
        lambda _: Response("", 302, {"Location": "/teapot"}),
        lambda _: "<div>" * 200_000,
    ],
    ids=["500", "bot wall", "empty", "cut off", "redirect loop", "nested"],
)
def test_a_bad_reply_is_a_failed_check_and_leaves_the_baseline(watched, bad):
    watched.start()

    result = watched.check(bad)

    assert (result.status, result.alert) == ("error", False)
    assert watched.monitor.history(watched.id)[0].summary == result.error
    assert watched.check(teapot()).status == "unchanged"
    assert watched.hook.messages == []


def test_the_user_can_have_any_page_compared(watched):
    watched.start(any_page=True)
    assert watched.check(WALL).alert


def test_a_page_that_really_shrank_alerts(watched):
    watched.start()
    watched.serve(
        teapot().partition("<main>")[0] + "<main><h1>Clay teapot</h1><p>The potter has retired.</p></main>"
    )
    assert watched.alerts(3) == 1


def test_an_outage_is_one_broken_and_one_recovered_notification(watched):
    watched.start()
    watched.serve(Response("down", 503))
    watched.alerts(2)
    assert watched.hook.messages == []
    watched.alerts(4)
    watched.serve(teapot())

    assert watched.alerts(2) == 0
    assert [title.split(": ")[1] for title in watched.hook.titles()] == ["broken", "recovered"]
    types = [event.type for event in reversed(watched.monitor.history(watched.id))]
    assert types == [EventType.FIRST, EventType.FAILED, EventType.BROKEN, EventType.RECOVERED]


def test_a_lasting_redirect_is_told_once(watched):
    watched.start()
    watched.site["/pots/1"] = teapot()
    watched.serve(Response("", 301, {"Location": "/pots/1"}))

    assert watched.alerts(3) == 0
    assert watched.hook.titles() == [
        f"Clay teapot: the page has moved for good to {watched.site.url('/pots/1')}"
    ]


def test_an_alert_outlives_a_webhook_that_is_down(watched):
    watched.start()
    watched.hook.status = 503
    watched.check(teapot("21.00"))
    watched.check()
    watched.hook.status = 200
    watched.alerts(2)

    assert len(watched.hook.messages) == 1


def test_a_muted_watch_records_and_sends_nothing(watched):
    watched.start(muted=True)
    assert watched.check(teapot("21.00")).alert
    assert watched.hook.messages == []


def test_cookies_last_from_check_to_check(watched):
    watched.serve(Response(teapot(), headers={"Set-Cookie": "basket=7; Path=/"}))
    watched.start()
    watched.check(teapot())
    watched.check()

    assert [hit.headers.get("cookie") for hit in watched.site.hits("/teapot")] == [
        None,
        "basket=7",
        "basket=7",
    ]


@pytest.mark.parametrize(
    ("kind", "tag"),
    [
        ("behavioral", '<script src="/file?v=1"></script>'),
        ("cosmetic", '<link rel="stylesheet" href="/file?v=1">'),
    ],
)
def test_a_changed_script_or_style_sheet_is_named(watched, kind, tag):
    watched.site["/file"] = "one"
    watched.serve(teapot(head=tag))
    watched.start(kinds=kind)
    assert watched.check(teapot(head=tag.replace("v=1", "v=2"))).status == "unchanged"

    watched.site["/file"] = "two"
    result = watched.check()

    assert (result.alert, result.kinds) == (True, (kind,))
    assert watched.site.url("/file") in watched.hook.messages[0]
    assert watched.alerts(1) == 0


def test_a_script_that_differs_at_every_fetch_is_quiet(watched):
    stamps = itertools.count()
    watched.site["/app.js"] = lambda _: f"var stamp = {next(stamps)}"
    watched.serve(teapot(head='<script src="/app.js"></script>'))
    watched.start(kinds="behavioral")
    assert watched.alerts(3) == 0


def test_two_checks_at_once_tell_each_change_once(monitor, database, site):
    hook, paths = Hook(site), [f"/pot-{n:02}" for n in range(20)]
    site.fallback = teapot()
    for path in paths:
        monitor.add(site.url(path), notify=hook.url)
    monitor.check()
    site.fallback = teapot("21.00")

    with Monitor(database) as other:
        rival = threading.Thread(target=other.check, kwargs={"all": True})
        rival.start()
        monitor.check(all=True)
        rival.join()

    assert [sum(path in message for message in hook.messages) for path in paths] == [1] * 20


def test_a_check_that_loses_the_race_to_commit_is_an_error_but_no_failure(watched):
    def edited_meanwhile(_):
        watched.edit(name="Teapot")
        return teapot("21.00")

    watched.start()
    lost = watched.check(edited_meanwhile)

    assert (lost.status, lost.alert) == ("error", False)
    assert "was not recorded" in lost.error
    assert (watched.watch.error, watched.watch.state.failures) == (None, 0)
    assert watched.check(teapot("21.00")).alert


def test_waiting_to_confirm_holds_up_no_other_watch(database, site, monkeypatch):
    monkeypatch.setenv("SITESIFT_CONFIRM_DELAY", "1")
    monkeypatch.setenv("SITESIFT_HOST_CONCURRENCY", "1")
    site.fallback = teapot()
    with Monitor(database) as monitor:
        for n in range(6):
            monitor.add(site.url(f"/{n}"))
        monitor.check()
        site.fallback = teapot("21.00")
        site.requests.clear()
        monitor.check(all=True)

    assert len({request.path for request in site.requests[:6]}) == 6


def test_a_stalled_host_holds_up_no_other(monitor, site):
    def stall(_):
        deadline = time.monotonic() + 10
        while len(site.requests) < 30 and time.monotonic() < deadline:
            time.sleep(0.01)
        return teapot() if len(site.requests) == 30 else Response("gave up", 500)

    with Site("127.0.0.2") as stalled:
        stalled.fallback, site.fallback = stall, teapot()
        for host in (stalled, site):
            for n in range(30):
                monitor.add(host.url(f"/{n}"))
        assert {result.status for result in monitor.check()} == {"first"}
