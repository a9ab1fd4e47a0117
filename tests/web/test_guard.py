import re

import httpx
import pytest

from sitesift.errors import InputError
from sitesift.service import TokenScope
from sitesift.web import throttle
from tests.shop import teapot
from tests.web.api.calls import refusal
from tests.web.helpers import every_route, text_of, tree_of, watch_through

PASSWORD = "correct horse"


def log_in(client, password=PASSWORD, **form):
    return client.post("/login", data={"password": password, **form}, follow_redirects=False)


def test_every_route_needs_a_login_but_the_login_and_the_health_check(client_with):
    client = client_with(password=PASSWORD)
    routes = list(every_route(client))
    for method, path in routes:
        answer = client.request(method, path, follow_redirects=False)
        sent_to_login = answer.status_code == 303 and answer.headers["location"].startswith("/login")
        assert sent_to_login or answer.status_code == 401 or path in ("/login", "/healthz"), (method, path)
    assert len(routes) > 40


def test_a_route_that_is_added_later_needs_a_login_too(client_with):
    client = client_with(password=PASSWORD)
    client.app.get("/login-statistics")(lambda: "secret")
    assert "secret" not in client.get("/login-statistics").text
    log_in(client)
    assert client.get("/login-statistics").json() == "secret"


def test_a_login_leads_back_to_the_page_that_was_wanted_and_never_to_another_site(client_with):
    client = client_with(password=PASSWORD)
    wanted = tree_of(client.get("/watches?q=a%20b")).select_one("[name=wanted]").attr("value")
    assert log_in(client, wanted=wanted).headers["location"] == "/watches?q=a%20b"
    for elsewhere in ("//elsewhere.test/", "https://elsewhere.test/", "/\\elsewhere.test"):
        assert log_in(client, wanted=elsewhere).headers["location"] == "/"


def test_guesses_are_limited_and_even_the_right_one_then_waits(client_with, monkeypatch):
    client = client_with(password=PASSWORD)
    assert [log_in(client, "guess").status_code for _ in range(throttle.MAX_TRIES)] == [401] * 5
    refused = log_in(client)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= 60
    monkeypatch.setattr(throttle, "WINDOW_SECONDS", 0)
    assert log_in(client).status_code == 303


def test_guesses_from_many_addresses_are_limited_together():
    logins = throttle.Throttle()
    waits = [logins.admit(f"client {number}") for number in range(throttle.MAX_TRIES_IN_ALL + 1)]
    assert [bool(wait) for wait in waits] == [False] * throttle.MAX_TRIES_IN_ALL + [True]


def test_a_session_outlives_a_restart_but_not_a_new_password_or_a_logout(client_with):
    def is_let_in(client):
        return client.get("/", headers=cookie, follow_redirects=False).status_code == 200

    cookie = {"Cookie": log_in(client_with(password=PASSWORD)).headers["set-cookie"].partition(";")[0]}
    assert is_let_in(client_with(password=PASSWORD))
    assert not is_let_in(client_with(password="another"))
    client = client_with(password=PASSWORD)
    assert not is_let_in(client)

    cookie = {"Cookie": log_in(client).headers["set-cookie"].partition(";")[0]}
    client.post("/logout")
    assert not is_let_in(client)


def test_no_password_session_or_token_is_stored_as_it_is(client_with, service, tmp_path):
    session = log_in(client_with(password=PASSWORD)).cookies["sitesift_session"]
    token = service.tokens.make("a script", TokenScope.API)
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("sitesift.db*"))
    assert b"a script" in stored
    assert not any(secret.encode() in stored for secret in (PASSWORD, session, token))


def test_a_token_opens_only_what_it_is_for(client_with, service):
    client = client_with(password=PASSWORD)
    api, feeds = (service.tokens.make(scope, scope) for scope in TokenScope)

    def grants(path, token=""):
        answer = client.get(
            path, headers={"Authorization": f"Bearer {token}"} if token else {}, follow_redirects=False
        )
        return answer.status_code not in (303, 401)

    assert grants("/api/v1/openapi.json", api)
    assert grants(f"/feeds/changes.atom?token={feeds}")
    assert not grants("/api/v1/openapi.json", feeds)
    assert not grants("/metrics", feeds)
    assert not grants(f"/api/v1/openapi.json?token={api}")
    assert not grants("/settings", api)
    service.tokens.revoke(next(token.id for token in service.tokens.all() if token.scope is TokenScope.API))
    assert not grants("/api/v1/openapi.json", api)


@pytest.mark.parametrize("exposure", [{"host": "0.0.0.0"}, {"public_url": "https://watch.example"}])
def test_it_refuses_to_be_reachable_by_others_without_a_password(client_with, exposure):
    with pytest.raises(InputError, match="SITESIFT_PASSWORD"):
        client_with(**exposure)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8470", 200),
        ("[::1]:8470", 200),
        ("rebound.example", 400),
        ("localhost.example", 400),
        ("[", 400),
        ("", 400),
    ],
)
def test_only_known_host_names_are_answered_on_loopback_too(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_form_posted_from_another_site_does_nothing(client, service, site, headers):
    watch = watch_through(service, site, teapot())
    assert (
        client.post("/watches", data={"action": "delete", "ids": watch.id}, headers=headers).status_code
        == 403
    )
    assert service.watches.count() == 1


def test_no_get_writes_anything_or_fetches_a_page(client, service, site):
    watch_through(service, site, teapot(), teapot("21.00"))
    before = service.watches.search(), service.events.search(), len(site.requests)
    for method, path in every_route(client):
        if method == "GET":
            assert client.get(path, params={"url": site.url("/teapot")}).status_code < 500, path
    assert (service.watches.search(), service.events.search(), len(site.requests)) == before


def test_without_a_password_a_proxy_cannot_let_other_machines_in(app_url):
    assert httpx.get(app_url, headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 200
    assert httpx.get(app_url, headers={"X-Forwarded-For": "192.0.2.7"}).status_code == 403


def test_a_body_past_the_limit_is_refused_in_our_own_words_even_if_its_length_is_not_given(client):
    advice = "is over the 2 MB that sitesift takes here"
    page = client.post("/add", data={"url": "x" * 3_000_000})
    assert (page.status_code, advice in page.text, "Go to the inbox" in page.text) == (413, True, True)
    for body in (b" " * 3_000_000, iter([b" " * 3_000_000])):
        answer = client.post("/api/v1/watches", content=body, headers={"Content-Type": "application/json"})
        assert advice in refusal(answer, 413)


def test_pages_allow_no_inline_script_and_no_framing(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "script-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("passed_on", ["/tools/sift", ""])
def test_under_a_sub_path_every_link_redirect_and_cookie_stays_under_it(
    client_with, service, site, passed_on
):
    watch_through(service, site, teapot(), teapot("21.00", below='<img src="/a.png">'), tags=["tea"])
    client = client_with(password=PASSWORD, public_url="https://watch.example/tools/sift/")
    client.headers.update({"Host": "watch.example", "Origin": "https://watch.example"})
    assert client.get(f"{passed_on}/", follow_redirects=False).headers["location"] == "/tools/sift/login"
    answer = client.post(f"{passed_on}/login", data={"password": PASSWORD}, follow_redirects=False)
    assert answer.headers["location"] == "/tools/sift/"
    assert {"HttpOnly", "Path=/tools/sift", "SameSite=lax", "Secure"} <= set(
        answer.headers["set-cookie"].split("; ")
    )

    client.headers["Cookie"] = answer.headers["set-cookie"].partition(";")[0]
    screens = [
        "",
        "add",
        "watches",
        "settings",
        "watches/1",
        "watches/1/edit",
        "watches/1/compare",
        "watches/1/versions/2",
    ]
    for screen in [*screens, "watches/1/versions/2/frame"]:
        html = tree_of(client.get(f"{passed_on}/{screen}")).html
        paths = re.findall(r'="(/[^"]*)"', re.sub(r'(?:value|data-key)="[^"]*"', "", html))
        assert paths
        assert all(path.startswith("/tools/sift/") for path in paths), screen
    assert client.get(f"{passed_on}/static/base.css").status_code == 200
    assert "https://watch.example/tools/sift/add?url=" in client.get(f"{passed_on}/add").text


def test_a_wrong_address_gets_a_page_that_says_so(client):
    for path in ("/nowhere", "/watches/7", f"/watches/{10**30}", "/add/expired"):
        answer = client.get(path)
        assert answer.status_code == 404
        assert "Go to the inbox" in answer.text
    assert "Know when a page changes" in text_of(client.get("/?page=99"))
