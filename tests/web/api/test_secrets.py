from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest

from sitesift.model.options import WatchOptions
from tests.shop import teapot
from tests.sites import Response
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, every_route, watch_through


@pytest.fixture
def secrets(site):
    return {
        "auth": "ann:sesame",
        "body": "key=sesame",
        "headers": {"X-Key": "sesame", "X-Other": "sesame too"},
        "cookies": "127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tsesame\n",
        "proxy": f"http://ann:sesame@127.0.0.1:{site.port}",
        "notify": [site.url("/sesame-1"), site.url("/sesame-2")],
        "browser": True,
        "steps": ["type #password sesame", "click #go"],
    }


@pytest.fixture
def watch(service, site, secrets):
    return service.watches.add([site.url()], WatchOptions.from_json(secrets))[0].watch


@pytest.fixture
def path(watch):
    return f"{API}/watches/{watch.id}"


def test_sending_back_what_was_read_keeps_every_secret(client, service, watch, path):
    read = client.get(path)
    assert "sesame" not in read.text
    assert client.patch(path, json=read.json()).json() == read.json()
    assert service.watches.get(watch).options == watch.options


def test_one_header_step_or_target_is_added_beside_hidden_ones(client, service, site, watch, path, secrets):
    options = client.get(path).json()["options"]
    options["headers"] = {"X-Key": options["headers"]["X-Key"], "X-New": "new"}
    options["notify"].append(site.url("/third"))
    options["steps"].append("wait 1")
    assert "sesame" not in client.patch(path, json={"options": options}).text
    stored = service.watches.get(watch).options
    assert stored.headers == {"X-Key": "sesame", "X-New": "new"}
    assert stored.notify == (*secrets["notify"], site.url("/third"))
    assert stored.steps == (*secrets["steps"], "wait 1")


def test_a_stand_in_is_never_stored_and_never_guessed_at(client, service, site, watch, path):
    options = client.get(path).json()["options"]
    for name in ("auth", "body", "headers", "notify", "steps"):
        sent = {"url": site.url("/new"), "options": {name: options[name]}}
        assert f"'{name}' stands for a secret" in refusal(client.post(f"{API}/watches", json=sent), 400)
    assert "stands for" in refusal(
        client.patch(path, json={"options": {"headers": {"X-New": "(hidden)"}}}), 400
    )
    assert "several that read" in refusal(
        client.patch(path, json={"options": {"notify": options["notify"][1:]}}), 400
    )
    assert service.watches.get(watch).options == watch.options


def test_secrets_do_not_follow_a_watch_or_its_clone_to_another_server(client, path):
    moved = client.get(path).json() | {"url": "https://elsewhere.test/"}
    assert "another server" in refusal(client.patch(path, json=moved), 400)
    assert "another server" in refusal(client.post(f"{path}/clone", json=moved), 400)


def test_a_step_cannot_take_hidden_text_to_another_server(client):
    steps = ["goto /in?token=hunter2", "type #pw hunter2"]
    added = client.post(
        f"{API}/watches", json={"url": "https://shop.test/", "options": {"browser": True, "steps": steps}}
    )
    path, shown = f"{API}/watches/{added.json()['id']}", added.json()["options"]["steps"]
    assert shown == ["goto /in?token=(hidden)", "type #pw ***"]

    def edit(*steps):
        return client.patch(path, json={"options": {"steps": list(steps)}})

    assert "another server" in refusal(edit("goto //elsewhere.test/", shown[1]), 400)
    assert "stands for" in refusal(edit("goto //elsewhere.test/in?token=(hidden)"), 400)
    assert edit(*shown, "goto /orders").status_code == 200


def test_a_key_that_is_only_read_is_refused_when_it_is_sent_alone(client, path):
    assert "every" in refusal(client.patch(path, json={"every": "5m"}), 422)


def test_new_examples_are_learned_even_when_the_wrappers_stand_in_is_sent_along(client, service, site):
    path = f"{API}/watches/{watch_through(service, site, teapot(), fields={'price': '24.50'}).id}"
    read = client.get(path).json()
    read["options"]["fields"] = {"stock": "In stock"}
    client.patch(path, json=read)
    assert client.post(f"{path}/check").json()["fields"] == {"stock": "In stock"}


def test_defaults_keep_their_targets_when_they_are_sent_back(client, service, site):
    target = site.url("/sesame")
    client.patch(f"{API}/defaults", json={"tag": "tea", "options": {"notify": [target]}})
    [read] = client.get(f"{API}/defaults").json()["items"]
    assert "sesame" not in str(read)
    read["options"]["ignore"] = [".advert"]
    assert client.patch(f"{API}/defaults", json=read).json() == read
    assert service.defaults.get("tea").notify == (target,)


def test_an_edited_export_does_not_send_secrets_to_another_server(client, service, site):
    watch = watch_through(service, site, teapot(), auth="ann:sesame")
    moved = client.get(f"{API}/export").text.replace(watch.url, "https://elsewhere.test/")
    client.post(f"{API}/import", files={"files": ("watches.yaml", moved)})
    assert [each.url for each in service.watches.search() if each.options.auth] == [watch.url]


def test_no_screen_feed_download_or_answer_shows_a_secret(client, service, site, secrets):
    site.fallback = Response("Sorry", 500)  # The targets fail, so that the outbox has errors to show.
    service.defaults.edit(notify=[site.url("/sesame-3")])
    plain = {name: secrets[name] for name in ("auth", "body", "headers", "cookies", "notify")}
    watch = watch_through(service, site, teapot(), teapot("19.60"), **plain)
    service.watches.edit(watch, None, {"proxy": secrets["proxy"]})
    assert check(service, watch).error
    service.watches.edit(watch, None, secrets)
    assert service.notifications.count() == 3

    answers = [client.get(path) for method, path in every_route(client) if method == "GET"]
    answers += [client.post(path) for path in ("/watches/1/test", "/settings/targets/0/test")]
    assert sum(answer.status_code == 200 for answer in answers) > 30
    for answer in answers:
        shown = answer.content
        if answer.headers["content-type"] == "application/zip":
            shown = b"".join(map((files := ZipFile(BytesIO(shown))).read, files.namelist()))
        assert b"sesame" not in shown, answer.url
        assert b64encode(b"ann:sesame") not in shown, answer.url
