import asyncio

import pytest

from sitesift import InputError, NotFoundError
from sitesift.model.options import WatchOptions
from sitesift.service import Service
from sitesift.settings import Settings
from tests.shop import Hook, teapot
from tests.sites import Response


@pytest.fixture
def service(database):
    with Service.open(database) as service:
        yield service


def test_the_same_url_and_options_make_one_watch(monitor, site):
    first = monitor.add(site.url(), kinds="cosmetic,content")
    assert monitor.add(f"  {site.url()} ", kinds=["Content", "cosmetic"]).id == first.id
    assert monitor.add(site.url(), every="5m").id != first.id


def test_only_due_and_unpaused_watches_are_checked(monitor, site):
    site.fallback = teapot()
    one, other = monitor.add(site.url("/1")), monitor.add(site.url("/2"), name="Other")
    monitor.pause("other")

    assert [result.id for result in monitor.check()] == [one.id]
    assert monitor.check() == []
    monitor.resume(other)
    assert [result.id for result in monitor.check(all=True)] == [one.id, other.id]


def test_a_removed_watch_is_not_found(monitor, site):
    monitor.remove(monitor.add(site.url()).id)
    with pytest.raises(NotFoundError):
        monitor.get(site.url())


def test_it_works_inside_a_running_event_loop(watched):
    async def notebook_cell():
        return watched.start(fields={"price": "24.50"})

    assert asyncio.run(notebook_cell()).status == "first"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"every": "soon"}, "soon"),
        ({"select": "p["}, r"p\["),
        ({"kinds": "loud"}, "loud"),
        ({"when": "price <"}, "rule"),
        ({"when": "price < 3"}, "price"),
        ({"notify": "nonesuch://x"}, "nonesuch"),
        ({"colour": "red"}, "colour"),
        ({"price": "yes"}, "true or false"),
        ({"wrapper": "{}"}, "wrapper"),
        ({"site": True, "price": True}, "site"),
    ],
)
def test_bad_options_are_refused_when_they_are_given(monitor, site, options, cause):
    with pytest.raises(InputError, match=cause):
        monitor.add(site.url(), **options)
    assert monitor.watches() == []


def test_a_password_in_the_url_is_used_and_never_shown(monitor, site):
    site["/"] = teapot()
    watch = monitor.add(site.url().replace("//", "//ann:hunter2@"))
    [result] = monitor.check()

    assert site.requests[0].headers["authorization"].startswith("Basic ")
    assert "hunter2" not in repr(watch) + repr(result)


def test_narrowing_and_widening_never_alert_by_themselves(watched):
    watched.start(select=".offer")
    assert watched.check(teapot(stock="Sold out")).status == "unchanged"

    for edit in ({"select": None}, {"ignore_text": "sold"}, {"main_content": True}, {"ignore_text": None}):
        watched.edit(**edit)
        assert watched.check(teapot(stock="Sold out", head=f"<!-- {edit} -->")).status == "unchanged"
    assert watched.check(teapot()).alert


def test_a_real_change_just_after_an_edit_still_alerts(watched):
    watched.start(select=".offer")
    watched.edit(select=".stock")
    assert watched.check(teapot(stock="Sold out")).alert


def test_another_url_or_other_headers_start_afresh(watched):
    watched.start()
    watched.site["/other"] = lambda request: teapot(request.headers.get("x-price", "9.00"))
    for edit in ({"url": watched.site.url("/other")}, {"headers": {"X-Price": "8.00"}}):
        watched.edit(**edit)
        assert watched.check().status == "first"


def test_repairing_a_failing_watch_reports_what_changed_meanwhile(watched):
    watched.start()
    watched.check(lambda request: teapot("21.00") if "x-key" in request.headers else Response("no", 403))
    watched.edit(headers={"X-Key": "1"})
    assert watched.check().alert


def test_other_fields_are_no_alert(watched):
    watched.start(fields={"price": "24.50"})
    watched.edit(fields={"stock": "In stock"})
    result = watched.check()

    assert (result.alert, result.fields) == (False, {"stock": "In stock"})
    assert watched.check(teapot(stock="Sold out")).summary == "stock In stock → Sold out"


def test_tags_and_global_defaults_add_to_a_watch(watched, service):
    everyone, shops = Hook(watched.site, "/everyone"), Hook(watched.site, "/shops")
    service.defaults.edit(notify=everyone.url, ignore_regex=r"\d+ views")
    service.defaults.edit("shops", notify=shops.url, ignore=".stock")
    watched.serve(teapot(beside="10 views"))
    watched.start(tags="shops")

    assert not watched.check(teapot(stock="Sold out", beside="11 views")).alert
    assert watched.check(teapot("21.00", beside="12 views")).alert
    assert [len(hook.messages) for hook in (watched.hook, shops, everyone)] == [1, 1, 1]


def test_the_web_may_not_name_a_private_address(service, site):
    web = service.for_the_web()
    [result] = web.watches.add([site.url()], WatchOptions())
    assert "private" in str(result.error)

    [owned] = service.watches.add([site.url()], WatchOptions())
    with pytest.raises(InputError, match="private"):
        web.watches.edit(owned.watch, site.url("/admin"), {})
    with pytest.raises(InputError, match="private"):
        web.watches.edit(owned.watch, None, {"notify": Hook(site).url})


def test_an_edit_from_the_web_keeps_the_owners_trust_and_adds_none(database, site):
    site["/"] = teapot()
    with Service.open(database, Settings(allow_private="127.0.0.2")) as service:
        [owned] = service.watches.add([site.url()], WatchOptions(notify=(Hook(site).url,)))
        edited = service.for_the_web().watches.edit(
            owned.watch, None, {"name": "Pot", "proxy": "127.0.0.2:9"}
        )
    assert edited.trusted == owned.watch.trusted
