"""What a front end gets from the service whether it asks or not. import-linter checks its imports."""

import ast
from pathlib import Path

import pytest

import sitesift
from sitesift import InputError
from sitesift.errors import DeliveryError
from sitesift.importers import export_watches, import_files
from sitesift.model.options import WatchOptions
from sitesift.service import Service, describe_options
from sitesift.settings import Settings
from tests.shop import Hook, teapot

LISTED = "http://127.0.0.2:9/"  # The web may name it. Nothing is fetched from it.


@pytest.fixture
def owner():
    with Service.open(settings=Settings(allow_private="127.0.0.2", host_delay=0, confirm_delay=0)) as service:
        yield service


@pytest.fixture
def web(owner):
    return owner.for_the_web()


@pytest.fixture
def watch(owner, site):
    return owner.watches.add_one(site.url(), WatchOptions(auth="me:sesame"))[0]


def public_values(thing):
    return [value for name, value in vars(thing).items() if not name.startswith("_")]


def test_no_public_attribute_leads_to_the_store(owner):
    parts = [part for part in public_values(owner) if hasattr(part, "__dict__")]
    values = [*public_values(owner), *(value for part in parts for value in public_values(part))]
    assert [value for value in values if type(value).__module__.startswith("sitesift.store")] == []


@pytest.mark.parametrize("package", ["api", "cli", "mcp", "web"])
def test_no_front_end_reads_a_private_attribute_of_the_service(package):
    used = {
        node.attr
        for path in (Path(sitesift.__file__).parent / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute)
    }
    assert used & {"_store", "_database", "_key_values", "_policy", "_url"} == set()


@pytest.mark.parametrize("operation", ["edit", "clone"])
@pytest.mark.parametrize(
    ("url", "changes", "reason"),
    [
        (None, {"method": "POST"}, "its method cannot be changed"),
        (None, {"proxy": "127.0.0.1:9"}, "proxy is a private address"),
        (LISTED, {}, "would go to another server"),
        (None, {"cookies": "(hidden)"}, "secret that is not stored"),
    ],
)
def test_the_web_cannot_misuse_what_the_owner_gave_a_watch(web, watch, operation, url, changes, reason):
    with pytest.raises(InputError, match=reason):
        getattr(web.watches, operation)(watch, url, changes)
    assert web.watches.search() == [watch]


def test_a_placeholder_from_the_web_keeps_its_secret(owner, web, watch, site):
    assert web.watches.edit(watch, None, describe_options(watch.options)).options == watch.options
    defaults = owner.defaults.edit(notify=[Hook(site).url])
    assert web.defaults.edit(**describe_options(defaults)) == defaults
    with pytest.raises(InputError, match="secret that is not stored"):
        web.watches.add([LISTED], WatchOptions(auth="(hidden)"))


def test_an_upload_may_move_a_secret_that_it_gives_in_full(owner, web, watch):
    moved = export_watches(owner, secrets=True).replace(watch.url, LISTED)
    import_files(web, {"watches.yaml": moved.encode()})
    assert [(each.url, each.options.auth) for each in web.watches.search()] == [(LISTED, "me:sesame")]


def test_targets_and_pending_messages_come_without_their_secrets(owner, web, site):
    site["/"] = teapot()
    watch = owner.watches.add_one(site.url(), WatchOptions(notify=(site.url("/sesame"),)))[0]
    owner.check_now([watch])
    site["/"] = teapot("21.00")
    owner.check_now([watch])

    [target], [message] = web.notifications.targets_of(watch), web.notifications.pending()
    assert str(target) == message.target == site.url("/") + "…"
    with pytest.raises(DeliveryError, match="HTTP 404") as refusal:
        target.send_test()
    assert "sesame" not in f"{target!r} {message!r} {refusal.value}"
