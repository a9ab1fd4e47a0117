"""A form that was left open does not undo newer changes."""

from datetime import timedelta

import pytest

from sitesift.service import Retention
from tests.shop import Hook, teapot
from tests.web.helpers import submit, text_of, watch_through
from tests.web.phone import PHONE, expect, is_in_view
from tests.web.test_retention import history  # noqa: F401


def test_an_open_edit_form_applies_only_what_was_changed_in_it(tab, cli, service, site):
    first, second, third = (Hook(site, f"/{number}").url for number in range(3))
    watch = watch_through(service, site, teapot(), notify=[first, second], ignore_text=["old", "older"])
    tab.goto("/watches/1/edit")
    newer = {"notify": [third, second, first], "ignore_text": ["older", "old", "newer"], "tags": "tea"}
    service.watches.edit(watch, site.url("/moved"), newer | {"auth": "me:secret"})
    cli("edit", 1, "--every", "2h", "--mute")

    tab.get_by_label("Name", exact=True).fill("Pot")
    tab.get_by_text("Parts of the page").click()
    tab.get_by_label("Ignore lines that contain").fill("older\nmine")
    tab.get_by_text("targets, digests").click()
    tab.get_by_role("checkbox", name="Send to").first.uncheck()
    tab.get_by_role("button", name="Save").click()

    expect(tab.locator(".flash")).to_have_text("Saved.")
    saved = service.watches.get(1)
    assert saved.url == site.url("/moved")
    assert saved.options.to_json() == {
        "name": "Pot",
        "every": "2h",
        "muted": True,
        "tags": ["tea"],
        "auth": "me:secret",
        "notify": [third, second],
        "ignore_text": ["older", "newer", "mine"],
    }


@pytest.mark.parametrize(("choice", "every"), [("Save with mine", "5m"), ("Keep the newer", "3h")])
def test_when_both_changed_one_thing_the_user_chooses_and_loses_nothing(tab, service, site, choice, every):
    watch = watch_through(service, site, teapot())
    tab.set_viewport_size(PHONE)
    tab.goto("/watches/1/edit")
    service.watches.edit(watch, None, {"every": "2h"})
    tab.get_by_label("Name", exact=True).fill("Pot")
    tab.get_by_label("Check every").fill("5m")
    tab.get_by_role("button", name="Save").click()
    assert is_in_view(tab.get_by_text("“Check every” was changed to “2h”"))
    assert is_in_view(tab.locator("[data-conflict]"))
    assert service.watches.get(1).options.name is None

    service.watches.edit(watch, None, {"every": "3h"})
    tab.get_by_role("button", name=choice).click()
    expect(tab.get_by_text("“Check every” was changed to “3h”")).to_be_visible()
    tab.get_by_role("button", name=choice).click()
    expect(tab.locator(".flash")).to_have_text("Saved.")
    assert service.watches.get(1).options.to_json() == {"name": "Pot", "every": every}


def test_open_settings_keep_newer_defaults_and_retention(tab, service):
    tab.goto("/settings")
    service.defaults.edit(ignore_text="newer", quiet_hours="22:00-07:00")
    tab.get_by_text("Digests, quiet hours and ignores").click()
    tab.get_by_label("Ignore lines that contain").fill("mine")
    tab.get_by_role("button", name="Save").first.click()
    expect(tab.locator(".flash")).to_have_text("Saved.")
    assert service.defaults.get().to_json() == {
        "ignore_text": ["newer", "mine"],
        "quiet_hours": "22:00-07:00",
    }

    service.maintenance.set_retention(Retention(versions=50))
    tab.get_by_label("Days to keep").fill("7")
    tab.keyboard.press("Enter")
    expect(tab.locator(".flash")).to_contain_text("It deletes no version")
    assert service.maintenance.retention() == Retention(days=7, versions=50)


def test_a_secret_that_both_changed_is_a_conflict_that_shows_neither(client, service, site):
    watch = watch_through(service, site, teapot(), auth="me:SECRET-1")
    form = client.get("/watches/1/edit")
    service.watches.edit(watch, None, {"auth": "me:SECRET-2"})
    answer = submit(client, form, auth="me:SECRET-3")
    assert (answer.status_code, "SECRET" in answer.text) == (409, False)
    assert "“User and password” was changed." in answer.text


def test_a_field_that_was_added_since_is_not_dropped(client, service, site):
    watch = watch_through(service, site, teapot(), fields={"price": "24.50"})
    form = client.get("/watches/1/edit")
    newer = service.watches.edit(watch, None, {"fields": {"price": "24.50", "title": "Clay teapot"}})
    assert text_of(submit(client, form), ".flash") == "Nothing was changed."
    assert service.watches.get(1).options == newer.options


def test_a_yes_to_deleting_versions_does_not_cover_more_of_them(client, service, clock, history):  # noqa: F811
    asked = submit(client, client.get("/settings"), "#retention", days="15")
    clock.offset += timedelta(days=6)
    assert "delete 3 versions" in text_of(submit(client, asked, "#retention"), ".notice")
    assert (service.maintenance.retention(), history()) == (None, 4)


@pytest.mark.parametrize("opened", ["{", "[]", '{"sets": {"tags": 1}}'])
def test_a_damaged_snapshot_is_refused(client, opened):
    assert "reload the page" in client.post("/settings/defaults", data={"opened": opened}).text
