import pytest

from sitesift.model.options import WatchOptions
from sitesift.web import bulk_actions
from sitesift.web.paging import PAGE_SIZE
from tests.shop import teapot
from tests.sites import Response
from tests.web.helpers import check, text_of, tree_of, watch_through

expect = pytest.importorskip("playwright.sync_api").expect


def add(service, site, *paths, **options):
    return [each.watch for each in service.watches.add(map(site.url, paths), WatchOptions.from_json(options))]


def names(client, **query):
    return [name.text for name in tree_of(client.get("/watches", params=query)).select(".watches a > b")]


def said(client, action, watches, tag=""):
    answer = client.post(
        "/watches", data={"action": action, "ids": [each.id for each in watches], "tag": tag}
    )
    return text_of(answer, "[role=status].notice")


def test_search_takes_words_in_any_order_and_shows_the_past_alert_that_has_them(tab, site, service):
    notices = (
        "<p>ÜBERGRÖSSEN sind wieder da.</p><h2>Recall</h2><p>The lids of batch {} may crack in the oven.</p>"
    )
    pages = (
        teapot(),
        teapot(below=notices.format("seventeen")),
        teapot("9.00", below=notices.format("seventeen")),
    )
    watch_through(service, site, *pages, name="Corner shop teapot")
    add(service, site, "/kettle", name="Corner shop kettle")
    tab.goto("/watches")
    for words, found in [("kettle CORNER", "kettle"), ("übergrößen seventeen corner", "teapot")]:
        tab.get_by_label("Search").fill(words)
        expect(tab.locator(".watches a > b")).to_have_text([f"Corner shop {found}"])
    expect(tab.locator(".watches")).to_contain_text("Found in this alert")
    expect(tab.locator(".watches")).not_to_contain_text("9.00")


def test_all_that_match_goes_beyond_the_page_and_a_deletion_gives_its_count(tab, site, service):
    add(service, site, *(f"/old/{number}" for number in range(PAGE_SIZE + 10)))
    [kept] = add(service, site, "/new")
    asked = []
    tab.on(
        "dialog",
        lambda dialog: (asked.append(dialog.message), dialog.accept() if asked[1:] else dialog.dismiss()),
    )
    tab.goto("/watches?q=old")
    tab.get_by_label("Choose all on this page").check()
    tab.get_by_label("All 60 that match").check()
    tab.locator("[name=ids]").first.uncheck()
    tab.get_by_role("button", name="Delete").click()
    assert (asked[0].startswith("Delete 49 watches"), service.watches.count()) == (True, 61)

    tab.get_by_label("Choose all on this page").check()
    tab.get_by_label("All 60 that match").check()
    expect(tab.locator("#chosen")).to_have_text("60 chosen")
    [late] = add(service, site, "/old/late")
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_text("Nothing was deleted: 61 watches match now, not 60")).to_be_visible()
    service.watches.remove([late])
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_text("Deleted 60 watches.")).to_be_visible()
    assert (asked[-1].startswith("Delete 60 watches"), service.watches.search()) == (True, [kept])


def test_a_mute_that_comes_from_a_tag_is_shown_and_is_not_said_to_be_lifted(tab, site, service):
    add(service, site, "/kettle", name="Kettle", tags="quiet", muted=True)
    service.defaults.edit("quiet", muted=True)
    tab.goto("/watches")
    tab.get_by_label("Choose Kettle").check()
    tab.get_by_role("button", name="Unmute").click()
    expect(tab.locator(".notice")).to_have_text("“Kettle” stays muted by the tag “quiet”.")
    expect(tab.locator(".watches .badge")).to_have_text("Muted by a tag")


def test_failing_watches_are_those_with_an_error_or_a_warning(client, site, service):
    watch_through(service, site, teapot(), path="/well", name="Well")
    watch_through(service, site, teapot(), Response("", 404), path="/once", name="Once")
    watch_through(service, site, *[Response("", 404)] * 3, path="/broken", name="Broken")
    watch_through(service, site, teapot(), path="/blind", name="Blind", select="#nothing")
    service.watches.pause(watch_through(service, site, Response("", 404), path="/paused"), True)
    assert names(client, state="failing") == ["Once", "Broken", "Blind"]
    site["/once"] = teapot()
    check(service, "Once")
    assert names(client, state="failing") == ["Broken", "Blind"]


@pytest.mark.parametrize(
    ("action", "tag", "message"),
    [
        ("untag", "work", "2 watches did not have that tag."),
        ("untag", " home, work", "Untagged “Kettle”. “Lamp” did not have that tag."),
        ("tag", "home", "Tagged “Lamp”. “Kettle” had that tag already."),
        ("unmute", "", "2 watches were not muted."),
        ("mute", "", "Muted 2 watches."),
        ("resume", "", "2 watches were not paused."),
    ],
)
def test_an_action_tells_only_what_it_changed(client, site, service, action, tag, message):
    watches = add(service, site, "/a", name="Kettle", tags="home") + add(service, site, "/b", name="Lamp")
    assert said(client, action, watches, tag) == message


def test_a_watch_that_cannot_be_changed_is_named_and_holds_up_no_other(client, site, service, monkeypatch):
    monkeypatch.setattr(bulk_actions, "_BATCH_SIZE", 1)
    add(service, site, "/a", name="Twin")
    watches = add(service, site, "/a", name="Twin", tags="x") + add(
        service, site, "/b", name="Lamp", tags="x"
    )
    assert said(client, "untag", watches, "x").startswith(
        "Untagged “Lamp”. “Twin” could not be changed: watch 1"
    )
    assert names(client, tag="x") == ["Twin"]


def test_a_watch_that_came_to_match_in_the_place_of_another_is_not_deleted(tab, site, service):
    first, *_ = add(service, site, *(f"/{number}" for number in range(PAGE_SIZE + 1)), tags="old")
    [kept] = add(service, site, "/kept")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto("/watches?tag=old")
    tab.get_by_label("Choose all on this page").check()
    tab.get_by_label("All 51 that match").check()
    service.watches.edit(first, None, {"tags": None})
    service.watches.edit(kept, None, {"tags": "old"})
    tab.get_by_role("button", name="Delete").click()
    expect(tab.get_by_text("Nothing was deleted: other watches match now")).to_be_visible()
    assert service.watches.count() == PAGE_SIZE + 2


def test_of_two_watches_that_one_action_would_make_alike_the_second_is_refused(client, site, service):
    watches = [add(service, site, "/a", name="Twin", tags=tag)[0] for tag in "xy"]
    assert said(client, "untag", watches, "x, y").startswith("Untagged “Twin”. “Twin” could not be changed")
    assert [watch.options.tags for watch in service.watches.search()] == [(), ("y",)]
