"""The app says what happened, never more, and where it can be seen."""

import pytest

from sitesift.model.watches import FAILURES_TO_BREAK
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.web.helpers import check, submit, text_of, tree_of, watch_through
from tests.web.phone import PHONE, expect, is_in_view


def flash_of(response):
    flash = tree_of(response).select_one(".flash")
    return flash.attr("class").split()[-1], flash.text


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/settings/defaults", "Nothing was changed."),
        ("/settings/retention", "Nothing was changed."),
        ("/watches/1/edit", "Nothing was changed."),
        ("/settings/outbox/retry", "No notification is waiting any more."),
        ("/settings/outbox/resend", "No notification is set aside any more."),
    ],
)
def test_an_action_with_nothing_to_do_says_so(client, service, site, path, said):
    watch_through(service, site, teapot())
    assert flash_of(client.post(path, data={"tag": ""})) == ("info", said)


def test_a_retry_that_partly_fails_is_not_green(client, service, site):
    hooks = Hook(site, "/a"), Hook(site, "/b")
    hooks[0].status = hooks[1].status = 503
    watch_through(service, site, teapot(), teapot("19.60"), notify=[hook.url for hook in hooks])
    assert "error=503" in client.post("/settings/outbox/retry").text
    hooks[0].status = 200
    assert flash_of(client.post("/settings/outbox/retry")) == (
        "warn",
        "Delivered 1 notification. 1 could not be.",
    )


def test_a_mute_from_a_tag_is_shown_and_leads_to_where_it_is_set(client, service, site):
    watch_through(service, site, teapot(), tags="tea", notify=Hook(site).url)
    service.defaults.edit("tea", muted=True)
    shown = client.get("/watches/1")
    assert "Muted by the tag “tea”" in text_of(shown, ".notice")
    assert tree_of(shown).select_one(".notice a").attr("href") == "/settings?tag=tea"
    assert not tree_of(shown).select("[name=action][value$=mute]")
    assert flash_of(client.post("/watches/1/test"))[0] == "warn"
    submit(client, client.get("/settings?tag=tea"), ".notice form")
    assert "Muted" not in text_of(client.get("/watches/1"))


def test_a_stale_unpin_says_that_nothing_was_pinned(client, service, site):
    watch_through(service, site, teapot())
    answer = client.post("/watches/1/versions/1/pin", data={"pinned": False})
    assert flash_of(answer) == ("info", "It was not pinned.")


def test_the_inbox_shows_why_a_watch_is_broken_now(client, service, site):
    watch = watch_through(service, site, teapot(), *[Response("", 500)] * FAILURES_TO_BREAK)
    site["/teapot"] = Response("", 404)
    assert flash_of(client.post("/watches/1/check"))[0] == "warn"
    for part in (".notice", ".inbox-items"):
        assert [f"HTTP {code}" in text_of(client.get("/"), part) for code in (404, 500)] == [True, False]
    site["/teapot"] = teapot()
    check(service, watch)
    assert "HTTP 500" in text_of(client.get("/"), ".inbox-items")


def test_mark_all_read_leaves_an_alert_that_came_since(client, service, site):
    watch = watch_through(service, site, teapot(), teapot("21.00"))
    inbox = client.get("/")
    site["/teapot"] = teapot("19.60")
    check(service, watch)
    assert "19.60" in text_of(submit(client, inbox, "[action$=read]"), ".unread")
    assert service.events.count_unread() == 1


def test_an_alert_that_could_not_be_marked_stays_unread(tab, service, site):
    watch = watch_through(service, site, teapot(), teapot("21.00"))
    tab.goto("/")
    service.watches.remove([watch])
    tab.get_by_role("button", name="Unread").click()
    expect(tab.locator("#toast")).to_contain_text("could not be marked read")
    expect(tab.locator("li.unread")).to_have_count(1)


def test_a_flash_is_in_view_after_a_tap_far_down_the_same_page(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("/settings")
    tab.get_by_label("Days to keep").fill("7")
    tab.locator("#retention").get_by_role("button", name="Save").click()
    assert is_in_view(tab.locator(".flash"))


def test_on_a_phone_the_faults_of_an_import_are_in_view(tab):
    tab.set_viewport_size(PHONE)
    tab.goto("/import")
    tab.get_by_text("Paste addresses instead").click()
    tab.locator("[name=pasted]").fill("http://127.0.0.1:1/private")
    tab.locator("#rehearse").click()
    assert is_in_view(tab.locator("#report").get_by_text("is a private address"))


@pytest.mark.parametrize(
    "path", ["/", "/add", "/watches", "/watches/1", "/watches/1/edit", "/settings", "/extract", "/import"]
)
def test_on_a_phone_every_forms_refusal_is_in_view(tab, service, site, path):
    watch_through(service, site, teapot(), teapot("21.00"), notify=Hook(site).url)
    service.defaults.edit(notify=site.url("/other"))
    tab.set_viewport_size(PHONE)
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(path)
    assert_refusals_in_view(tab, "form[hx-post]")


@pytest.mark.parametrize(("screen", "paths"), [("/add", ["/a"]), ("/extract", ["/a", "/b"])])
def test_on_a_phone_a_refusal_is_in_view_beside_a_shown_page(tab, site, screen, paths):
    site["/a"], site["/b"] = teapot(), teapot("19.60")
    tab.set_viewport_size(PHONE)
    tab.goto(screen)
    tab.locator("[autofocus]").fill("\n".join(map(site.url, paths)))
    tab.locator("main button.primary").first.click()
    tab.wait_for_url(f"**{screen}/**")
    assert_refusals_in_view(tab, "form[hx-post]")


def test_on_a_phone_a_refusal_is_in_view_in_a_dialog(tab, service, site):
    watch_through(service, site, teapot(), teapot("21.00"))
    tab.set_viewport_size(PHONE)
    tab.goto("/watches/1/compare")
    tab.locator("iframe[data-ready]").first.wait_for()
    tab.keyboard.type("ji")
    tab.locator("dialog form").wait_for()
    assert_refusals_in_view(tab, "dialog form")


def assert_refusals_in_view(tab, selector):
    """Send each of the forms to a server that refuses it at some length."""
    tab.route(
        "**/*", lambda route: route.fulfill(status=400, content_type="text/plain", body="Refused. " * 20)
    )
    forms = tab.locator(selector).all()
    assert forms
    for form in forms:
        form.evaluate(
            """form => {
                for (const fold of document.querySelectorAll("details.fold")) fold.open = true;
                form.previousElementSibling?.querySelector("[type=radio]")?.click();
                form.scrollIntoView();
                form.noValidate = true;
                form.requestSubmit();
            }"""
        )
        assert is_in_view(tab.get_by_text("Refused.").last), form.get_attribute("action")
        tab.evaluate("document.querySelectorAll('[data-error], #toast').forEach(e => e.replaceChildren())")
