"""The app's address: its host names, its sub-path, and whether other machines can reach it."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from sitesift.model.urls import app_url_of


@dataclass(frozen=True, slots=True)
class Location:
    host: str  # The address that the server listens on.
    origin: str = ""  # Of the public URL, as a browser spells it.
    prefix: str = ""  # The sub-path, with no slash at its end.

    @classmethod
    def of(cls, host: str, public_url: str) -> Self:
        if not public_url:
            return cls(host.lower())
        parts = urlsplit(app_url_of(public_url))
        return cls(host.lower(), f"{parts.scheme}://{parts.netloc}", parts.path)

    @property
    def exposed(self) -> bool:
        """Whether other machines can reach it, directly or through a proxy."""
        return not _is_loopback(self.host) or bool(self.origin and not _is_loopback(_name(self.origin)))

    def answers_to(self, host_header: str) -> bool:
        """Whether to serve this Host. Addresses and local names are safe: rebinding needs a public name."""
        name = _name(f"//{host_header}")
        if name in (self.host, _name(self.origin)) or _is_loopback(name) or _is_address(name):
            return bool(name)
        return self.exposed and ("." not in name or name.endswith((".local", ".internal", ".home.arpa")))


def is_another_machine(client: str) -> bool:
    return _is_address(client) and not _is_loopback(client)


def _name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return ip_address(name).is_loopback if _is_address(name) else name.rpartition(".")[2] == "localhost"
