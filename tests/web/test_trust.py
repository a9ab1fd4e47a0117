"""The owner may name private addresses. Whoever comes over the web gets no use of them but the owner's."""

import pytest

from sitesift.model.options import WatchOptions
from tests.shop import teapot
from tests.sites import Site
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, submit, watch_through


@pytest.fixture
def private():
    """Unlike `site`, it is not listed in the settings."""
    with Site() as private:
        private.fallback = teapot()
        yield private


@pytest.fixture
def watch(service, private):
    return watch_through(service, private, teapot())


@pytest.mark.parametrize(
    "options",
    [
        {"method": "POST"},
        {"body": "erase=all"},
        {"headers": {"X-Forwarded-User": "admin"}},
        {"browser": True, "steps": ["click #erase"]},
    ],
)
def test_the_request_to_a_private_address_stays_the_owners(client, service, watch, options):
    path = f"{API}/watches/{watch.id}"
    assert "sitesift edit" in refusal(client.patch(path, json={"options": options}), 400)
    assert "sitesift edit" in refusal(client.post(f"{path}/clone", json={"options": options}), 400)
    assert [each.options for each in service.watches.search()] == [watch.options]


def test_another_port_of_a_trusted_host_cannot_be_named_as_the_proxy(client, service, watch):
    with Site() as other:
        answer = submit(client, client.get(f"/watches/{watch.id}/edit"), proxy=other.url())
        check(service, watch)
        assert other.requests == []
    assert "proxy is a private address" in answer.text


def test_a_trusted_proxy_does_not_open_its_own_host(client, service, site, private):
    options = WatchOptions(proxy=f"http://localhost:{private.port}")
    path = f"{API}/watches/{service.watches.add([site.url()], options)[0].watch.id}"
    moved = {"url": f"http://localhost:{private.port}/admin"}
    assert "new address is private" in refusal(client.patch(path, json=moved), 400)


def test_an_upload_cannot_change_the_request_either(client, service, watch):
    edited = client.get(f"{API}/export").text + "  method: POST\n"
    [item] = client.post(f"{API}/import", files={"files": ("watches.yaml", edited)}).json()["watches"]
    assert "its method cannot be changed" in item["reason"]
    assert service.watches.get(watch).options == watch.options


def test_all_else_about_a_private_watch_can_be_edited_and_cloned(client, service, private):
    watch = watch_through(service, private, teapot(), method="POST", headers={"X-Key": "sesame"})
    submit(client, client.get(f"/watches/{watch.id}/edit"), every="2h", ignore="footer")
    submit(client, client.get(f"/watches/{watch.id}/clone"))
    assert [(each.options.every, check(service, each).error) for each in service.watches.search()] == [
        ("2h", None)
    ] * 2


def test_nothing_that_is_named_through_the_web_reaches_a_private_address(client, service, site, private):
    url, hook = private.url(), private.url("/hook").replace("http:", "json:")
    site["/"] = teapot()
    for path, sent in [
        ("/watches", {"url": url}),
        ("/watches", {"url": site.url(), "options": {"notify": [hook]}}),
        ("/notifications/test", {"target": hook}),
        ("/learn", {"pages": [{"url": url}]}),
    ]:
        assert "private" in refusal(client.post(API + path, json=sent), 400), sent
    assert "private" in refusal(client.patch(f"{API}/defaults", json={"options": {"notify": [hook]}}), 400)
    assert "private" in client.post("/add", data={"url": site.url(), "proxy": url}).text
    assert "private" in client.post("/import", data={"pasted": url}).text
    assert (private.requests, service.watches.count()) == ([], 0)
