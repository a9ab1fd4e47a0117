"""A blocking face on the fetcher, and a proxy to fetch through."""

import asyncio
import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit

from sitesift.fetch.fetcher import Fetcher
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.times import now
from sitesift.settings import Settings
from tests.sites import Response

ANYWHERE = AddressPolicy.of("all")


def redirect(location, status=302, **headers):
    return Response(b"", status, {"Location": location} | headers)


class Client:
    def __init__(self, clock=now, **settings):
        self.fetcher = Fetcher(Settings(**{"host_delay": 0, "host_concurrency": 16} | settings), clock)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self.run(self.fetcher.__aexit__())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def fetch(
        self, url, policy=ANYWHERE, *, validators=None, jar=None, wants_json=False, expand=None, **options
    ):
        state = {"validators": validators, "cookies": jar, "wants_json": wants_json, "expand": expand}
        return self.run(self.fetcher.fetch(url, FetchOptions(**options), policy, **state))


class Proxy(socketserver.ThreadingTCPServer):
    """Wants the login ann:pw, and takes every name for loopback."""

    daemon_threads = True

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or _Forward)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.targets = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def handle_error(self, *args):
        """Clients hang up when they like."""


class _Forward(socketserver.BaseRequestHandler):
    def handle(self):
        near = self.request
        head = near.recv(65536)
        if b"Basic YW5uOnB3" not in head:
            near.sendall(b"HTTP/1.1 407 Login\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            return
        method, target = head.decode().split()[:2]
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        self.server.targets.append(url.netloc)
        if not url.hostname.startswith("shop."):
            return
        with socket.create_connection(("127.0.0.1", url.port)) as far:
            if method == "CONNECT":
                near.sendall(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                far.sendall(head.replace(f"http://{url.netloc}".encode(), b"", 1))
            _relay(near, far)


def _relay(near, far):
    while piece := (ready := select.select([near, far], [], [])[0][0]).recv(65536):
        (far if ready is near else near).sendall(piece)


class Socks(socketserver.StreamRequestHandler):
    """For a Proxy. Speaks SOCKS 4, 4a and 5."""

    def handle(self):
        version = self.rfile.read(1)[0]
        host, port, granted = self._version_5() if version == 5 else self._version_4()
        self.server.targets.append(host)
        with socket.create_connection(("127.0.0.1", port)) as far:
            self.wfile.write(granted)
            _relay(self.request, far)

    def _version_5(self):
        self._counted()
        self.wfile.write(b"\5\2")
        self.rfile.read(1)
        if (self._counted(), self._counted()) != (b"ann", b"pw"):
            self.wfile.write(b"\1\1")
            raise ConnectionError
        self.wfile.write(b"\1\0")
        is_name = self.rfile.read(4)[3] == 3
        host = self._counted().decode() if is_name else socket.inet_ntoa(self.rfile.read(4))
        return host, int.from_bytes(self.rfile.read(2)), b"\5\0\0\1" + bytes(6)

    def _version_4(self):
        port, address = int.from_bytes(self.rfile.read(3)[1:]), socket.inet_ntoa(self.rfile.read(4))
        self._terminated()
        return self._terminated() if address.startswith("0.") else address, port, b"\0\x5a" + bytes(6)

    def _counted(self):
        return self.rfile.read(self.rfile.read(1)[0])

    def _terminated(self):
        return bytes(iter(lambda: self.rfile.read(1)[0], 0)).decode()
