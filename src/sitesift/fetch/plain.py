"""The usual transport: aiohttp, with connections kept for reuse."""

import socket
import ssl
from functools import lru_cache
from time import monotonic

import aiohttp
from aiohappyeyeballs import AddrInfoType

from sitesift.errors import FetchError
from sitesift.fetch.bodies import CUT_OFF, BodyReader
from sitesift.fetch.failures import connection_failure, no_connection, proxy_refusal
from sitesift.fetch.options import certificates_in
from sitesift.fetch.routes import Route, Router, private_address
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
            async with self._session(route.may_be_private, self._may_keep_alive(request)).request(
                request.method,
                request.url,
                headers=request.headers,
                data=request.body,
                allow_redirects=False,
                proxy=route.peer if route.proxied else None,
                ssl=ssl_context_with(request.options.ca) if request.options.ca else True,
            ) as received:
                response = Response.of(received.status, received.headers.items())
                body = BodyReader(response)
                content = received.content
                while not response.location and (piece := await content.readany()) and body.add(piece):
                    pass
                return body.finish()
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise _failure(error, route, str(request.url.host)) from None

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _session(self, may_be_private: bool, keep: bool) -> aiohttp.ClientSession:
        """Connections that may be private have a pool of their own, which a stricter policy never sees."""
        if (may_be_private, keep) not in self._sessions:
            self._sessions[may_be_private, keep] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    limit=0,
                    force_close=not keep,
                    keepalive_timeout=_KEEP_SECONDS if keep else None,
                    socket_factory=None if may_be_private else _public_socket,
                ),
                headers=_HEADERS,
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                auto_decompress=False,  # It would take half a gzip stream for a whole one.
                max_line_size=_MAX_HEADER_BYTES,
                max_field_size=_MAX_HEADER_BYTES,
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


@lru_cache(16)
def ssl_context_with(ca: str) -> ssl.SSLContext:
    """A context that trusts `ca` beside the system's authorities."""
    context = ssl.create_default_context()
    context.load_verify_locations(cadata=certificates_in(ca))
    return context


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
        return no_connection(route.name, "its reply is not valid HTTP")
    if isinstance(error, aiohttp.InvalidURL):
        return FetchError(f"{target} is not a valid host: write an IP address in full")
    return connection_failure(error, route.name)
