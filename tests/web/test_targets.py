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
        assert "STARTTLS extension not supported" in post(client, "email", mail_form(plain, test=1)).text
        assert "certificate verify failed" in post(client, "email", mail_form(unknown, test=1)).text
    assert plain.messages == unknown.messages == []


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
    tab.get_by_text("Rename").click()
    tab.keyboard.type("Home server\n")
    expect(tab.locator(".flash")).to_contain_text("to “Home server”")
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
    assert "here already, as “Webhook 2”" in post(client, "webhook", {"address": site.url("/b")}).text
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
