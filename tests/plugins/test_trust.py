"""What the web app and the API may do with plug-ins, and the limits that a fetcher stays under."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from sitesift.connections import guarded
from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import WatchOptions
from sitesift.model.url_secrets import HIDDEN
from sitesift.service import Service
from sitesift.settings import Settings
from sitesift.web.app import create_app
from tests.plugins.samples import SECRET
from tests.shop import teapot
from tests.sites import Response, Site
from tests.web.helpers import submit, watch_through

ORIGIN = "http://127.0.0.1"
CANNED = """
class Canned:
    def __init__(self, size: int = 0): self.size = size
    def fetch(self, request): return FetchResponse(body=b"<p>Tea" + b"a" * self.size)
class Safe(Canned):
    web_safe = True
"""


@pytest.fixture
def service(site):
    """Of all private addresses, the web may name only that of `site`."""
    settings = replace(Settings.from_environment(), allow_private=f"127.0.0.1:{site.port}")
    with Service.open(settings=settings) as service:
        yield service


@pytest.fixture
def client(service):
    with TestClient(create_app(service), base_url=ORIGIN, headers={"Origin": ORIGIN}) as client:
        yield client


@pytest.fixture
def private():
    with Site() as private:
        yield private


def add(client, url, **options):
    return client.post("/api/v1/watches", json={"url": url, "options": options})


def edit(client, **body):
    return client.patch("/api/v1/watches/1", json=body)


def checked(client, watch=1):
    return client.post(f"/api/v1/watches/{watch}/check").json()


def test_the_api_and_the_form_set_a_fetchers_options_and_never_show_them(api, client, service):
    added = add(client, api.url, fetcher="oauth", fetcher_options=api.options)
    assert added.json()["options"]["fetcher_options"] == dict.fromkeys(api.options, HIDDEN)
    assert checked(client)["status"] == "first"

    form = client.get("/watches/1/edit")
    assert SECRET not in form.text + client.get("/watches/1").text + client.get("/api/v1/export").text
    submit(client, form, name="Team", read_as="ics:descriptions=true")
    assert (service.watches.get(1).options.fetcher_options, service.watches.get(1).name) == (
        api.options,
        "Team",
    )

    lines = "\n".join(f"{key}: {value}" for key, value in (api.options | {"client_id": "you"}).items())
    submit(client, client.get("/watches/1/edit"), fetcher_options=lines)
    assert service.watches.get(1).options.fetcher_options["client_id"] == "you"


def test_no_edit_or_upload_sends_a_hidden_secret_somewhere_else(api, client, service, site):
    options = {"fetcher": "oauth", "fetcher_options": api.options}
    add(client, api.url, **options, headers={"X-Key": "s3cret"})
    elsewhere = dict.fromkeys(api.options, HIDDEN) | {"token_url": site.url("/mine")}
    refused = edit(client, options={"fetcher_options": elsewhere, "headers": None})
    assert "hidden fetcher_options would go to another server" in refused.text
    retyped = api.options | {"token_url": site.url("/mine")}
    assert "hidden headers would go" in edit(client, options={"fetcher_options": retyped}).text

    exported = client.get("/api/v1/export").text
    upload = exported.replace("${FETCHER_OPTION_TOKEN_URL_1}", site.url("/mine"))
    assert upload != exported
    client.post("/api/v1/import", files={"files": ("watches.yaml", upload)})
    assert service.watches.get(1).options.fetcher_options == api.options


def test_a_fetchers_own_connections_and_its_redirects_are_under_the_policy(api, client, site, private):
    add(client, api.url, fetcher="oauth", fetcher_options=api.options | {"token_url": private.url("/token")})
    assert "'oauth' of sitesift-example 1.0 failed: it leads to a private address" in checked(client)["error"]
    site["/away"] = Response("", 302, {"Location": private.url()})
    add(client, site.url("/away"), fetcher="oauth", fetcher_options=api.options)
    assert "private address" in checked(client, 2)["error"]
    assert private.requests == []


def test_a_private_page_is_refused_even_to_a_fetcher_that_connects_out_of_sight(packages, client, private):
    packages.install(CANNED, fetchers={"safe": "Safe"})
    url = f"http://shop.localhost:{private.port}/"
    add(client, url, fetcher="safe")
    assert "shop.localhost is at a private address" in checked(client)["error"]


def test_a_fetcher_is_the_owners_alone_unless_it_says_otherwise(packages, client, service, site):
    packages.install(CANNED, fetchers={"canned": "Canned"})
    options, page = {"fetcher": "canned"}, {"url": site.url()}
    upload = f"sitesift: 1\nwatches:\n- url: {site.url('/uploaded')}\n  fetcher: canned\n"
    service.watches.add_one(site.url(), WatchOptions.from_json(options | {"headers": {"X-Key": "s3cret"}}))
    exported = client.get("/api/v1/export").text
    for answer in (
        add(client, site.url("/other"), **options),
        edit(client, options={"fetcher_options": {"size": "1"}}),
        edit(client, url="http://shop.invalid/"),
        edit(client, url=site.url("/other")),
        edit(client, options={"method": "POST"}),
        client.post("/api/v1/watches/1/clone", json={"url": site.url("/other")}),
        client.post("/api/v1/watches/1/check-page", json={"content": "<img src=/other>"}),
        client.post("/api/v1/import", files={"files": ("watches.yaml", f"{exported}  method: POST\n")}),
        client.post("/api/v1/diff", json={"old": page, "new": page, "options": options}),
        client.post("/api/v1/gatherings", json={"url": site.url(), "options": options}),
        client.post("/api/v1/import", files={"files": ("watches.yaml", upload)}),
    ):
        assert "is for the owner alone" in answer.text
    submit(client, client.get("/watches/1/edit"), name="Tea", every="never")
    assert (service.watches.get(1).name, service.watches.get(1).due_at) == ("Tea", None)
    assert checked(client)["status"] == "first"


def test_a_target_from_the_web_is_under_the_policy(example, packages, client, cli, site, private, tmp_path):
    source = """
    from urllib.request import urlopen
    class Relay:
        web_safe = True
        def __init__(self, url): self.url = url.partition("?to=")[2]
        def send(self, notification): urlopen(self.url, notification.text.encode()).close()
    """
    packages.install(source, targets={"relay": "Relay"})
    assert "for the owner alone" in add(client, site.url(), notify=[f"logfile://{tmp_path}/log"]).text
    assert "private address" in add(client, site.url(), notify=[f"relay://127.0.0.1:{private.port}"]).text

    site["/"], site["/hook"] = teapot(), "Thanks"
    add(client, site.url(), notify=[f"relay://a?to={private.url()}", f"relay://a?to={site.url('/hook')}"])
    checked(client)
    site["/"] = teapot("19.00")
    checked(client)
    assert (private.requests, b"19.00" in site.hits("/hook")[0].body) == ([], True)
    assert "it leads to a private address" in cli("notify", "pending").out


def test_the_guard_leaves_other_threads_alone(private):
    def connect():
        socket.create_connection(("127.0.0.1", private.port)).close()

    with pytest.raises(FetchError, match="private address"), guarded(AddressPolicy(), 30, failure=FetchError):  # noqa: PT012
        with ThreadPoolExecutor() as pool:
            assert pool.submit(connect).exception() is None
        connect()
    connect()


def test_a_table_format_is_offered_for_download_by_its_name_alone(example, client, service, site):
    watch_through(service, site, teapot(), price=True)
    assert "/rows/table.sql" in client.get("/rows?watch=1").text
    for path in "/rows/table.sql?watch=1", "/api/v1/rows/table?watch=1&format=sql":
        answer = client.get(path)
        assert ("'24.50'" in answer.text, answer.headers["content-disposition"][-4:]) == (True, ".sql")
    refused = client.get("/api/v1/watches/1/history?format=sql:table=tea")
    assert refused.json() == {"detail": "format: choose from csv, xlsx, json, jsonl, sql"}


def test_a_fetcher_is_held_to_the_size_limit_and_to_retry_after(packages, api, cli, site):
    packages.install(CANNED, fetchers={"canned": "Canned"})
    too_large = cli("read", site.url(), "--fetcher=canned", "--fetcher-option=size=20000000")
    assert "larger than the limit of 20 MB" in too_large.err

    site["/team"] = Response("", 429, {"Retry-After": "600"})
    cli("add", api.url, *api.flags)
    errors = [json.loads(cli("check", "--all", "--json").out)["error"] for _ in range(2)]
    assert ("HTTP 429" in errors[0], len(site.hits("/team"))) == (True, 1)


def test_the_screens_of_a_watch_open_while_its_plug_in_is_gone(packages, client, service, site):
    packages.install("class All:\n def apply(self, blocks): return blocks", filters={"all": "All"})
    watch_through(service, site, teapot(), teapot("19.00"), filters="all")
    packages.uninstall()
    for path in "/", "/watches", "/watches/1", "/watches/1/edit", "/api/v1/events", "/api/v1/watches/1":
        assert client.get(path).status_code == 200, path
