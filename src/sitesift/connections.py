"""Apply the address policy and a deadline to every connection that a notification or a plug-in makes.

Apprise's services and plug-ins connect in many ways, and offer no common place to check. Python's audit
events are one: they show the very address being connected to, whichever library or redirect led there.
"""

import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from sitesift.errors import SitesiftError
from sitesift.model.addresses import AddressPolicy


@dataclass
class _ConnectionGuard:
    policy: AddressPolicy | None
    is_too_late: Callable[[], bool]
    name: str = ""  # The host that was last looked up, which is how the policy knows it.
    sockets: list[socket.socket] = field(default_factory=list)
    refusal: str | None = None

    def admit(self, sock: socket.socket, address: Any) -> None:
        if self.policy and not self.refusal:
            if sock.family not in (socket.AF_INET, socket.AF_INET6):
                self.refusal = "it uses a socket of this machine"
            else:
                self.refusal = reason_to_refuse(self.policy, address[0], address[1], self.name)
        self.let_through()
        self.sockets.append(sock.dup())  # TLS takes the original's descriptor away.

    def let_through(self) -> None:
        """Asked at each step, since a process that thaws may take one before the timer has fired."""
        if not self.refusal and self.is_too_late():
            self.refusal = "this process was held up for too long to send it"
        if self.refusal:
            raise PermissionError(self.refusal)

    def cut_off(self, seconds: float) -> None:
        self.refusal = f"it took over {seconds:g} s"
        for sock in self.sockets:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)


_current: ContextVar[_ConnectionGuard | None] = ContextVar("guard", default=None)


@contextmanager
def guarded(
    policy: AddressPolicy | None,
    seconds: float,
    is_too_late: Callable[[], bool] = lambda: False,
    *,
    failure: type[SitesiftError],
) -> Iterator[None]:
    """Guard the connections made in this block. If it fails for a refused one, a `failure` says why."""
    _listen()
    guard = _ConnectionGuard(policy and _with_proxies(policy), is_too_late)
    timer = threading.Timer(seconds, guard.cut_off, [seconds])
    timer.daemon = True
    token = _current.set(guard)
    timer.start()
    try:
        yield
    except Exception:
        if guard.refusal:
            raise failure(guard.refusal) from None
        raise
    finally:
        timer.cancel()
        _current.reset(token)
        guard.refusal = "the send is over"  # For a thread that the sender left behind.
        for sock in guard.sockets:
            sock.close()


def reason_to_refuse(policy: AddressPolicy, host: str, port: int, name: str = "") -> str | None:
    """Why `host` may not be reached. One that does not resolve is left to fail when it is connected to."""
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None)]
    except (OSError, ValueError):
        return None
    if all(policy.permits(name or host, address, port) for address in addresses):
        return None
    return "it leads to a private address: allow that host in SITESIFT_ALLOW_PRIVATE"


def _with_proxies(policy: AddressPolicy) -> AddressPolicy:
    """The environment's proxies are the owner's own choice."""
    from urllib.request import getproxies

    proxies = (url for scheme, url in getproxies().items() if scheme != "no")
    servers = (urlsplit(url if "//" in url else f"//{url}").netloc.rpartition("@")[2] for url in proxies)
    return AddressPolicy(policy.allowed | {server.lower() for server in servers}, policy.allows_all)


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if (guard := _current.get()) is None:
        return
    if event == "socket.getaddrinfo":
        guard.name = str(arguments[0])
    elif event in ("http.client.send", "smtplib.send"):
        guard.let_through()
    elif event in ("socket.connect", "socket.sendto"):
        token = _current.set(None)  # The guard's own look-ups are not the sender's.
        try:
            guard.admit(*arguments)
        finally:
            _current.reset(token)
