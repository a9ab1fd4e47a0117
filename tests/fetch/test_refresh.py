"""`Refresh` headers and <meta> refreshes, through each transport."""

import pytest

from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from tests.fetch.clients import redirect
from tests.sites import Response


def meta(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def header(value, status=200):
    return Response("<p>stub", status, {"Refresh": value})


@pytest.mark.parametrize("stub", [meta("0; url=/new"), meta("1;URL='new'"), header("0; url=/new")])
def test_a_quick_refresh_is_a_temporary_redirect(fetch, site, transport, stub):
    site["/"], site["/new"] = stub, "<p>arrived"
    result = fetch(site.url(), body="a=1", **transport)
    assert (result.page.address, result.moved_to) == (site.url("/new"), None)
    assert b"arrived" in result.page.body
    assert [(request.method, request.body) for request in site.hits("/new")] == [("GET", b"")]


@pytest.mark.parametrize(
    ("stub", "path"),
    [
        ("<META CONTENT='0,/new' HTTP-EQUIV = Refresh>", "/new"),
        ('<base href="/en/">' + meta("0; url=new?a=1&amp;b=2"), "/en/new?a=1&b=2"),
        (meta("0; url=?lang=en"), "/?lang=en"),
        ("<p>" + meta("0; url=/new") + "é" * 40_000, "/new"),
        (header("5; url=/caf\xe9"), "/caf%E9"),
    ],
    ids=["spelling", "base", "query", "long page", "slow header"],
)
def test_a_refresh_is_read_as_a_browser_reads_it(fetch, site, stub, path):
    site["/"], site[path] = stub, "<p>arrived"
    assert fetch(site.url()).page.address == site.url(path)


@pytest.mark.parametrize(
    "page",
    [
        meta("0"),
        meta("0; url=/#top"),
        meta("1; url=/?at=1405"),
        meta("300; url=/new"),
        header("300; url=/new"),
        header("soon"),
        f"<noscript>{meta('0; url=/new')}</noscript>",
        f"<p><!-- {meta('0; url=/new')} -->",
        f"<script>tag = '{meta('0; url=/new')}'</script>",
        '{"tag": "<meta http-equiv=refresh content=0;url=/new>"}',
        meta("0; url=shop://open"),
        meta("0; url=http://["),
        meta("0; url=http://shop.test:port/"),
        meta("1; url=/setup.zip"),
    ],
)
def test_other_refreshes_are_no_redirect(fetch, site, page):
    site["/"] = page
    assert fetch(site.url()).refresh_stub is None
    assert len(site.requests) == 1


@pytest.mark.parametrize("content", ["0", "300; url=/new"])
def test_the_browser_too_stays_on_a_page_that_reloads_or_lingers(fetch, site, content):
    site["/"] = meta(content) + "<p>here"
    assert b"here" in fetch(site.url(), browser=True).page.body


def test_a_page_that_reloads_by_the_address_that_led_to_it_stays(fetch, site, transport):
    site["/"], site["/board"] = redirect("/board"), header("5; url=/")
    assert fetch(site.url(), **transport).page.address == site.url("/board")
    assert len(site.hits("/")) == 1


def test_an_error_with_a_refresh_is_still_an_error(fetch, site):
    site["/"], site["/new"] = header("0; url=/new", 404), "<p>home"
    with pytest.raises(FetchError, match="gone"):
        fetch(site.url())


def test_refreshes_in_a_circle_are_a_loop(fetch, site, transport):
    site["/"], site["/back"] = meta("0; url=/back"), header("0; url=/")
    with pytest.raises(FetchError, match="loop"):
        fetch(site.url(), **transport)


def test_a_refresh_is_vetted_and_carries_no_secret(fetch, site, other, transport):
    site["/"], other["/"] = meta(f"0; url=http://inside.test:{other.port}/"), "<p>inside"
    with pytest.raises(FetchError, match=r"inside\.test is at a private address"):
        fetch(site.url(), AddressPolicy.of("", [site.url()]), **transport)
    assert not other.requests
    fetch(site.url(), auth="ann:secret", headers={"Cookie": "id=secret"}, **transport)
    assert not {"authorization", "cookie"} & other.hits("/")[0].headers.keys()
