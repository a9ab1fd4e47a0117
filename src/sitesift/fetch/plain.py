"""The usual transport: aiohttp, with connections kept for reuse."""

import re
import socket
import ssl
from functools import partial
from time import monotonic
from typing import Any

import aiohttp
from aiohappyeyeballs import AddrInfoType

from sitesift.errors import FetchError
from sitesift.fetch.bodies import CUT_OFF, BodyReader
from sitesift.fetch.failures import connection_failure, no_connection, oversized_headers, proxy_refusal
from sitesift.fetch.routes import Route, Router, private_address
from sitesift.fetch.tls import default_context_suffices, ssl_context
from sitesift.fetch.transport import Request, Response
from sitesift.model.addresses import is_public

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; sitesift)",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate, br, zstd",
}
_MAX_HEADER_BYTES = 65_536  # Content-Security-Policy lines outgrow aiohttp's 8 KB.
_KEEP_SECONDS = 15.0
# aiohttp does not bound idle connections, and a process often may open only 256 or 1,024 files.
_MAX_KEPT_ORIGINS = 48


class PlainTransport:
    def __init__(self, router: Router) -> None:
        self._router = router
        self._sessions: dict[tuple[bool, bool], aiohttp.ClientSession] = {}
        self._kept: dict[tuple[str | None, int | None], float] = {}  # Least recently used first.

    async def send(self, request: Request) -> Response:
        route = await self._router.route(request.url, request.options, request.policy)
        try:
            if route.is_socks:
                from sitesift.fetch.socks import through_socks

                return await through_socks(route, partial(_send_by_socks, request, route))
            session = self._session(route.may_be_private, self._may_keep_alive(request))
            return await _exchange(session, request, route)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise _failure(error, route, str(request.url.host)) from None

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _session(self, may_be_private: bool, keep: bool) -> aiohttp.ClientSession:
        """Connections that may be private have a pool of their own, which a stricter policy never sees."""
        if (may_be_private, keep) not in self._sessions:
            self._sessions[may_be_private, keep] = _new_session(
                aiohttp.TCPConnector(
                    limit=0,
                    force_close=not keep,
                    keepalive_timeout=_KEEP_SECONDS if keep else None,
                    socket_factory=None if may_be_private else _public_socket,
                )
            )
        return self._sessions[may_be_private, keep]

    def _may_keep_alive(self, request: Request) -> bool:
        origin, moment = (request.url.raw_host, request.url.port), monotonic()
        if self._kept.pop(origin, None) is None and len(self._kept) >= _MAX_KEPT_ORIGINS:
            oldest = next(iter(self._kept))
            if moment - self._kept[oldest] < _KEEP_SECONDS:
                return False
            del self._kept[oldest]
        self._kept[origin] = moment
        return True


def _new_session(connector: aiohttp.BaseConnector) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        headers=_HEADERS,
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(),
        auto_decompress=False,  # It would take half a gzip stream for a whole one.
        max_line_size=_MAX_HEADER_BYTES,
        max_field_size=_MAX_HEADER_BYTES,
    )


async def _send_by_socks(request: Request, route: Route, settings: dict[str, Any]) -> Response:
    from aiohttp_socks import ProxyConnector

    async with _new_session(ProxyConnector(**settings, force_close=True)) as session:
        return await _exchange(session, request, route)


async def _exchange(session: aiohttp.ClientSession, request: Request, route: Route) -> Response:
    trust = request.options.ca, request.options.insecure
    uses_tls = "https" in (request.url.scheme, route.peer.scheme)
    async with session.request(
        request.method,
        request.url,
        headers=request.headers,
        data=request.body,
        allow_redirects=False,
        proxy=route.peer if route.proxied and not route.is_socks else None,
        ssl=ssl_context(*trust) if uses_tls and not default_context_suffices(*trust) else True,
    ) as received:
        response = Response.of(received.status, received.headers.items())
        body = BodyReader(response, request.max_bytes)
        while not response.location and (piece := await received.content.readany()) and body.add(piece):
            pass
        return body.finish()


class _PrivateAddressError(OSError):
    """An OSError, so that aiohttp goes on to the name's other addresses."""


def _public_socket(target: AddrInfoType) -> socket.socket:
    family, kind, protocol, _, address = target
    if not is_public(str(address[0])):
        raise _PrivateAddressError
    return socket.socket(family, kind, protocol)


def _failure(error: Exception, route: Route, target: str) -> FetchError:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return connection_failure(error.certificate_error, target)
    if isinstance(error, aiohttp.ClientConnectorError):
        if isinstance(error.os_error, _PrivateAddressError):
            return private_address(route.name)
        return connection_failure(error.os_error, route.name)
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return proxy_refusal(error.status)
    if isinstance(error, aiohttp.ClientPayloadError | aiohttp.http.HttpProcessingError):
        return FetchError(CUT_OFF)
    if isinstance(error, aiohttp.ClientResponseError):
        if re.match("Got more than|Too many headers", error.message):  # Its parser's errors come as text.
            return oversized_headers(target)
        return no_connection(route.name, "its reply is not valid HTTP")
    if isinstance(error, aiohttp.InvalidURL):
        return FetchError(f"{target} is not a valid host: write an IP address in full")
    if isinstance(error.__cause__, ssl.SSLError) and route.is_socks:  # The SOCKS connector's come wrapped.
        return connection_failure(error.__cause__, target)
    return connection_failure(error, route.name)
