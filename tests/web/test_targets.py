"""Notification targets in the app: their forms, names and ids."""

import json
from base64 import b64encode
from dataclasses import replace

import pytest

from sitesift.service import Service
from sitesift.settings import Settings
from tests.mail import Mailbox
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.web.helpers import submit, text_of, tree_of, watch_through
from tests.web.phone import PHONE, expect, is_in_view

PASSWORD = " p@ss:/?#&%41 +wörd☕ "


@pytest.fixture
def service(clock):
    """Mail servers have ports of their own."""
    settings = replace(Settings.from_environment(), allow_private="127.0.0.1")
    with Service.open(settings=settings, clock=clock) as service:
        yield service


@pytest.fixture
def tls(authority, tmp_path, monkeypatch):
    (tmp_path / "ca.pem").write_text(authority.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    return authority.server


def mail_form(mailbox, **typed):
    user, password = mailbox.login or ("", "")
    form = {"host": "127.0.0.1", "port": mailbox.port, "mode": "starttls", "to": "reader@example.com"}
    return form | {"user": user, "password": password} | typed


def post(client, kind, typed):
    return client.post(f"/settings/targets?kind={kind}", data=typed, headers={"HX-Request": "true"})


def names(client, path="/settings"):
    return [name.text for name in tree_of(client.get(path)).select(".targets b")]


def test_the_first_watch_asks_for_a_target_and_its_alert_comes_by_starttls_with_a_login(tab, site, tls):
    site["/teapot"] = teapot()
    tab.set_viewport_size(PHONE)
    tab.goto("/")
    tab.get_by_label("Address of the page").fill(site.url("/teapot"))
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Start watching").click()
    tab.locator("#first-target").get_by_text("E-mail", exact=True).click()
    form = tab.get_by_role("form", name="E-mail")
    with Mailbox(tls, ("me@example.com", PASSWORD)) as mailbox:
        for name, value in mail_form(mailbox).items():
            if name != "mode":
                form.locator(f"[name={name}]").fill(str(value))
        form.get_by_role("button", name="Send a test").click()
        assert is_in_view(form.get_by_text("The test was delivered"))

        mailbox.login = ("me@example.com", "another")
        form.get_by_role("button", name="Send a test").click()
        assert is_in_view(form.get_by_text("refused the login"))
        expect(tab.get_by_text("was delivered")).to_have_count(0)

        mailbox.login = ("me@example.com", PASSWORD)
        form.get_by_role("button", name="Add target").click()
        expect(tab.locator(".facts")).to_contain_text("E-mail to reader@example.com")
        expect(tab.locator("#first-target")).to_have_count(0)
        assert "p%40ss" not in tab.content()
        site["/teapot"] = teapot("19.60")
        tab.get_by_role("button", name="Check now").click()
        expect(tab.locator(".flash")).to_contain_text("19.60")
    assert "19.60" in mailbox.subjects["reader@example.com"][-1]
    assert mailbox.messages[-1]["From"] == "me@example.com"


def test_the_prompt_can_be_declined_and_is_for_the_first_watch_only(client, client_with, service, site):
    watch_through(service, site, teapot())
    assert "Where should" not in submit(client, client.get("/watches/1"), "[action$=decline]").text
    assert "Where should" in client_with().get("/watches/1").text
    watch_through(service, site, teapot(), path="/other")
    assert "Where should" not in client_with().get("/watches/2").text


@pytest.mark.parametrize("password", ["plain", PASSWORD])
@pytest.mark.parametrize("lacking", ["PLAIN", "LOGIN"])
def test_a_mail_server_may_offer_either_way_to_log_in(client, tls, lacking, password):
    with Mailbox(tls, ("me", password), auth_exclude_mechanism=[lacking]) as mailbox:
        assert "was delivered" in post(client, "email", mail_form(mailbox, test=1)).text
        refused = post(client, "email", mail_form(mailbox, test=1, password=f"{password}!")).text
    assert ("refused the login" in refused, len(mailbox.messages), names(client)) == (True, 1, [])


def test_mail_is_not_sent_unencrypted_or_to_a_server_that_cannot_be_verified(client, authority):
    with Mailbox() as plain, Mailbox(authority.server) as unknown:
        assert "offers no STARTTLS" in post(client, "email", mail_form(plain, test=1)).text
        assert "certificate verify failed" in post(client, "email", mail_form(unknown, test=1)).text
    assert plain.messages == unknown.messages == []


@pytest.mark.parametrize("password", ["plain", PASSWORD])
def test_mail_goes_over_ssl_with_a_login(client, tls, password):
    with Mailbox(login=("me", password), implicit_tls=tls) as mailbox:
        assert "was delivered" in post(client, "email", mail_form(mailbox, mode="ssl", test=1)).text
        refused = post(client, "email", mail_form(mailbox, mode="ssl", test=1, password="wrong")).text
    assert ("refused the login: 535 5.7.8" in refused, len(mailbox.messages)) == (True, 1)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"mode": "ssl"}, "the mail server does not speak SSL/TLS on this port: try STARTTLS"),
        ({"mode": "insecure"}, "the mail server takes no login on this port, or only with encryption"),
        ({"user": "", "password": ""}, "the mail server refused the mail: 530 5.7.0 Authentication required"),
        ({"to": "gone@example.com"}, "the mail server refused a recipient: 550 5.1.1 No such user"),
    ],
)
def test_a_failed_mail_is_explained_in_plain_words(client, tls, typed, reason):
    with Mailbox(tls, ("me", "s3cret")) as mailbox:
        mailbox.unknown = {"gone@example.com"}
        assert (
            post(client, "email", mail_form(mailbox, test=1, **typed)).text == f"The test failed: {reason}."
        )


def test_mail_reaches_exactly_the_addresses_that_were_typed(client):
    typed = """o'neil@example.com; "Doe, Jo" <jo@example.com> Pat O'Hara <o'hara@example.com>"""
    with Mailbox() as mailbox:
        post(client, "email", mail_form(mailbox, mode="insecure", to=typed, test=1))
    assert list(mailbox.subjects) == ["o'neil@example.com", "jo@example.com", "o'hara@example.com"]
    assert mailbox.messages[0]["From"] == "o'neil@example.com"


def edit(client, path, **typed):
    [link] = tree_of(client.get(path)).select(".targets a")
    return submit(client, client.get(link.attr("href")), ".target-form", **typed)


def test_a_mistyped_recipient_is_corrected_and_gets_what_waited(tab, client, service, site, tls):
    with Mailbox(tls, ("me", PASSWORD)) as mailbox:
        mailbox.unknown = {"bbo@example.com"}
        post(client, "email", mail_form(mailbox, to="ann@example.com, bbo@example.com"))
        watch_through(service, site, teapot(), teapot("19.60"))
        tab.set_viewport_size(PHONE)
        tab.goto("/settings")
        tab.get_by_role("link", name="Edit").click()
        expect(tab.get_by_label("Password")).to_have_value("(hidden)")
        tab.locator("[name=to]").fill("ann@example.com, bob@example.com")
        tab.get_by_role("button", name="Save", exact=True).click()
        expect(tab.locator(".flash")).to_have_text("Saved “E-mail to ann@example.com, bob@example.com”.")
        client.post("/settings/outbox/retry")
    assert {to: len(subjects) for to, subjects in mailbox.subjects.items()} == {
        "ann@example.com": 1,
        "bob@example.com": 1,
    }


def test_the_others_do_not_get_again_what_waited_for_a_recipient_that_is_taken_off(client, service, site):
    with Mailbox() as mailbox:
        mailbox.unknown = {"gone@example.com"}
        post(client, "email", mail_form(mailbox, mode="insecure", to="ann@example.com, gone@example.com"))
        watch_through(service, site, teapot(), teapot("19.60"))
    assert "Dropped 1 undelivered" in text_of(edit(client, "/settings", to="ann@example.com"), ".flash")
    assert service.notifications.pending() == []


@pytest.mark.parametrize(
    ("owner", "path"),
    [({}, "/settings"), ({"tag": "tea"}, "/settings?tag=tea"), ({"watch": 1}, "/watches/1/targets")],
)
def test_a_corrected_webhook_keeps_its_name_and_its_queue(client, service, site, owner, path):
    watch_through(service, site, teapot(), tags="tea")
    post(client, "webhook", {"address": site.url("/SECRET"), "name": "Home"} | owner)
    site["/teapot"] = teapot("19.60")
    client.post("/watches/1/check")
    assert "Nothing was changed" in edit(client, path).text
    assert text_of(edit(client, path, address=site.url("/right")), ".flash") == "Saved “Home”."
    site["/right"] = Response("{}")
    client.post("/settings/outbox/retry")
    [request] = site.hits("/right")
    assert "19.60" in json.loads(request.body)["title"]


def test_try_now_owns_up_to_a_recipient_that_was_not_reached(client, service, site):
    service.defaults.edit(digest="weekly")
    with Mailbox() as mailbox:
        mailbox.unknown = {"gone@example.com"}
        post(client, "email", mail_form(mailbox, mode="insecure", to="ann@example.com, gone@example.com"))
        watch_through(service, site, teapot(), teapot("19.60"))
        said = text_of(client.post("/settings/outbox/retry"), ".flash")
    assert said == "Delivered 1 notification. 1 could not be."


def test_an_edit_that_was_left_open_undoes_nothing(client, service, site):
    post(client, "webhook", {"address": site.url("/a")})
    stale = client.get(f"/settings/targets/{service.targets.of('')[0].id}")
    edit(client, "/settings", name="Newer")
    submit(client, stale, ".target-form", address=site.url("/b"))
    assert "removed or changed" in submit(client, stale, ".target-form", address=site.url("/c")).text
    assert (names(client), service.defaults.get().notify) == (["Newer"], (site.url("/b"),))


def test_a_name_that_comes_back_with_its_target_stays_apart(client, site):
    post(client, "webhook", {"address": site.url("/a")})
    submit(client, client.get("/settings"), "[action$=remove]")
    for path in ("/b", "/a"):
        post(client, "webhook", {"address": site.url(path)})
    assert names(client) == ["Webhook", "Webhook 2"]


def test_a_topic_on_an_ntfy_server_of_ones_own_gets_its_login(client, site):
    site["/"] = Response("{}")
    post(client, "ntfy", {"topic": site.url("/tea"), "user": "me", "password": PASSWORD})
    assert "delivered to “ntfy”" in text_of(submit(client, client.get("/settings"), "[action$=test]"))
    [request] = site.hits("/")
    assert request.headers["authorization"] == f"Basic {b64encode(f'me:{PASSWORD}'.encode()).decode()}"
    assert json.loads(request.body)["topic"] == "tea"


def test_remove_in_a_stale_tab_never_removes_another_target(tab, service, site):
    first, second, third = (Hook(site, f"/{number}").url for number in range(3))
    service.defaults.edit(notify=[first, second, third])
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto("/settings")
    service.defaults.edit(notify=[second, third])
    rows = tab.locator(".targets > li")

    rows.nth(0).get_by_role("button", name="Remove").click()
    expect(rows.nth(0)).to_contain_text("That target has been removed")
    rows.nth(1).get_by_role("button", name="Remove").click()
    expect(tab.locator(".flash")).to_contain_text("Removed")
    assert service.defaults.get().notify == (third,)


def test_a_failed_test_takes_the_earlier_success_away_and_a_target_is_renamed(tab, service, site):
    hook = Hook(site)
    service.defaults.edit(notify=hook.url)
    tab.goto("/settings")
    tab.get_by_role("link", name="Edit").click()
    tab.get_by_label("Name").fill("Home server")
    tab.keyboard.press("Enter")
    expect(tab.locator(".flash")).to_contain_text("Saved “Home server”")
    assert service.defaults.get().notify == (hook.url,)
    tab.locator(".targets").get_by_role("button", name="Send a test").click()
    expect(tab.locator(".flash")).to_have_text("The test was delivered to “Home server”.")
    hook.status = 500
    tab.locator(".targets").get_by_role("button", name="Send a test").click()
    expect(tab.locator(".targets")).to_contain_text("error=500")
    expect(tab.get_by_text("was delivered")).to_have_count(0)


def test_targets_that_were_stored_with_no_name_differ_and_keep_their_ids(client, client_with, service):
    urls = [f"mailto://127.0.0.1?from=a@example.com&to=reader{number}@example.com" for number in (1, 2)]
    service.defaults.edit(notify=urls)
    before = names(client)
    assert len(set(before)) == 2
    assert before[0].startswith("E-mail to rea…@example.com (")
    service.defaults.edit(notify=urls[::-1])
    assert names(client_with()) == before[::-1]


def test_names_stay_apart_and_a_target_is_not_added_twice(client, site):
    for path in ("/a", "/b"):
        post(client, "webhook", {"address": site.url(path)})
    again = client.post("/settings/targets", data={"target": site.url("/b")})
    assert (again.status_code, "here already, as “Webhook 2”" in text_of(again, ".flash")) == (200, True)
    assert "is called" in post(client, "webhook", {"address": site.url("/c"), "name": "webhook"}).text
    assert names(client) == ["Webhook", "Webhook 2"]


def test_a_name_shows_wherever_its_target_is_mentioned(cli, client, service, site):
    hook = Hook(site, "/SECRET")
    hook.status = 503
    watch = watch_through(service, site, teapot())
    post(client, "", {"target": hook.url, "name": "<b>Home", "watch": watch.id})
    site["/teapot"] = teapot("19.60")
    service.check_now([watch])
    for path in ("/", "/settings", "/watches/1", "/watches/1/edit", "/watches/1/targets"):
        assert "<b>Home" in text_of(client.get(path)), path
        assert "SECRET" not in client.get(path).text
    assert client.get("/api/v1/notifications").json()["items"][0]["target_name"] == "<b>Home"
    assert "<b>Home" in cli("notify", "pending").out
    removed = text_of(submit(client, client.get("/watches/1/targets"), "[action$=remove]"), ".flash")
    assert "removed target (“<b>Home” at " in removed
    assert (service.watches.get(1).options.notify, service.defaults.all()) == ((), {})


def test_a_watchs_test_tries_every_target_and_says_which_failed(client, service, site):
    watch_through(service, site, teapot())
    for name, url in (("Gone", site.url("/gone")), ("Home", Hook(site).url)):
        post(client, "", {"target": url, "name": name})
    assert (
        "reached “Home”, but not “Gone”: HTTP 404"
        in client.post("/watches/1/test", headers={"HX-Request": "true"}).text
    )
