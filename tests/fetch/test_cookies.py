from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.errors import InputError
from sitesift.fetch.cookies import MAX_COOKIE_LENGTH, MAX_COOKIES, Jar
from tests.fetch.clients import Client
from tests.sites import Response


@pytest.mark.parametrize(
    ("set_cookie", "host", "path", "sent"),
    [
        ("a=1", "www.shop.test", "/cart/x", True),
        ("a=1", "www.shop.test", "/cartoon", False),
        ("a=1; Path=/", "sub.www.shop.test", "/", False),
        ("a=1; Path=/; Domain=shop.test", "api.shop.test", "/", True),
        ("a=1; Path=/; Domain=shop.test", "workshop.test", "/", False),
        ("a=1; Path=/; Domain=test", "bank.test", "/", False),
        ("a=1; Path=/; Domain=bank.test", "bank.test", "/", False),
        ("a=1; Path=/; Secure", "www.shop.test", "/", False),
        ("a=1; Path=/; Expires=Wed, 21-Oct-2015 07:28:00 GMT", "www.shop.test", "/", False),
        ("a=1; Path=/; Expires=Wed, 21 Oct 2015 07:28:00 GMT; Max-Age=60", "www.shop.test", "/", True),
    ],
)
def test_a_cookie_goes_only_where_it_belongs(set_cookie, host, path, sent):
    jar = Jar()
    jar.receive([set_cookie], "www.shop.test", "/cart/add")
    assert jar.header(host, path, secure=False) == ("a=1" if sent else "")


@given(st.lists(st.lists(st.sampled_from([*"a=;\t #/é\x85", "; Path=/", "; Max-Age=60"])).map("".join)))
def test_a_jar_reads_back_whatever_a_server_sets(lines):
    jar = Jar()
    jar.receive(lines, "shop.test", "/a/b")
    assert Jar.parse(jar.text()).cookies == jar.cookies


def test_a_damaged_cookie_is_refused_and_an_odd_name_is_kept():
    assert Jar.parse("shop.test\tFALSE\t/\tFALSE\t0\tmy id\t7").header("shop.test", "/", False) == "my id=7"
    with pytest.raises(InputError, match="line 1"):
        Jar.parse("shop.test\tFALSE\t/\tFALSE\t4 102 444 800\tid\t7")


@pytest.mark.parametrize(
    ("host", "domain", "kept_for"),
    [
        ("shop.co.uk", "co.uk", None),
        ("shop.co.uk", ".CO.UK", None),
        ("ann.github.io", "github.io", None),
        ("127.0.0.1", "0.0.1", None),
        ("www.shop.co.uk", "shop.co.uk", ".shop.co.uk"),
        ("github.io", "github.io", "github.io"),
        ("localhost", "localhost", "localhost"),
        ("127.0.0.1", "127.0.0.1", "127.0.0.1"),
        ("shop.test", "", "shop.test"),
    ],
)
def test_no_cookie_is_shared_across_a_public_suffix(host, domain, kept_for):
    jar = Jar()
    jar.receive([f"a=1; Domain={domain}"], host, "/")
    assert [cookie.domain for cookie in jar.cookies] == ([kept_for] if kept_for else [])


@pytest.mark.parametrize("host", ["shop.test", "intranet", "printer.local", "127.0.0.1", "::1"])
def test_a_stored_session_cookie_is_sent_replaced_and_deleted(host):
    stored = f"# Netscape HTTP Cookie File\n#HttpOnly_{host}\tFALSE\t/\tFALSE\t0\tid\t7\n"
    jar = Jar.parse(stored)
    assert jar.header(host, "/", False) == "id=7"
    assert jar.header(f"{host}.local", "/", False) == ""
    jar.receive(["id=8; httponly; path=relative"], host, "/login")
    assert jar.text() == stored.replace("\t7\n", "\t8\n")
    jar.receive(["id=; Max-Age=0"], host, "/logout")
    assert jar.cookies == []


def test_a_site_cannot_delete_the_cookie_of_another():
    jar = Jar.parse(".shop.test\tTRUE\t/\tFALSE\t0\tid\t7")
    jar.receive(["id=; Domain=shop.test; Max-Age=0"], "other.test", "/")
    assert jar.header("shop.test", "/", False) == "id=7"


@pytest.mark.parametrize("year", [2001, 2101])
@pytest.mark.parametrize(("seconds", "sent"), [(59, "id=7"), (61, None)])
def test_cookies_expire_by_the_fetchers_clock(site, year, seconds, sent):
    moment = datetime(year, 3, 2, tzinfo=UTC)
    site["/"] = Response("here", headers={"Set-Cookie": "id=7; Max-Age=60"})
    with Client(lambda: moment) as client:
        jar = client.fetch(site.url()).cookies
        moment += timedelta(seconds=seconds)
        client.fetch(site.url(), jar=jar)
    assert site.requests[-1].headers.get("cookie") == sent


def test_the_jar_is_bounded():
    jar = Jar.parse("".join(f"shop.test\tFALSE\t/\tFALSE\t0\tc{n}\t1\n" for n in range(MAX_COOKIES)))
    jar.receive([f"new=1; Max-Age={'9' * 30}", f"long={'x' * MAX_COOKIE_LENGTH}"], "shop.test", "/")
    names = [cookie.name for cookie in Jar.parse(jar.text()).cookies]
    assert (len(names), names[0], names[-1]) == (MAX_COOKIES, "c1", "new")
