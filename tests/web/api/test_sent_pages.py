from base64 import encodebytes

from sitesift.model.options import WatchOptions
from tests.shop import teapot
from tests.sites import Site
from tests.web.api.calls import API, refusal


def test_a_watch_is_added_and_checked_with_pages_that_the_client_fetched(client, site):
    options = {"every": "never", "fields": {"price": "24.50"}}
    wanted = {"url": site.url("/teapot"), "options": options, "page": {"content": teapot()}}
    watch = client.post(f"{API}/watches", json=wanted).json()
    route = f"{API}/watches/{watch['id']}/check-page"
    as_bytes = {"content": encodebytes(teapot("19.00").encode()).decode(), "base64": True}

    assert watch["next_check_at"] is None
    assert client.post(route, json=as_bytes).json()["summary"] == "price 24.50 → 19.00"
    assert "HTTP 503" in client.post(route, json={"content": "", "status": 503}).json()["error"]
    assert "not in Base64" in refusal(client.post(route, json={"content": "<p>Té", "base64": True}), 400)
    assert "when you ask" in client.get(f"/watches/{watch['id']}").text
    assert site.requests == []


def test_the_owners_private_watch_takes_no_page_from_the_web(client, service):
    with Site() as private:
        watch, _ = service.watches.add_one(private.url("/status"), WatchOptions())
        answer = client.post(f"{API}/watches/{watch.id}/check-page", json={"content": "<img src=/reboot>"})
    assert "SITESIFT_ALLOW_PRIVATE" in refusal(answer, 400)
    assert service.history.versions(watch) == []
