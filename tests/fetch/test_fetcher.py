import asyncio
import gzip
import itertools
import sys
import time
import tracemalloc
import zlib
from datetime import UTC, datetime

import brotli
import pytest

from sitesift.errors import FetchError, InputError, PageError
from sitesift.fetch.bodies import decompress
from sitesift.fetch.fetcher import Pacer
from sitesift.fetch.holds import HostHeldError
from sitesift.fetch.sources import load_pages
from sitesift.model.options import FetchOptions
from sitesift.model.pages import MAX_PAGE_BYTES, Validators
from sitesift.settings import Settings
from tests.fetch.clients import Client, Proxy, redirect
from tests.sites import Response

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKERS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "deflate": lambda data: zlib.compress(data, 1, -zlib.MAX_WBITS),
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstd.compress,
}


def test_validators_make_the_request_conditional(fetch, site):
    site["/"] = Response(b"", 304)
    assert fetch(site.url(), validators=Validators(site.url(), '"1"', "then")).not_modified
    assert site.requests[0].headers.items() >= {"if-none-match": '"1"', "if-modified-since": "then"}.items()
    with pytest.raises(FetchError, match="304"):
        fetch(site.url())


@pytest.mark.parametrize("impersonate", [False, True])
def test_validators_go_only_to_the_url_that_issued_them(fetch, site, impersonate):
    site["/"], site["/issuer"], site["/last"] = redirect("/issuer"), redirect("/last"), "here"
    fetch(site.url(), validators=Validators(site.url("/issuer"), '"1"', "then"), impersonate=impersonate)
    sent = [
        (each.headers.get("if-none-match"), each.headers.get("if-modified-since")) for each in site.requests
    ]
    assert sent == [(None, None), ('"1"', "then"), (None, None)]


@pytest.mark.parametrize("coding", PACKERS)
def test_a_compressed_page_is_read_whole_or_not_at_all(fetch, site, coding):
    page = str(list(range(5000))).encode()
    packed = PACKERS[coding](page)
    site["/"] = Response(packed, headers={"Content-Encoding": coding})
    site["/half"] = Response(packed[: len(packed) // 2], headers={"Content-Encoding": coding})
    assert fetch(site.url()).page.body == page
    with pytest.raises(FetchError, match="cut off"):
        fetch(site.url("/half"))


@pytest.mark.parametrize("coding", PACKERS)
def test_a_bomb_is_refused_in_bounded_memory(coding):
    bomb = PACKERS[coding](bytes(8 * MAX_PAGE_BYTES))
    tracemalloc.start()
    try:
        with pytest.raises(FetchError, match="larger than"):
            decompress(bomb, coding)
        assert tracemalloc.get_traced_memory()[1] < 4 * MAX_PAGE_BYTES
    finally:
        tracemalloc.stop()


def test_gzip_members_are_joined_and_padding_is_let_pass():
    assert decompress(gzip.compress(b"a") + gzip.compress(b"b") + b"\0\n", "gzip") == b"ab"


@pytest.mark.parametrize("impersonate", [False, True])
def test_an_endless_or_dripping_body_is_given_up(fetch, site, impersonate):
    site["/endless"] = Response(itertools.repeat(b"a" * 65536))
    site["/drip"] = Response(time.sleep(0.05) or b"a" for _ in range(100))
    with pytest.raises(FetchError, match="larger than"):
        fetch(site.url("/endless"), impersonate=impersonate)
    with Client(timeout=0.3) as client, pytest.raises(FetchError, match=r"whole in 0\.3 s"):
        client.fetch(site.url("/drip"), impersonate=impersonate)


def test_redirects_share_one_time_limit_and_waiting_for_a_slot_is_outside_it(site):
    site.fallback = lambda request: time.sleep(0.2) or redirect(f"{request.path}x")
    site["/a"], site["/b"] = redirect("/b"), "here"
    with Client(timeout=0.5) as client, pytest.raises(FetchError, match="did not arrive"):
        client.fetch(site.url())
    with Client(timeout=0.5, host_delay=0.7) as client:
        assert client.fetch(site.url("/a")).page.body == b"here"


@pytest.mark.parametrize(
    ("value", "seconds"),
    [("120", 120), ("Mon, 09 Mar 2026 14:06:00 GMT", 60), ("9" * 50, 86_400), ("soon", None)],
)
def test_retry_after_is_passed_on(site, value, seconds):
    site["/"] = Response("", 429, {"Retry-After": value, "Date": "Mon, 09 Mar 2026 14:05:00 GMT"})
    with Client() as client, pytest.raises(FetchError, match="check less often") as raised:
        client.fetch(site.url())
    assert raised.value.retry_after == seconds


def test_without_a_date_from_the_server_retry_after_counts_from_the_clock(site):
    site["/"] = Response("", 429, {"Retry-After": "Mon, 09 Mar 2026 14:06:00 GMT", "Date": ""})
    with (
        Client(lambda: datetime(2026, 3, 9, 14, 5, tzinfo=UTC)) as client,
        pytest.raises(FetchError) as raised,
    ):
        client.fetch(site.url())
    assert raised.value.retry_after == 60


def test_retry_after_holds_the_whole_host_and_no_other(site, transport):
    site["/busy"], site["/"] = Response("<p>Later", 429, {"Retry-After": "3600"}), "<p>ok"
    with Client() as client:
        with pytest.raises(FetchError, match="429"):
            client.fetch(site.url("/busy"), **transport)
        with pytest.raises(HostHeldError, match=r"127\.0\.0\.1 asked for a pause"):
            client.fetch(site.url(), **transport)
        assert not site.hits("/")
        assert b"ok" in client.fetch(f"http://shop.test:{site.port}/").page.body


def test_a_short_hold_is_waited_out_even_by_a_request_that_was_queued(site):
    times = []
    site["/busy"] = lambda request: times.append(time.monotonic()) or Response("", 503, {"Retry-After": "1"})
    site["/"] = lambda request: times.append(time.monotonic()) or "ok"
    settings = Settings(host_delay=0, host_concurrency=1)
    [_, (_, page)] = load_pages([site.url("/busy"), site.url()], FetchOptions(), settings)
    assert page.body == b"ok"
    assert times[1] - times[0] >= 1


def test_long_and_badly_encoded_headers_are_read(fetch, site):
    site["/"] = Response("ok", headers={"Content-Security-Policy": "a" * 30_000, "ETag": "caf\xe9"})
    assert fetch(site.url()).headers["etag"] == "caf"


def test_the_environments_proxy_is_used_unless_it_exempts_the_host(monkeypatch, site):
    site["/"] = "ok"
    with Proxy() as proxy:
        monkeypatch.setenv("http_proxy", f"http://ann:pw@{proxy.address}")
        monkeypatch.setenv("no_proxy", "direct.test")
        with Client() as client:
            for host in ("shop.test", "direct.test", "127.0.0.1"):
                client.fetch(f"http://{host}:{site.port}/")
    assert proxy.targets == [f"shop.test:{site.port}"]
    assert len(site.requests) == 3


def test_a_proxy_in_the_environment_that_cannot_be_used_fails_the_fetch(monkeypatch, site):
    monkeypatch.setenv("http_proxy", "ftp://127.0.0.1:21")
    monkeypatch.setenv("no_proxy", "direct.test")
    with Client() as client, pytest.raises(FetchError, match=r"in the environment .* ftp://"):
        client.fetch(f"http://shop.test:{site.port}/")


def test_connections_are_not_kept_to_every_host(site):
    site["/"] = "ok"
    with Client() as client:
        for number in range(100):
            client.fetch(f"http://host{number}.test:{site.port}/")
    assert sum(request.headers.get("connection") != "close" for request in site.requests) == 48


def test_requests_keep_to_the_limits_and_a_busy_host_holds_up_no_other():
    pacer = Pacer(Settings(host_delay=0.02, host_concurrency=2, concurrency=3))
    running, crowds, starts = [], [], []

    async def request(host):
        async with pacer.slot(host):
            running.append(host)
            crowds.append((running.count(host), len(running)))
            starts.append((host, time.monotonic()))
            await asyncio.sleep(0.1)
            running.remove(host)

    async def crowd():
        await asyncio.gather(*map(request, "aaaaaabcd"))

    asyncio.run(crowd())
    assert max(own for own, _ in crowds) <= 2
    assert max(everyone for _, everyone in crowds) == 3
    assert [host for host, _ in starts[:3]] == ["a", "b", "c"]
    times = [moment for host, moment in starts if host == "a"]
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) > 0.015


def test_idle_hosts_are_forgotten():
    pacer = Pacer(Settings(host_delay=0.01))

    async def visit_many():
        for number in range(1000):
            async with pacer.slot(str(number)):
                pass
        await asyncio.sleep(0.05)

    asyncio.run(visit_many())
    assert not pacer.hosts


def test_files_and_urls_load_in_order_and_one_failure_stops_no_other(site, tmp_path):
    (tmp_path / "a.html").write_text("file")
    (tmp_path / "big.html").write_bytes(bytes(MAX_PAGE_BYTES + 1))
    site["/slow"], site["/quick"] = lambda request: time.sleep(0.1) or "slow", "quick"
    file, big, missing = (str(tmp_path / name) for name in ("a.html", "big.html", "missing"))
    addresses = [
        file,
        site.url("/slow"),
        site.url("/none"),
        missing,
        big,
        "ftp://shop.test/",
        site.url("/quick"),
    ]
    loaded = list(load_pages(addresses, FetchOptions(), Settings(host_delay=0)))
    assert [address for address, _ in loaded] == addresses
    outcomes = [getattr(page, "body", type(page)) for _, page in loaded]
    assert outcomes == [b"file", b"slow", FetchError, InputError, PageError, InputError, b"quick"]


def test_a_proxy_that_the_owner_names_may_be_private(site):
    site["/"] = "ok"
    with Proxy() as proxy:
        options = FetchOptions(proxy=f"ann:pw@{proxy.address}")
        [(_, page)] = load_pages([f"http://shop.invalid:{site.port}/"], options, Settings())
    assert page.body == b"ok"
