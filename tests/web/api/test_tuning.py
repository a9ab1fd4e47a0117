from tests.shop import Hook, teapot
from tests.web.api.calls import API, refusal
from tests.web.helpers import check, watch_through


def page(viewers, price="24.50"):
    return teapot(price, below=f"<p>{viewers} people are looking at this</p>")


def test_a_way_to_ignore_a_change_is_found_tried_on_past_alerts_and_applied(client, service, site):
    watch = watch_through(service, site, page(3), page(3, "19.60"), page(8, "19.60"))
    path = f"{API}/watches/{watch.id}"
    narrowest = client.get(f"{path}/ignores", params={"change": 0}).json()["items"][0]
    replay = client.post(f"{path}/replay", json={"options": narrowest["options"]}).json()
    assert replay["looked_at"] == 2
    assert ["3 → 8" in event["summary"] for event in replay["silenced"]] == [True]
    assert service.watches.get(watch).options == watch.options

    client.patch(path, json={"options": narrowest["options"]})
    site["/teapot"] = page(21, "19.60")
    assert not check(service, watch).alert


def test_a_change_that_is_not_there_and_a_bad_pattern_are_refused(client, service, site):
    path = f"{API}/watches/{watch_through(service, site, page(3), page(8)).id}"
    assert "no change 1" in refusal(client.get(f"{path}/ignores", params={"change": 1}), 404)
    assert "(" in refusal(client.post(f"{path}/replay", json={"options": {"ignore_regex": ["("]}}), 400)


def test_waiting_notifications_are_tried_on_request(client, service, site):
    (hook := Hook(site)).status = 500
    watch_through(service, site, page(3), page(8), notify=[hook.url])
    assert client.post(f"{API}/notifications/retry").json() == {"delivered": 0}
    hook.status = 200
    assert client.post(f"{API}/notifications/retry").json() == {"delivered": 1}
    assert len(hook.messages) == 1


def test_a_value_from_a_script_can_be_ignored_by_its_path(client, service, site):
    pages = (teapot(below=f'<script>shop = {{"stock": {{"left": {left}}}}}</script>') for left in (4, 3))
    watch_through(service, site, *pages, select=["$.stock"])
    offered = client.get(f"{API}/watches/1/ignores", params={"change": 0}).json()["items"]
    assert {"ignore": ["$.stock.left"]} in [each["options"] for each in offered]


def test_retention_is_set_read_and_taken_off(client, service):
    path = f"{API}/retention"
    client.put(path, json={"days": 30})
    assert client.get(path).json() == {"days": 30, "versions": 1}
    assert "cannot keep 0 versions" in refusal(client.put(path, json={"versions": 0}), 400)
    assert client.put(path, json={}).json() == {"days": None, "versions": None, "versions_to_drop": 0}
    assert service.maintenance.retention() is None
