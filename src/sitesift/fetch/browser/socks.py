"""A SOCKS5 proxy on loopback (RFC 1928) that vets every connection of one page.

Frames, workers and WebSockets all pass through it, and Chromium leaves it the names to look up.
"""

import asyncio
import socket
from contextlib import closing, suppress
from functools import partial
from typing import Any, Self

from aiohappyeyeballs import AddrInfoType, start_connection
from python_socks.async_.asyncio import Proxy
from yarl import URL

from sitesift.errors import FetchError
from sitesift.fetch.failures import connection_failure, proxy_refusal
from sitesift.fetch.redirects import RedirectChain
from sitesift.fetch.routes import Route, Router
from sitesift.fetch.socks import through_socks
from sitesift.fetch.tls import ssl_context
from sitesift.fetch.transport import credentials_in, parse_url, same_origin
from sitesift.model.options import FetchOptions

_Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_GRANTED, _DENIED = (bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0]) for code in (0, 2))
# After a TLS error Chromium looks for a captive portal here, through the page's proxy. No flag stops it.
_PORTAL_PROBE = URL("http://connectivitycheck.gstatic.com")


class SocksProxy:
    def __init__(self, router: Router, chain: RedirectChain) -> None:
        self.failures: dict[tuple[str | None, int | None], FetchError] = {}  # By host and port.
        self._router, self._chain = router, chain
        self._tunnels: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.address = f"socks5://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._server.close()
        for tunnel in self._tunnels:
            tunnel.cancel()
        await asyncio.gather(*self._tunnels, return_exceptions=True)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tunnel = asyncio.create_task(self._serve(reader, writer))
        self._tunnels.add(tunnel)
        tunnel.add_done_callback(self._tunnels.discard)
        tunnel.add_done_callback(lambda _: writer.close())

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, FetchError):
            target = await _requested(reader, writer)
            try:
                far_reader, far_writer = await self._connect(target)
            except FetchError as error:
                self.failures[target.raw_host, target.port] = error
                writer.write(_DENIED)
                return
            writer.write(_GRANTED)
            await asyncio.gather(_pump(reader, far_writer), _pump(far_reader, writer))

    async def _connect(self, target: URL) -> _Stream:
        if same_origin(target, _PORTAL_PROBE) and not same_origin(target, self._chain.home):
            raise FetchError(f"the browser does not load {target}, which only tests for a captive portal")
        options = self._chain.options
        route = await self._router.route(target, options, self._chain.policy)
        try:
            if route.is_socks:
                return await through_socks(route, partial(_open_by_socks, target))
            stream = await _open(route)
            if route.proxied:
                await _tunnel(stream, route.peer, target, options)
        except (OSError, EOFError, ValueError, asyncio.LimitOverrunError) as error:
            raise connection_failure(error, route.name) from None
        return stream


async def _requested(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> URL:
    _, methods = await reader.readexactly(2)
    await reader.readexactly(methods)
    writer.write(b"\x05\x00")
    *request, length = await reader.readexactly(5)
    if request != [5, 1, 0, 3]:  # Chromium only ever asks to connect to a name, IP addresses too.
        raise ValueError
    host = (await reader.readexactly(length)).decode()
    port = int.from_bytes(await reader.readexactly(2))
    scheme = "http" if port == 80 else "https"
    return parse_url(str(URL.build(scheme=scheme, host=host.strip("[]"), port=port)))


async def _open(route: Route) -> _Stream:
    candidates: list[AddrInfoType] = [
        (socket.AF_INET6 if ":" in ip else socket.AF_INET, socket.SOCK_STREAM, 0, "", (ip, route.peer.port))
        for ip in await route.addresses()
    ]
    return await asyncio.open_connection(sock=await start_connection(candidates, happy_eyeballs_delay=0.25))


async def _open_by_socks(target: URL, settings: dict[str, Any]) -> _Stream:
    connected = await Proxy(**settings).connect(target.raw_host or "", target.port or 0)
    return await asyncio.open_connection(sock=connected)


async def _tunnel(stream: _Stream, proxy: URL, target: URL, options: FetchOptions) -> None:
    reader, writer = stream
    try:
        if proxy.scheme == "https":
            await writer.start_tls(ssl_context(options.ca, options.insecure), server_hostname=proxy.raw_host)
        authority = f"{target.host_subcomponent}:{target.port}"
        login = f"Proxy-Authorization: {credentials}\r\n" if (credentials := credentials_in(proxy)) else ""
        writer.write(f"CONNECT {authority} HTTP/1.1\r\nHost: {authority}\r\n{login}\r\n".encode())
        status = int((await reader.readuntil(b"\r\n\r\n"))[9:12])
        if status != 200:
            raise proxy_refusal(status)
    except BaseException:
        writer.close()
        raise


async def _pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        while piece := await reader.read(1 << 16):
            writer.write(piece)
            await writer.drain()
