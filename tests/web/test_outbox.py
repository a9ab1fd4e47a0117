"""Undelivered notifications, as the command, the API and the web app show and send them."""

import json
from base64 import b64encode

import pytest

from sitesift.engine.target_delivery import MAX_REFUSALS
from tests.service.test_routing import quiet_hours
from tests.shop import Hook, teapot
from tests.sites import Response
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, submit, text_of, watch_through


@pytest.fixture
def hook(site):
    return Hook(site)


@pytest.fixture
def set_aside(service, site, hook):
    """The id of a message that the hook has refused too often."""
    hook.status = 413
    watch_through(service, site, teapot(), *[teapot("19.00")] * MAX_REFUSALS, notify=[hook.url])
    [message] = service.notifications.pending(set_aside=True)
    return message.id


@pytest.fixture
def held(service, site, hook):
    """A watch with a message that waits for quiet hours to end."""
    options = {"notify": [hook.url], "quiet_hours": quiet_hours(-1, 3)}
    return watch_through(service, site, teapot(), teapot("19.00"), **options)


def test_the_command_shows_and_resends_what_is_set_aside(cli, hook, set_aside):
    listed = cli("notify", "pending")
    assert ("set aside: " in listed.out, "413" in listed.out, "notify resend" in listed.err) == (True,) * 3
    assert json.loads(cli("notify", "pending", "--json").out)["set_aside"] is True
    assert "1 refused and set aside" in cli("doctor").out
    assert "1 notification refused and set aside" in cli("check").err
    failed = cli("notify", "resend", set_aside)
    assert (failed.status, "stays set aside" in failed.err, "413" in failed.err) == (2, True, True)
    hook.status = 200
    assert cli("notify", "retry").out == "Delivered 0 notifications\n"
    assert (cli("notify", "resend").status, cli("notify", "resend", set_aside + 1).status) == (2, 2)
    assert cli("notify", "resend", "--all").out == "Delivered 1 notification\n"
    assert (len(hook.messages), cli("notify", "pending").out) == (1, "")


def test_the_api_shows_and_resends_what_is_set_aside(client, hook, set_aside):
    resend = f"{API}/notifications/{set_aside}/resend"
    hook.status = 503
    assert "503" in refusal(client.post(resend), 422)
    [listed] = client.get(f"{API}/notifications").json()["items"]
    assert (listed["set_aside"], listed["retry_at"]) == (True, None)
    hook.status = 200
    assert (client.post(resend).status_code, len(hook.messages)) == (204, 1)
    assert "not set aside" in refusal(client.post(resend), 404)


def test_the_app_shows_and_resends_what_is_set_aside(client, hook, set_aside):
    assert "Notifications are not delivered" in text_of(client.get("/"), ".notice")
    settings = client.get("/settings")
    assert ("Set aside" in text_of(settings, "#outbox"), "413" in text_of(settings, "#outbox")) == (
        True,
        True,
    )
    hook.status = 200
    after = text_of(submit(client, settings, "#outbox form[action$='/resend']"))
    assert ("was delivered" in after, "Set aside" in after, len(hook.messages)) == (True, False, 1)


def test_the_recipient_that_fails_is_hinted_at_and_not_shown(cli, client, service, site):
    site["/"] = lambda request: Response("{}", 403 if b"secret-0042" in request.body else 200)
    target = f"ntfy://127.0.0.1:{site.port}/secret-0042/other"
    watch_through(service, site, teapot(), teapot("19.00"), notify=[target])
    views = (
        cli("notify", "pending").out,
        client.get(f"{API}/notifications").text,
        client.get("/settings").text,
    )
    assert [("…0042" in view, "secret-" in view) for view in views] == [(True, False)] * 3


def test_try_now_sends_what_is_held(client, hook, held):
    assert "Delivered 1 notification" in text_of(
        submit(client, client.get("/settings"), "#outbox header form")
    )
    assert len(hook.messages) == 1


def test_the_api_sends_what_is_held_only_when_it_is_asked_to(client, held):
    answers = [client.post(f"{API}/notifications/retry{query}").json() for query in ("", "?held=true")]
    assert answers == [{"delivered": 0}, {"delivered": 1}]


def test_the_command_sends_what_is_held_or_says_that_it_failed(cli, hook, held):
    hook.status = 503
    assert cli("notify", "retry").status == 2
    hook.status = 200
    assert cli("notify", "retry")[:2] == (0, "Delivered 1 notification\n")


@pytest.mark.parametrize("way", ["edit", "edit screen", "defaults", "settings", "untag"])
def test_removing_a_target_says_what_was_dropped(cli, client, service, hook, held, way):
    if not way.startswith("edit"):
        service.defaults.edit("tea", notify=hook.url)
        service.watches.edit(held, None, {"notify": None, "tags": "tea"})
    said = {
        "edit": lambda: cli("edit", held.id, "--unset", "notify").err,
        "edit screen": lambda: text_of(
            submit(client, client.get(f"/watches/{held.id}/edit"), kept_target=[])
        ),
        "defaults": lambda: cli("defaults", "--tag", "tea", "--unset", "notify").err,
        "settings": lambda: text_of(client.post("/settings/targets/0/remove", data={"tag": "tea"})),
        "untag": lambda: text_of(
            client.post("/watches", data={"action": "untag", "tag": "tea", "ids": held.id})
        ),
    }[way]()
    assert "Dropped 1 undelivered notification for a removed target" in said
    assert service.notifications.count() == 0


def test_a_target_with_a_corrected_password_takes_over_the_queue(service, site, hook):
    wrong, right = (hook.url.replace("://", f"://ann:{password}@") for password in ("tae", "tea"))
    hook.status = 401
    watch = watch_through(service, site, teapot(), teapot("19.60"), notify=[wrong])

    service.watches.edit(watch, None, {"notify": [right]})
    hook.status = 200
    check(service, watch)

    assert len(hook.messages) == 1
    assert site.hits("/hook")[-1].headers["authorization"] == f"Basic {b64encode(b'ann:tea').decode()}"
