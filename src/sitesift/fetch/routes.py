"""Choose a direct or proxied route to a host, and apply the address policy to it."""

import asyncio
import socket
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import ip_address
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from yarl import URL

from sitesift.errors import FetchError, InputError
from sitesift.fetch.failures import unknown_host
from sitesift.fetch.options import proxy_url
from sitesift.model.addresses import AddressPolicy, is_public
from sitesift.model.options import FetchOptions

_SCHEMES_WITHOUT_DNS = ("socks4", "socks5")  # These proxies are given addresses, not names.


@dataclass(frozen=True, slots=True, repr=False)
class Route:
    peer: URL  # What is connected to: the proxy if there is one, or else the target.
    proxied: bool
    may_be_private: bool
    target_addresses: tuple[str, ...] = ()  # For a proxy that looks up no names.

    @property
    def is_socks(self) -> bool:
        return self.peer.scheme.startswith("socks")

    @property
    def name(self) -> str:
        return f"the proxy {self.peer.host}" if self.proxied else str(self.peer.host)

    async def addresses(self) -> list[str]:
        """The peer's addresses that are allowed. Connect to these, and never look the name up again."""
        found = await _resolve(self.peer)
        if not found:
            raise unknown_host(self.name)
        if allowed := [address for address in found if self.may_be_private or is_public(address)]:
            return allowed
        raise private_address(self.name)


class Router:
    def __init__(self) -> None:
        self._environment = getproxies_environment()

    async def route(self, url: URL, options: FetchOptions, policy: AddressPolicy) -> Route:
        proxy = self.proxy_for(url, options)
        if not proxy:
            return Route(url, False, _may_be_private(url, policy))
        peer = _parse_proxy(proxy, options)
        needs_addresses, may_be_private = peer.scheme in _SCHEMES_WITHOUT_DNS, _may_be_private(url, policy)
        # The proxy makes the connection, so all that can be checked is where the name leads from here.
        found = await self.vet(url, policy) if needs_addresses or not may_be_private else []
        if needs_addresses and not found:
            raise unknown_host(str(url.host))
        addresses = tuple(found) if needs_addresses else ()
        return Route(peer, True, not options.proxy or _may_be_private(peer, policy), addresses)

    async def vet(self, url: URL, policy: AddressPolicy) -> list[str]:
        """For a connection that another makes: where the name leads from here, if the policy allows that."""
        found = await _target_addresses(url)
        if not (_may_be_private(url, policy) or all(map(is_public, found))):
            raise private_address(str(url.host))
        return found

    def proxy_for(self, url: URL, options: FetchOptions) -> str | None:
        if options.proxy:
            return options.proxy
        proxy = self._environment.get(url.scheme) or self._environment.get("all")
        if not proxy or url.host in ("localhost", "127.0.0.1", "::1"):
            return None
        return None if proxy_bypass_environment(f"{url.raw_host}:{url.port}", self._environment) else proxy


def private_address(host: str) -> FetchError:
    return FetchError(f"{host} is at a private address: to allow it, list it in SITESIFT_ALLOW_PRIVATE")


def _parse_proxy(proxy: str, options: FetchOptions) -> URL:
    """A proxy that cannot be used fails the fetch, which never goes around it."""
    try:
        return URL(proxy_url(proxy, options))
    except ValueError as error:
        reason = error if isinstance(error, InputError) else "its host is not valid"
        whose = "the watch's proxy" if options.proxy else "the proxy in the environment"
        raise FetchError(f"{whose} will not do: {reason}") from None


async def _target_addresses(url: URL) -> list[str]:
    """Where a proxy is likely to connect. It may know names and spellings that this resolver does not."""
    host = (url.raw_host or "").removesuffix(".")
    if host.endswith(".onion"):  # These must never reach DNS (RFC 7686).
        return []
    if f".{host}".endswith(".localhost"):
        return ["127.0.0.1"]
    with suppress(OSError, ValueError):
        return [str(ip_address(host if ":" in host else socket.inet_aton(host)))]
    return await _resolve(url)


def _may_be_private(url: URL, policy: AddressPolicy) -> bool:
    return any(_permits_private(policy, name or "", url.port or 0) for name in {url.host, url.raw_host})


async def _resolve(url: URL) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


@lru_cache(256)
def _permits_private(policy: AddressPolicy, host: str, port: int) -> bool:
    return policy.permits(host, "127.0.0.1", port)  # To the policy, one private address is like another.
