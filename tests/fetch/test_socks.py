"""SOCKS proxies, through each transport."""

import socket

import pytest

from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from tests.fetch.clients import Proxy, Socks


@pytest.fixture
def proxy():
    with Proxy(Socks) as proxy:
        yield proxy


@pytest.mark.parametrize(
    ("scheme", "told"),
    [("socks5h", "shop.test"), ("socks5", "127.0.0.1"), ("socks4a", "shop.test"), ("socks4", "127.0.0.1")],
)
def test_the_scheme_says_who_looks_names_up(fetch, secure, authority, proxy, transport, scheme, told):
    secure["/"] = "<p>through"
    trust = (
        {"insecure": True} if "browser" in transport else {"ca": authority.pem}
    )  # With a CA it is relayed.
    options = {"proxy": f"{scheme}://ann:pw@{proxy.address}", **trust, **transport}
    assert b"through" in fetch(f"https://shop.test:{secure.port}/", **options).page.body
    assert set(proxy.targets) == {told}


def test_certificates_are_verified_through_the_proxy(fetch, secure, proxy, transport):
    with pytest.raises(FetchError, match=r"certificate of shop\.test is not trusted"):
        fetch(f"https://shop.test:{secure.port}/", proxy=f"socks5h://ann:pw@{proxy.address}", **transport)


@pytest.mark.parametrize(("host", "is_owners"), [("shop.invalid", True), ("shop.onion", False)])
def test_with_socks5h_the_owners_host_and_onions_are_not_looked_up_from_here(
    fetch, site, proxy, transport, looked_up, host, is_owners
):
    site["/"], url = "<p>through", f"http://{host}:{site.port}/"
    policy = AddressPolicy.of(proxy.address, [url] if is_owners else [])
    result = fetch(url, policy, proxy=f"socks5h://ann:pw@{proxy.address}", **transport)
    assert b"through" in result.page.body
    assert host not in looked_up


@pytest.mark.parametrize(
    ("scheme", "host"),
    [
        *((scheme, "shop.test") for scheme in ("socks5", "socks5h", "socks4a")),
        *(("socks5h", host) for host in ("2130706433", "shop.localhost")),
    ],
)
def test_a_private_target_is_refused(fetch, site, proxy, transport, scheme, host):
    options = {"proxy": f"{scheme}://ann:pw@{proxy.address}", **transport}
    with pytest.raises(FetchError, match="private address"):
        fetch(f"http://{host}:{site.port}/", AddressPolicy.of(proxy.address), **options)
    assert not proxy.targets


def test_a_private_proxy_is_refused(fetch, site, proxy, transport):
    options = {"proxy": f"socks5h://ann:pw@{proxy.address}", **transport}
    with pytest.raises(FetchError, match=r"the proxy .* private address"):
        fetch(f"http://shop.invalid:{site.port}/", AddressPolicy(), **options)
    assert not proxy.targets


def test_a_proxy_that_cannot_be_used_is_never_bypassed(fetch, site, secure, proxy, transport):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        failures = {
            f"socks5h://127.0.0.1:{unused.getsockname()[1]}": "the proxy .* refused the connection",
            f"socks5h://ann:wrong@{proxy.address}": "check its SOCKS version and login",
            f"socks5h://{'a' * 300}:pw@{proxy.address}": "check its SOCKS version and login",
            "socks5h://nowhere.invalid": r"the proxy nowhere\.invalid was not found",
            f"ftp://{proxy.address}": "the watch's proxy will not do: ftp://",
            " ": "not a usable URL",
        }
        for address, message in failures.items():
            with pytest.raises(FetchError, match=message):
                fetch(secure.url(), proxy=address, insecure=True, **transport)
    with pytest.raises(FetchError, match="will not do"):
        fetch(site.url(), proxy=f"ftp://{proxy.address}", **transport)
    assert not site.requests + secure.requests
