import io
import re
import zipfile
from dataclasses import replace
from datetime import timedelta

import pytest

from sitesift.service import TokenScope
from sitesift.service.internal import store_of
from sitesift.web import paging
from tests.shop import Hook, teapot
from tests.sites import Response, Site
from tests.web.helpers import check, submit, text_of, tree_of, watch_through

HTMX = {"HX-Request": "true"}


def test_the_inbox_tells_changes_in_words_and_page_text_stays_text(client, service, site):
    watch_through(service, site, teapot(), teapot("19.60"), price=True, name="<i>Pot</i>")
    watch_through(service, site, teapot(), teapot(below="<p>Use &lt;b&gt;care&lt;/b&gt;</p>"), path="/b")
    inbox = client.get("/")
    assert text_of(inbox, ".headline") == "Added “Use <b>care</b>” price 24.50 → 19.60 EUR −20%"
    assert "<i>Pot</i>" in text_of(inbox, ".source")


def test_edited_words_are_marked_in_a_headline_and_errors_name_controls_not_flags(client, service, site):
    terms = (teapot(below=f"<p>We {verb} share your address with anyone.</p>") for verb in ("never", "may"))
    watch_through(service, site, *terms, Response("", 401))
    assert text_of(client.get("/"), ".headline del, .headline ins") == "never may"
    assert "“User and password”" in text_of(client.get("/watches/1"), ".notice")


def test_a_refused_page_is_accepted_with_one_click(client, service, site):
    watch = watch_through(service, site, teapot(), "<title>Access denied</title><h1>Access denied</h1>")
    screen = client.get("/watches/1")
    assert "“Accept any page”" in text_of(screen, ".notice")

    screen = submit(client, screen, ".notice form")

    assert not text_of(screen, ".notice.bad")
    assert service.events.search(watch_id=watch.id)[0].alert
    assert tree_of(client.get("/watches/1/edit")).select_one("[name=any_page]").checked


def test_a_selector_that_matches_nothing_shows_in_the_list_and_on_the_watch(client, service, site):
    watch_through(service, site, teapot(), select=".sale")
    for path in ("/watches", "/watches/1"):
        assert "The selector “.sale” matches nothing" in text_of(client.get(path), "main")
    assert "matches nothing" in client.get("/api/v1/watches/1").json()["warning"]


def test_times_are_told_by_the_clock_of_the_service(client, service, site, clock):
    watch_through(service, site, teapot(), teapot("19.60"), price=True)
    clock.offset = timedelta(days=3)
    assert text_of(client.get("/"), "time") == "3 days ago"
    assert text_of(client.get("/watches/1"), "figcaption") == "3 days ago3 days ago"


def test_a_stored_headline_that_only_counts_gets_an_excerpt(client, service, site):
    news = "<ul><li>A lid of walnut is now included</li><li>Sold in blue and in green too</li></ul>"
    watch = watch_through(service, site, teapot(), teapot(below=news))
    event = service.events.search(watch_id=watch.id)[0]
    store_of(service).events.note_details(replace(event, summary="2 new items"))
    excerpt = client.get(tree_of(client.get("/")).select_one(".excerpt").attr("hx-get"))
    assert text_of(excerpt, "ins") == "A lid of walnut is now included Sold in blue and in green too"


def test_broken_watches_and_undelivered_notifications_stand_out(client, service, site):
    hook = Hook(site)
    hook.status = 500
    watch_through(service, site, teapot(), *[Response("", 500)] * 3, notify=[hook.url])
    attention = text_of(client.get("/"), ".notice")
    assert "1 watch cannot be checked: Clay teapot" in attention
    assert "Notifications are not delivered" in attention
    assert "/hook" not in attention + text_of(client.get("/settings"))

    hook.status = 200
    assert "Delivered 1 notification" in text_of(client.post("/settings/outbox/retry"))
    assert "not delivered" not in text_of(client.get("/"))


def test_marking_a_tag_read_leaves_the_others_unread(client, service, site):
    for tag in ("tea", "coffee"):
        watch_through(service, site, teapot(), teapot("1.00"), path=f"/{tag}", tags=[tag], name=tag)
    submit(client, client.get("/?tag=tea"), "form.inline")
    assert text_of(client.get("/?unread=1"), ".source a") == "coffee"
    assert "Show 1 new alert" in client.get("/inbox/arrivals?known=0").text


def test_the_list_is_searched_and_paged(client, service, site):
    service.watches.add(
        [site.url(f"/page-{number}") for number in range(60)], watch_through(service, site, teapot()).options
    )
    assert len(tree_of(client.get("/watches")).select(".watches li")) == 50
    assert len(tree_of(client.get("/watches?page=2")).select(".watches li")) == 11
    assert text_of(client.get("/watches?q=CLAY"), ".watches b") == "Clay teapot"
    assert "No watch fits" in text_of(client.get("/watches?state=paused"))


def test_bulk_actions_touch_the_chosen_watches_only(client, service, site):
    first, second, third = (watch_through(service, site, teapot(), path=f"/{n}") for n in range(3))
    for action in ("pause", "mute", "tag"):
        client.post("/watches", data={"action": action, "tag": "old", "ids": [first.id, second.id]})
    states = [(watch.paused, watch.options.muted, watch.options.tags) for watch in service.watches.search()]
    assert states == [(True, True, ("old",))] * 2 + [(False, False, ())]
    site["/2"] = teapot("3.00")
    assert "1 changed, 0 failed" in text_of(
        client.post("/watches", data={"action": "check", "ids": third.id})
    )
    client.post("/watches", data={"action": "delete", "ids": [first.id, third.id]})
    assert [watch.id for watch in service.watches.search()] == [second.id]


def test_a_watch_charts_its_numbers_and_offers_its_history_and_evidence(client, service, site):
    watch_through(service, site, teapot(), teapot("30.00"), teapot("19.60"), price=True)
    tree = tree_of(client.get("/watches/1"))
    [chart] = tree.select(".chart svg")
    assert chart.attr("aria-label") == "price went from 24.50 to 19.60. Lowest 19.60, highest 30.00."
    assert client.get("/watches/1/history.csv").text.count("\n") == 4
    evidence = client.get(tree.select_one("[href$='evidence.zip']").attr("href"))
    assert zipfile.ZipFile(io.BytesIO(evidence.content)).read("page.html") == teapot("19.60").encode()


def test_what_a_watch_ignores_is_shown_with_its_reason_and_can_be_undone(client, service, site):
    visits = iter(range(1000, 2000))

    def counting(_):
        return teapot(below=f"<p>Seen {next(visits)} times</p>")

    watch_through(service, site, counting, counting, ignore=["footer"])
    overview = client.get("/watches/1")
    assert "within two weeks.” You asked for this" in text_of(overview, ".rows")
    assert "Learned: it is new at every fetch" in text_of(overview, ".rows")
    submit(client, overview, "[action*=masks]")
    submit(client, overview, "[action$=unignore]")
    watch = service.watches.get(1)
    assert (watch.options.ignore, [mask.disabled for mask in watch.page.masks]) == ((), [True])


def test_a_page_that_alerts_often_earns_a_suggestion(client, service, site):
    watch_through(service, site, *(teapot(f"{price}.00") for price in range(20, 26)))
    assert "This page changes often" in text_of(client.get("/watches/1"))


def test_a_changed_page_of_a_site_leads_to_its_comparison(client, service, site):
    site["/shop/a"] = teapot()
    watch = watch_through(service, site, teapot(below='<a href="/shop/a">More</a>'), path="/shop/", site=True)
    site["/shop/a"] = teapot("19.60")
    check(service, watch)
    link = tree_of(client.get("/watches/1")).select_one("[href*=site-change]")
    assert "24.50 → 19.60" in text_of(client.get(link.attr("href")), "h1")


def test_a_first_version_is_shown_by_itself_and_can_be_pinned(client, service, site):
    watch = watch_through(service, site, teapot())
    submit(client, client.get("/watches/1/compare"), "[action$=pin]")
    assert service.history.version(watch).pinned


@pytest.fixture
def secretive(service, site):
    return watch_through(
        service,
        site,
        teapot(),
        auth="ann:SECRET-1",
        headers={"X-Key": "SECRET-2", "X-Other": "SECRET-3"},
        cookies="127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tSECRET-4\n",
        notify=[f"{Hook(site, f'/SECRET-{number}').url}" for number in (5, 6)],
        ignore_regex=[" two  spaces "],
        fields={"price": "24.50"},
        template="\n{{ name }}\n",
        tags=["a", "b c"],
    )


def test_secrets_are_never_shown_and_saving_an_untouched_form_changes_nothing(client, service, secretive):
    for path in ("/", "/watches", "/watches/1", "/watches/1/edit", "/watches/1/clone", "/settings"):
        assert "SECRET" not in client.get(path).text
    assert "Nothing was changed" in text_of(submit(client, client.get("/watches/1/edit")))
    assert service.watches.get(1).options == secretive.options


def test_an_edit_replaces_and_clears_secrets_one_by_one(client, service, secretive):
    submit(
        client,
        client.get("/watches/1/edit"),
        auth="",
        headers="X-Key: (hidden)\r\nX-New: 1",
        kept_target="1",
        kept_field="",
    )
    options = service.watches.get(1).options
    assert (options.auth, options.headers) == (None, {"X-Key": "SECRET-2", "X-New": "1"})
    assert (options.notify, options.follows_fields) == (secretive.options.notify[1:], False)


@pytest.mark.parametrize("purpose", ["edit", "clone"])
def test_hidden_secrets_cannot_be_sent_to_another_server(client_with, secretive, purpose):
    client = client_with(allow_private="127.0.0.1")
    with Site() as other:
        for typed in ({"url": other.url()}, {"proxy": other.url()}):
            assert "retype or clear it" in submit(client, client.get(f"/watches/1/{purpose}"), **typed).text
        assert not other.requests


def test_a_clone_keeps_the_secrets_and_the_trust_but_not_the_history(client_with, service, secretive):
    client = client_with(allow_private="")
    assert "Clay teapot (copy)" in text_of(submit(client, client.get("/watches/1/clone")), "h1")
    clone = service.watches.get(2)
    assert (clone.options.auth, set(clone.trusted), clone.error) == (
        "ann:SECRET-1",
        set(secretive.trusted),
        None,
    )
    assert len(service.history.versions(clone)) == 1


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"every": "sometimes"}, "sometimes"),
        ({"max_pages": "many"}, "whole number"),
        ({"headers": "SECRET"}, "Header 1 has no colon"),
        ({"select": "p["}, "not a valid CSS selector"),
        ({"template": "{{ ''.__class__.__mro__ }}"}, "template"),
        ({"url": "file:///etc/hosts"}, "not an http"),
    ],
)
def test_a_bad_edit_is_refused_with_its_reason(client, service, site, typed, reason):
    before = watch_through(service, site, teapot())
    form = client.get("/watches/1/edit")
    client.headers.update(HTMX)
    answer = submit(client, form, **typed)
    assert (answer.status_code, service.watches.get(1)) == (400, before)
    assert reason in answer.text


def test_a_target_is_added_tested_and_removed_without_being_shown(client, service, site):
    hook = Hook(site, "/SECRET")
    settings = submit(client, client.get("/settings?tag=tea"), "[action$=targets]", target=hook.url)
    assert "SECRET" not in settings.text
    assert "The test was delivered" in text_of(submit(client, settings, "[action$=test]"))
    assert len(hook.messages) == 1
    submit(client, settings, "[action$=defaults]", quiet_hours="22:00-07:00")
    assert service.defaults.get("tea").to_json() == {"notify": [hook.url], "quiet_hours": "22:00-07:00"}
    submit(client, settings, "[action$=remove]")
    assert service.defaults.get("tea").notify == ()


def test_a_private_target_is_refused(client, service):
    with Site() as other:
        assert client.post("/settings/targets", data={"target": Hook(other).url}).status_code == 400
    assert service.defaults.all() == {}


def test_a_token_is_shown_once(client, service):
    made = client.post("/settings/tokens", data={"name": "My reader", "scope": "feeds"})
    secret = re.search(r"changes\.atom\?token=([\w-]+)", made.text)[1]
    assert service.tokens.grants(secret, TokenScope.FEEDS)
    settings = client.get("/settings")
    assert "My reader" in settings.text
    assert secret not in settings.text
    submit(client, settings, "[action$=revoke]")
    assert not service.tokens.grants(secret, TokenScope.FEEDS)


def test_the_inbox_goes_on_to_older_alerts_and_a_page_past_its_end_is_the_first(
    client, service, site, monkeypatch
):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    watch_through(service, site, *(teapot(f"{price}.00") for price in (11, 12, 13, 14)))
    first, second, beyond = (client.get("/", params={"page": number}) for number in (1, 2, 10**30))
    assert [text_of(each, ".pager") for each in (first, second)] == ["Page 1 Older", "Newer Page 2"]
    assert "11.00" in text_of(second, ".inbox-items")
    assert "11.00" not in text_of(first, ".inbox-items")
    assert text_of(beyond, ".inbox-items") == text_of(first, ".inbox-items")


def test_a_screen_gives_no_advice_that_is_meant_for_the_command_line(client, service, site):
    assert "There is no watch 7: it may have been removed." in client.get("/watches/7").text
    watch_through(service, site, teapot(), price=True)
    refused = submit(client, client.get("/watches/1/edit"), site="on").text
    assert "“Watch the pages under this address too” compares whole pages" in refused


def test_the_web_shows_the_kinds_that_a_check_left_out(client, service, site):
    client.post("/api/v1/watches", json={"url": site.url()})
    for style in "abc":
        site["/"] = f"<title>Plots</title><h1>Plots</h1><p class={style}>Rent is 40 a year</p></html>"
        list(service.check(service.to_check(everything=True), details=False))

    assert client.get("/api/v1/events/2").json()["kinds"] == ["cosmetic"]
    assert client.get("/watches/1?markup=1").text.count("1 cosmetic change") == 2


def test_a_box_among_the_options_follows_the_pages_list(client, service, site):
    watch_through(service, site, teapot())
    submit(client, client.get("/watches/1/edit"), "form:has([name=items])", items="on")
    assert service.watches.get(1).options.items
