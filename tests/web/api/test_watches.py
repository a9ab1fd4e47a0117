import hashlib
import io
import json
import re
import zipfile
from dataclasses import fields
from pathlib import Path
from threading import Event

from sitesift.importers import import_files
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewVersion, NewWatch
from sitesift.model.pages import FetchResult, Page
from sitesift.service import TokenScope
from sitesift.service.internal import store_of
from tests.shop import Hook, teapot
from tests.sites import Site
from tests.web.api.calls import API, refusal
from tests.web.helpers import watch_through


def test_a_watch_is_added_once_checked_edited_paused_cloned_and_removed(client, site):
    site["/teapot"] = teapot("24.50")
    wanted = {"url": site.url("/teapot"), "options": {"fields": {"price": "24.50"}, "tags": ["tea"]}}
    first, again = (client.post(f"{API}/watches", json=wanted) for _ in range(2))
    assert (first.status_code, first.json()["new"], again.status_code, again.json()["new"]) == (
        201,
        True,
        200,
        False,
    )
    path = f"{API}/watches/{first.json()['id']}"

    site["/teapot"] = teapot("19.00")
    checked = client.post(f"{path}/check").json()
    assert (checked["alert"], checked["fields"], checked["previous_fields"]) == (
        True,
        {"price": "19.00"},
        {"price": "24.50"},
    )

    edited = client.patch(path, json={"options": {"every": "5m", "tags": None}}).json()
    assert (edited["every"], edited["tags"], edited["fields"]) == ("5m", [], {"price": "19.00"})
    assert [client.post(f"{path}/{verb}").json()["state"] for verb in ("pause", "resume")] == [
        "paused",
        "active",
    ]

    copy = client.post(f"{path}/clone", json={"options": {"name": "Spare"}}).json()
    assert (copy["name"], copy["every"]) == ("Spare", "5m")
    assert client.post(f"{API}/watches/{copy['id']}/check").json()["fields"] == {"price": "19.00"}

    assert client.delete(path).status_code == 204
    assert "no watch" in refusal(client.get(path), 404)


def test_answers_have_the_keys_and_values_that_the_command_line_prints(client, cli, service, site):
    (hook := Hook(site)).status = 500
    watch = watch_through(service, site, teapot("24.50"), teapot("19.00"), notify=hook.url)
    path = f"{API}/watches/{watch.id}"

    def printed(*arguments):
        return [json.loads(line) for line in cli(*arguments, "--json").out.splitlines()]

    def listed(path):
        return client.get(path).json()["items"]

    assert listed(f"{API}/watches") == printed("list") == [client.get(path).json()]
    assert listed(f"{path}/versions") == printed("history", watch.id, "--versions")[::-1]
    assert listed(f"{API}/notifications") == printed("notify", "pending") != []
    assert [client.get(f"{path}/diff").json()] == printed("compare", watch.id)
    for event, line in zip(listed(f"{API}/events"), printed("history", watch.id)[::-1], strict=True):
        assert event | {"hashes": line["hashes"]} == line
    assert client.post(f"{path}/check").json().keys() == printed("check", watch.id)[0].keys()


def test_every_option_is_in_the_schema_and_a_misspelt_one_is_named(client, site):
    schemas = client.get(f"{API}/openapi.json").json()["components"]["schemas"]
    assert list(schemas["WatchOptions"]["properties"]) == [option.name for option in fields(WatchOptions)]

    def refused(status, **options):
        return refusal(client.post(f"{API}/watches", json={"url": site.url(), "options": options}), status)

    assert "options.evry" in refused(422, evry="1h")
    assert "options.price" in refused(422, price="yes")
    assert "soon" in refused(400, every="soon")
    assert "JSON" in refusal(
        client.post(f"{API}/watches", content="{", headers={"Content-Type": "application/json"}), 422
    )


def test_following_next_gives_each_item_once_under_a_sub_path(client_with, service, site):
    service.watches.add(
        [site.url(f"/{word}/{n}") for n in range(5) for word in ("tea", "cake")], WatchOptions()
    )
    client = client_with(public_url="http://127.0.0.1/sift")
    following, sizes, urls = f"/sift{API}/watches?search=tea&limit=2", [], []
    while following:
        assert following.startswith("/sift/")
        listing = client.get(following).json()
        following, sizes = listing["next"], [*sizes, len(listing["items"])]
        urls += [watch["url"] for watch in listing["items"]]
    assert (sizes, urls) == ([2, 2, 1], [site.url(f"/tea/{n}") for n in range(5)])
    assert client.get(f"/sift{API}/openapi.json").json()["servers"] == [{"url": "/sift"}]
    assert "limit" in refusal(client.get(f"/sift{API}/watches?limit=501"), 422)


def test_a_token_opens_the_api_once_there_is_a_password(client_with, service):
    client = client_with(password="a long enough password")
    assert client.get(f"{API}/tags").status_code == 401
    token = service.tokens.make("script", TokenScope.API)
    assert client.get(f"{API}/tags", headers={"Authorization": f"Bearer {token}"}).json() == {
        "items": [],
        "next": None,
    }


def test_a_private_address_is_refused_wherever_it_is_named(client):
    with Site() as private:
        url = private.url("/")
        for path, sent in [
            ("/watches", {"url": url}),
            ("/learn", {"pages": [{"url": url}]}),
            ("/notifications/test", {"target": url}),
        ]:
            assert "private address" in refusal(client.post(API + path, json=sent), 400)


def test_a_slow_check_answers_202(client, service, site, monkeypatch):
    watch = watch_through(service, site, teapot("24.50"))
    monkeypatch.setattr("sitesift.service.check_runs.MAX_WAIT_SECONDS", 0)
    released = Event()
    site["/teapot"] = lambda _: released.wait(20) and teapot("19.00")
    assert client.post(f"{API}/watches/{watch.id}/check").status_code == 202
    released.set()


def test_a_mask_can_be_undone(client, service, site):
    visits = iter(range(10_000, 99_999, 1237))
    watch = watch_through(
        service, site, *[lambda _: teapot(below=f"<p>Visitor {next(visits)} today</p>")] * 2
    )
    [mask] = client.get(f"{API}/watches/{watch.id}").json()["masks"]
    answer = client.patch(f"{API}/watches/{watch.id}/masks/{mask['id']}", json={"undone": True})
    assert answer.json()["masks"] == [mask | {"undone": True}]


def test_events_are_filtered_and_marked_read(client, service, site):
    tea = watch_through(service, site, teapot("1.00"), teapot("2.00"), teapot("3.00"), tags="tea")
    watch_through(service, site, teapot("1.00"), teapot("2.00"), path="/other")

    def found(**query):
        return client.get(f"{API}/events", params=query).json()["items"]

    assert [
        len(found(**query))
        for query in ({}, {"tag": "tea"}, {"watch": tea.id, "alerts": True}, {"type": "first"})
    ] == [5, 3, 2, 2]
    assert client.patch(f"{API}/events/{found()[0]['id']}", json={"read": True}).json()["read"]
    assert len(found(alerts=True, unread=True)) == 2
    client.post(f"{API}/events/read-all")
    assert found(unread=True) == []


def test_a_version_downloads_as_its_exact_bytes_and_never_as_a_page(client, service, site):
    body = teapot(head="<script>alert(1)</script>")
    watch, other = (watch_through(service, site, body, path=path) for path in ("/teapot", "/other"))
    [version] = client.get(f"{API}/watches/{watch.id}/versions").json()["items"]
    path = f"{API}/watches/{watch.id}/versions/{version['id']}"

    content = client.get(f"{path}/content")
    assert hashlib.sha256(content.content).hexdigest() == version["hashes"]["bytes"]
    assert content.headers["content-type"] == "application/octet-stream"
    assert content.headers["content-disposition"].startswith("attachment")
    assert content.headers["content-security-policy"].startswith("sandbox;")
    assert (
        zipfile.ZipFile(io.BytesIO(client.get(f"{path}/evidence").content)).read("page.html") == body.encode()
    )
    assert client.patch(path, json={"pinned": True}).json()["pinned"]
    assert "no screenshot" in refusal(client.get(f"{path}/screenshot"), 404)
    assert "no version" in refusal(client.get(f"{API}/watches/{other.id}/versions/{version['id']}"), 404)


def test_a_screenshot_downloads_as_an_image(client, service, site):
    picture, watch = b"\x89PNG and so on", service.watches.build(site.url(), WatchOptions())
    result = FetchResult(Page.of_markup(teapot()), watch.created_at, screenshot=picture)
    [(watch, _)] = store_of(service).watches.add([NewWatch(watch, (NewVersion(result, {}),))])
    answer = client.get(f"{API}/watches/{watch.id}/versions/{service.history.version(watch).id}/screenshot")
    assert (answer.content, answer.headers["content-type"]) == (picture, "image/png")


def test_any_two_versions_are_compared_and_fields_have_a_series_and_a_history(client, service, site):
    watch = watch_through(service, site, *map(teapot, ("24.50", "21.00", "19.00")), fields={"price": "24.50"})
    path = f"{API}/watches/{watch.id}"
    newest, _, oldest = (version["id"] for version in client.get(f"{path}/versions").json()["items"])
    [change] = client.get(f"{path}/diff", params={"old": oldest, "new": newest}).json()["changes"]
    assert (change["old"], change["new"]) == ("Now 24.50 EUR", "Now 19.00 EUR")
    [series] = client.get(f"{path}/series").json()["items"]
    assert [point["number"] for point in series["points"]] == [24.5, 21, 19]
    assert [row["price"] for row in client.get(f"{path}/history?format=json").json()] == [
        "24.50",
        "21.00",
        "19.00",
    ]


def test_a_test_reaches_a_target_and_a_stuck_notification_is_discarded(client, service, site):
    hook = Hook(site)
    watch = watch_through(service, site, teapot("1.00"), notify=hook.url)
    for sent in ({"target": hook.url}, {"watch_id": watch.id}):
        assert client.post(f"{API}/notifications/test", json=sent).status_code == 204
    assert len(hook.messages) == 2
    assert "either" in refusal(client.post(f"{API}/notifications/test", json={}), 400)

    hook.status, site["/teapot"] = 500, teapot("2.00")
    assert "could not notify" in refusal(
        client.post(f"{API}/notifications/test", json={"target": hook.url}), 422
    )
    client.post(f"{API}/watches/{watch.id}/check")
    [stuck] = client.get(f"{API}/notifications").json()["items"]
    assert [client.delete(f"{API}/notifications/{stuck['id']}").status_code for _ in range(2)] == [204, 404]


def test_an_export_holds_no_secret_and_imports_again_after_a_dry_run(client, service, site):
    watch = watch_through(service, site, teapot(), auth="ann:sesame", name="Teapot")
    exported = client.get(f"{API}/export").text
    assert "sesame" not in exported
    files = [
        ("files", ("watches.yaml", exported.replace("Teapot", "Pot"))),
        ("files", ("more.txt", site.url("/more"))),
    ]

    rehearsed = client.post(f"{API}/import?dry_run=true", files=files).json()
    assert ([item["status"] for item in rehearsed["watches"]], service.watches.count()) == (
        ["updated", "added"],
        1,
    )
    assert (
        rehearsed.keys()
        == import_files(service, {"a.txt": site.url().encode()}, dry_run=True).to_json().keys()
    )
    assert client.post(f"{API}/import", files=files).json()["counts"] == rehearsed["counts"]
    options = service.watches.get(watch).options
    assert (options.name, options.auth, service.watches.count()) == ("Pot", "ann:sesame", 2)


def test_the_manual_lists_every_operation_and_no_other(client):
    manual = (Path(__file__).parents[3] / "docs" / "api.md").read_text("utf-8")
    listed = set(re.findall(r"^\| `([A-Z]+) (/[^`]*)` \|", manual, re.MULTILINE))
    paths = client.get(f"{API}/openapi.json").json()["paths"]
    assert listed == {
        (method.upper(), re.sub(r"{\w+_id}", "{id}", path.removeprefix(API)))
        for path in paths
        for method in paths[path]
    }
