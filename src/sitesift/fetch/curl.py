"""The transport for sites that refuse plain clients: libcurl, with Chrome's TLS and HTTP/2 fingerprint."""

import os
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from curl_cffi import AsyncSession, CurlECode, CurlError, CurlOpt
from curl_cffi.curl import CURL_WRITEFUNC_ERROR, DEFAULT_CACERT

from sitesift.errors import FetchError
from sitesift.fetch import failures
from sitesift.fetch.bodies import CUT_OFF, BodyReader
from sitesift.fetch.options import certificates_in
from sitesift.fetch.routes import Route, Router
from sitesift.fetch.transport import Request, Response

_NATIVE_CA = 1 << 4  # CURLSSLOPT_NATIVE_CA: trust the system's store too, where that is not a file.


class CurlTransport:
    """Each request has a connection of its own, pinned to addresses that the policy allowed."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._cleanup = ExitStack()
        self._bundles: dict[str, str] = {}

    async def send(self, request: Request) -> Response:
        route = await self._router.route(request.url, request.options, request.policy)
        pins = [_pin("*", route.peer.port, await route.addresses())]
        if route.target_addresses and ":" not in str(request.url.raw_host):  # IPv6 is an address already.
            pins.append(_pin(request.url.raw_host, request.url.port, route.target_addresses))
        receiver, options = _Receiver(request.max_bytes), request.options
        curl_options = {
            CurlOpt.RESOLVE: pins,
            CurlOpt.PROXY: str(route.peer) if route.proxied else "",
            CurlOpt.NOPROXY: "",
            CurlOpt.SSL_OPTIONS: _NATIVE_CA,
            CurlOpt.PROXY_SSL_VERIFYPEER: int(not options.insecure),
            CurlOpt.PROXY_SSL_VERIFYHOST: 0 if options.insecure else 2,
            CurlOpt.HTTP_CONTENT_DECODING: 0,
            CurlOpt.SUPPRESS_CONNECT_HEADERS: 1,
            CurlOpt.HEADERDATA: receiver,
        }
        arguments: dict[str, Any] = {
            "method": request.method,
            "url": str(request.url),
            "headers": {name: value.encode() for name, value in request.headers.items()},
            "data": request.body,
            "verify": not options.insecure and self._bundle(options.ca or ""),
            "content_callback": receiver.take,
        }
        try:
            async with AsyncSession(impersonate="chrome", curl_options=curl_options, timeout=0) as session:
                await session.request(**arguments, allow_redirects=False, discard_cookies=True, quote=False)
        except CurlError as error:
            if not receiver.stopped:
                raise _failure(error, route, str(request.url.host)) from None
        return receiver.finish()

    def close(self) -> None:
        self._cleanup.close()

    def _bundle(self, ca: str) -> str:
        """A file of `ca` and the system's authorities: curl-cffi takes them in no other way."""
        if ca not in self._bundles:
            path = Path(self._cleanup.enter_context(TemporaryDirectory()), "ca.pem")
            path.write_text(certificates_in("\n".join([ca, *_authorities()])))
            self._bundles[ca] = str(path)
        return self._bundles[ca]


def _authorities() -> Iterator[str]:
    """The system's, in PEM, and those that curl-cffi would take in their place."""
    yield from map(ssl.DER_cert_to_PEM_cert, ssl.create_default_context().get_ca_certs(binary_form=True))
    for name in {DEFAULT_CACERT, os.getenv("REQUESTS_CA_BUNDLE"), os.getenv("CURL_CA_BUNDLE")}:
        if name and Path(name).is_file():
            yield Path(name).read_text("latin-1")


def _pin(host: str | None, port: int | None, addresses: Iterable[str]) -> str:
    return f"{host}:{port}:" + ",".join(f"[{ip}]" if ":" in ip else ip for ip in addresses)


class _Receiver:
    """Takes libcurl's callbacks, through which no exception may pass."""

    def __init__(self, max_bytes: int) -> None:
        self.stopped = False
        self._max_bytes = max_bytes
        self._head: list[str] = []
        self._body: BodyReader | None = None
        self._error: FetchError | None = None

    def write(self, line: bytes) -> None:
        if line.startswith(b"HTTP/"):  # What came before was an interim reply.
            self._head.clear()
        self._head.append(line.decode(errors="surrogateescape").strip(" \t\r\n"))

    def take(self, piece: bytes) -> int:
        try:
            self.stopped = not self._started().add(piece)
        except FetchError as error:
            self.stopped, self._error = True, error
        return CURL_WRITEFUNC_ERROR if self.stopped else len(piece)

    def finish(self) -> Response:
        if self._error:
            raise self._error
        return self._started().finish()

    def _started(self) -> BodyReader:
        if not self._body:
            fields = (line.partition(":") for line in self._head[1:] if line)
            status = int(self._head[0].split()[1])
            response = Response.of(status, ((name, value.strip(" \t")) for name, _, value in fields))
            self._body = BodyReader(response, self._max_bytes)
        return self._body


def _failure(error: CurlError, route: Route, target: str) -> FetchError:
    if refused := re.search(r"CONNECT tunnel failed, response (\d+)", str(error)):
        return failures.proxy_refusal(int(refused[1]))
    if error.code == CurlECode.TOO_LARGE or "Too large response headers" in str(error):
        return failures.oversized_headers(target)
    match error.code:
        case CurlECode.PROXY:
            return failures.socks_refusal(route.name)
        case CurlECode.COULDNT_CONNECT:
            return failures.refused(route.name)
        case CurlECode.PEER_FAILED_VERIFICATION:
            return failures.bad_certificate(target, "it could not be verified")
        case CurlECode.SSL_CONNECT_ERROR:
            return failures.no_tls(target)
        case CurlECode.PARTIAL_FILE:
            return FetchError(CUT_OFF)
    return failures.no_connection(route.name, f"curl error {int(error.code)}")
