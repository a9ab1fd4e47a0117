"""Web addresses that belong to a service. A proxy on loopback stands in for every host."""

import json

import pytest

from sitesift.errors import InputError
from sitesift.notify.services import AppriseTarget
from sitesift.notify.targets import check_target, send, sender_for
from sitesift.notify.webhook import Webhook
from tests.notify.samples import NAME, URL, added, notice
from tests.sites import Response

TRIGGER = (
    "workflows/0123abcd/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers&sv=1.0&sig=SECRET&own=1"
)
TEAMS = [
    f"prod-01.westeurope.logic.azure.com:443/{TRIGGER}",
    f"default01.environment.api.powerplatform.com:443/powerautomate/automations/direct/{TRIGGER}",
]


@pytest.fixture
def proxy(site, monkeypatch):
    site.fallback = Response(status=202)
    for variable in "http_proxy", "https_proxy":
        monkeypatch.setenv(variable, site.base)
    return site


@pytest.mark.parametrize("address", TEAMS)
def test_a_teams_workflow_gets_a_card_and_a_flow_that_reads_our_json_keeps_it(proxy, address):
    assert isinstance(sender_for(f"https://{address}", None), Webhook)
    send(f"http://{address}", [notice(changes=(added("<at>boss@example.com</at>"),))], None)
    (request,) = proxy.requests
    payload = json.loads(request.body)
    (card,) = (attachment["content"] for attachment in payload["attachments"])
    title, body = (block["text"].replace("\\", "") for block in card["body"] if "text" in block)
    assert (request.path, payload["type"], card["type"]) == (f"http://{address}", "message", "AdaptiveCard")
    assert (title, body.split()[-1]) == (f"{NAME}: price 19.99 → 17.49", f"<{URL}>")
    assert "entities" not in card["msteams"]
    assert (payload["version"], payload["events"][0]["summary"]) == (1, "price 19.99 → 17.49")


@pytest.mark.parametrize("path", ["use/KEY/cheaper", "trigger/cheaper/with/key/KEY"])
def test_ifttt_gets_the_values_that_its_applets_show(proxy, path, monkeypatch):
    plugin = type(sender_for(f"https://maker.ifttt.com/{path}", None)._plugin)
    monkeypatch.setattr(plugin, "notify_url", plugin.notify_url.replace("https:", "http:"))
    proxy.fallback = "ok"
    send(f"https://maker.ifttt.com/{path}", [notice()], None)
    (request,) = proxy.requests
    assert request.path == "http://maker.ifttt.com/trigger/cheaper/with/key/KEY"
    assert json.loads(request.body)["value1"] == f"{NAME}: price 19.99 → 17.49"


def test_any_other_address_that_apprise_knows_goes_to_apprise():
    assert isinstance(
        sender_for(f"https://webexapis.com/v1/webhooks/incoming/{'a' * 80}", None), AppriseTarget
    )


@pytest.mark.parametrize(
    "address",
    [
        "hooks.example/in?key=1",
        "maker.ifttt.com/trigger/cheaper/json/with/key/KEY",
        "prod-01.westeurope.logic.azure.com/workflows/01/triggers/manual/paths/invoke?api-version=1",
        "shop.xmatters.com/api/integration/1/functions/01ab/triggers?apiKey=01cd&recipients=a,b",
    ],
)
def test_an_address_that_worked_as_a_webhook_still_gets_our_json(proxy, address):
    send(f"http://{address}", [notice()], None)
    (request,) = proxy.requests
    assert request.path == f"http://{address}"
    assert json.loads(request.body).keys() == {"version", "title", "message", "link", "events"}


@pytest.mark.parametrize("address", ["discord.com/api/webhooks/SECRET", "maker.ifttt.com/use/SECRET"])
def test_a_services_address_that_is_incomplete_is_refused(address):
    with pytest.raises(InputError, match="cannot notify"):
        check_target(f"https://{address}", None)
