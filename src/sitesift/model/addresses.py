"""Which network addresses may be connected to."""

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Self

from sitesift.model.urls import host_of

_NAT64 = IPv6Network("64:ff9b::/96")


@dataclass(frozen=True, slots=True)
class AddressPolicy:
    """Public addresses always; private ones only under a name that the owner allowed."""

    allowed: frozenset[str] = frozenset()  # Hosts, and host:port pairs.
    allows_all: bool = False

    @classmethod
    def of(cls, allow_private: str, trusted_urls: Iterable[str] = ()) -> Self:
        """From the setting, and the URLs that the owner named."""
        listed = {entry.strip().lower() for entry in allow_private.split(",")}
        return cls(frozenset([*listed, *map(host_of, trusted_urls)]) - {""}, "all" in listed)

    def permits(self, host: str, address: str, port: int) -> bool:
        """Whether to connect to the IP `address`, which the name `host` led to."""
        host = host.lower()
        return is_public(address) or self.allows_all or not self.allowed.isdisjoint((host, f"{host}:{port}"))


def is_public(address: str) -> bool:
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):  # Several IPv6 forms only carry an IPv4 address.
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip)
    return ip.is_global and not ip.is_multicast and not ip.is_reserved
