"""What holds through each of the three transports."""

import gzip
import socket
import sys

import pytest

from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.pages import MAX_PAGE_BYTES
from tests.fetch.clients import Client, Proxy, redirect
from tests.sites import Response

SECRETS = {
    "auth": "ann:secret",
    "headers": {"X-Api-Key": "secret", "Cookie": "typed=secret"},
    "cookies": "127.0.0.1\tFALSE\t/\tFALSE\t0\tsaved\tsecret\n",
}


def assert_no_secret_reached(site):
    assert site.requests
    for request in site.requests:
        assert not {"authorization", "x-api-key", "cookie"} & request.headers.keys()
        assert "secret" not in str(request.headers)


def test_a_post_arrives_with_its_headers_login_and_cookies(fetch, site, transport):
    site["/"] = Response(gzip.compress("<p>café".encode()), headers={"Content-Encoding": "gzip", "ETag": "x"})
    reply = fetch(site.url(), body='{"q": 1}', **SECRETS, **transport)
    request = site.hits("/")[0]
    assert (request.method, request.body) == ("POST", b'{"q": 1}')
    assert request.headers["content-type"] == "application/json"
    assert request.headers["authorization"] == "Basic YW5uOnNlY3JldA=="
    assert request.headers["x-api-key"] == "secret"
    assert set(request.headers["cookie"].split("; ")) == {"typed=secret", "saved=secret"}
    assert "<p>café" in reply.page.body.decode()
    assert reply.headers["etag"] == "x"


@pytest.mark.parametrize("host", ["elsewhere.test", "127.0.0.1"], ids=["another host", "another port"])
def test_no_secret_follows_a_redirect(fetch, site, other, transport, host):
    site["/"] = redirect("/next", **{"Set-Cookie": "fresh=secret"})
    site["/next"] = redirect(f"http://{host}:{other.port}/")
    other["/"] = "<p>there<img src=/picture>"
    reply = fetch(site.url(), **SECRETS, **transport)
    assert b"there" in reply.page.body
    assert "fresh=secret" in site.hits("/next")[0].headers["cookie"]
    assert site.hits("/next")[0].headers["x-api-key"] == "secret"
    assert_no_secret_reached(other)


def test_no_secret_follows_a_redirect_from_https_to_http(fetch, secure, other, authority, transport):
    secure["/"], other["/"] = redirect(other.url()), "<p>there"
    fetch(secure.url(), ca=authority.pem, **SECRETS, **transport)
    assert secure.hits("/")[0].headers["x-api-key"] == "secret"
    assert_no_secret_reached(other)


def test_a_login_in_the_url_stays_with_its_host(fetch, site, transport):
    site["/"], site["/there"] = redirect(f"http://elsewhere.test:{site.port}/there"), "<p>there"
    reply = fetch(f"http://ann:secret@127.0.0.1:{site.port}/", **transport)
    assert site.hits("/")[0].headers["authorization"] == "Basic YW5uOnNlY3JldA=="
    assert "authorization" not in site.hits("/there")[0].headers
    assert reply.page.address == f"http://elsewhere.test:{site.port}/there"


def test_a_body_is_not_sent_on_to_another_origin(fetch, site, other, transport):
    site["/"], site["/next"] = redirect("/next", 307), redirect(other.url(), 307)
    with pytest.raises(FetchError, match="body would be sent on"):
        fetch(site.url(), body="password=secret", **transport)
    assert site.hits("/next")[0].body == b"password=secret"
    assert not other.requests


def test_a_post_becomes_a_get_after_a_302(fetch, site, transport):
    site["/"], site["/done"] = redirect("/done"), "<p>done"
    assert fetch(site.url(), body="a=1", **transport).moved_to is None
    assert [(request.method, request.body) for request in site.hits("/done")] == [("GET", b"")]


def test_permanent_redirects_are_reported(fetch, site, transport):
    site["/"], site["/b"], site["/c"] = redirect("/b", 301), redirect("/c", 308), "<p>c"
    assert fetch(site.url(), **transport).moved_to == site.url("/c")


def test_cookies_persist_only_through_the_jar_that_is_handed_back(fetch, site, transport):
    site["/"] = Response("<p>hello", headers={"Set-Cookie": "id=7; HttpOnly"})
    first = fetch(site.url(), **transport)
    fetch(site.url(), jar=first.cookies, cookies=SECRETS["cookies"], **transport)
    fetch(site.url(), **transport)
    assert [request.headers.get("cookie") for request in site.hits("/")] == [None, "id=7", None]
    assert "set-cookie" not in first.headers


@pytest.mark.parametrize("host", ["127.0.0.1", "inside.test", "2130706433"])
def test_a_private_address_is_refused_however_it_is_named(fetch, site, transport, host):
    with pytest.raises(FetchError, match=r"private address|not a valid host"):
        fetch(f"http://{host}:{site.port}/", AddressPolicy(), **transport)
    assert not site.requests


def test_a_trusted_host_cannot_redirect_to_a_private_one(fetch, site, other, transport):
    site["/"] = redirect(f"http://inside.test:{other.port}/")
    with pytest.raises(FetchError, match=r"inside\.test is at a private address"):
        fetch(site.url(), AddressPolicy.of("", [site.url()]), **transport)
    assert not other.requests


def test_a_kept_connection_does_not_let_a_stricter_policy_through(fetch, site, transport):
    site["/"] = "<p>inside"
    fetch(site.url(), **transport)
    with pytest.raises(FetchError, match="private address"):
        fetch(site.url(), AddressPolicy(), **transport)
    assert len(site.hits("/")) == 1


def test_an_international_name_is_sent_in_ascii(fetch, site, transport):
    site["/caf%C3%A9"] = "<p>found"
    url = f"http://bücher.test:{site.port}/café"
    assert b"found" in fetch(url, AddressPolicy.of("", [url]), **transport).page.body
    assert site.requests[0].headers["host"] == f"xn--bcher-kva.test:{site.port}"


def test_escapes_are_sent_as_they_were_written(fetch, site, transport):
    site["/a%40b?sig=x%2Fy%3D"], site["/%2Cc?to=%3A%2520"] = redirect("%2Cc?to=%3A%2520"), "<p>found"
    assert b"found" in fetch(site.url("/a%40b?sig=x%2Fy%3D"), **transport).page.body


FAILURES = {
    "gone": lambda: Response("<p>Sorry", 410),
    "try --|try --cookies": lambda: Response("<title>Just a moment</title>", 503),
    "HTTP 500": lambda: Response("", 500),
    "give a login": lambda: Response("<p>Who?", 401, {"WWW-Authenticate": 'Basic realm="shop"'}),
    "loop": lambda: redirect("/"),
    "headers .* too large": lambda: Response("<p>hello", headers={"X-Padding": "a" * 400_000}),
    "not http or https": lambda: redirect("file:///no/such/file"),
    "cut off": lambda: Response(iter([b"<p>half"]), headers={"Content-Length": "5000"}),
    "limit of 20 MB$": lambda: Response(iter([b"<p>"]), headers={"Content-Length": str(10**10)}),
    "larger than": lambda: Response(
        gzip.compress(b"a" * (MAX_PAGE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}
    ),
}


@pytest.mark.parametrize("message", FAILURES)
def test_each_bad_reply_has_its_message(fetch, site, transport, message):
    site["/"] = lambda request: FAILURES[message]()
    with pytest.raises(FetchError, match=message):
        fetch(site.url(), **transport)


def test_an_unknown_name_and_a_closed_port_are_told_apart(fetch, transport):
    with pytest.raises(FetchError, match=r"name nowhere\.invalid was not found"):
        fetch("http://nowhere.invalid/", **transport)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match="refused the connection"):
            fetch(f"http://127.0.0.1:{unused.getsockname()[1]}/", **transport)


def test_a_private_ca_is_trusted_only_where_it_is_given(fetch, secure, authority, transport):
    secure["/"] = "<p>safe"
    assert b"safe" in fetch(secure.url(), ca=authority.pem, **transport).page.body
    with pytest.raises(FetchError, match=r"not trusted.*--ca.*--insecure"):
        fetch(secure.url(), **transport)
    with pytest.raises(FetchError, match="not trusted"):
        fetch(f"https://impostor.test:{secure.port}/", ca=authority.pem, **transport)


def test_an_unverified_certificate_is_accepted_only_where_that_is_asked(fetch, secure, transport):
    secure["/"], url = "<p>unsafe", f"https://impostor.test:{secure.port}/"
    assert b"unsafe" in fetch(url, insecure=True, **transport).page.body
    with pytest.raises(FetchError, match="not trusted"):
        fetch(url, **transport)


def test_json_is_asked_for_through_redirects_unless_a_header_says_otherwise(fetch, site, other, transport):
    site["/"], other["/"] = (
        redirect(other.url()),
        Response("{}", headers={"Content-Type": "application/json"}),
    )
    assert fetch(site.url(), wants_json=True, **transport).page.body == b"{}"
    assert other.hits("/")[0].headers["accept"].startswith("application/json")
    fetch(other.url(), wants_json=True, headers={"accept": "text/csv"}, **transport)
    assert other.hits("/")[1].headers["accept"] == "text/csv"


def test_cookies_set_on_an_error_reply_are_handed_back(fetch, site, transport):
    site["/"] = Response("<p>Come again", 403, {"Set-Cookie": "pass=1"})
    with pytest.raises(FetchError) as raised:
        fetch(site.url(), **transport)
    assert raised.value.cookies.endswith("pass\t1\n")


def test_the_jar_wins_over_a_cookie_header_for_one_name(fetch, site, transport):
    site["/"] = Response("<p>hello", headers={"Set-Cookie": "id=new"})
    first = fetch(site.url(), headers={"Cookie": "id=old; lang=de"}, **transport)
    fetch(site.url(), headers={"Cookie": "id=old; lang=fr"}, jar=first.cookies, **transport)
    assert sorted(site.hits("/")[1].headers["cookie"].split("; ")) == ["id=new", "lang=fr"]


@pytest.mark.parametrize(
    ("sent", "path"), [("/caf\xe9?q=\xa0", "/caf%E9?q=%A0"), ("/caf\xc3\xa9", "/caf%C3%A9")]
)
def test_the_bytes_of_a_location_are_kept(fetch, site, transport, sent, path):
    site["/"], site[path] = redirect(sent), "<p>found"
    assert fetch(site.url(), **transport).page.address == site.url(path)
    assert site.hits(path)


def test_too_many_redirects_are_no_loop(fetch, site, transport):
    for number in range(1, 22):
        site[f"/{number}"] = redirect(f"/{number - 1}")
    site["/0"] = "<p>end"
    assert b"end" in fetch(site.url("/19"), **transport).page.body
    with pytest.raises(FetchError, match="redirects too often"):
        fetch(site.url("/21"), **transport)


def test_https_to_a_plain_server_names_the_handshake(fetch, site, transport):
    with pytest.raises(FetchError, match="TLS handshake"):
        fetch(f"https://127.0.0.1:{site.port}/", **transport)


def test_a_proxy_carries_http_and_https(fetch, site, secure, authority, transport):
    site["/"] = secure["/"] = "<p>through"
    with Proxy() as proxy:
        options = {"proxy": f"ann:pw@{proxy.address}", **transport}
        assert b"through" in fetch(f"http://shop.invalid:{site.port}/", **options).page.body
        assert b"through" in fetch(f"https://shop.test:{secure.port}/", ca=authority.pem, **options).page.body
        with pytest.raises(FetchError, match="not trusted"):
            fetch(f"https://shop.test:{secure.port}/", **options)
        with pytest.raises(FetchError, match="407: give the proxy's user"):
            fetch(f"https://shop.test:{secure.port}/", proxy=proxy.address, **transport)
    assert set(proxy.targets) == {f"shop.invalid:{site.port}", f"shop.test:{secure.port}"}


def test_the_policy_covers_a_proxy_and_what_is_asked_of_it(fetch, site, transport):
    with Proxy() as proxy:
        options = {"proxy": f"ann:pw@{proxy.address}", **transport}
        with pytest.raises(FetchError, match=r"the proxy .* private address"):
            fetch(f"http://shop.invalid:{site.port}/", AddressPolicy(), **options)
        with pytest.raises(FetchError, match=r"shop\.test is at a private address"):
            fetch(f"http://shop.test:{site.port}/", AddressPolicy.of(proxy.address), **options)
    assert not proxy.targets


@pytest.mark.parametrize(
    ("option", "package", "module", "extra"),
    [
        ("browser", "playwright.async_api", "browser.renderer", "browser"),
        ("impersonate", "curl_cffi", "curl", "curl"),
    ],
)
def test_a_missing_extra_says_what_to_install(monkeypatch, site, option, package, module, extra):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"sitesift.fetch.{module}", raising=False)
    with Client() as client, pytest.raises(FetchError, match=rf"pip install 'sitesift\[{extra}\]'"):
        client.fetch(site.url(), **{option: True})
