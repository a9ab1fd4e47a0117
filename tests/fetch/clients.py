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

    def fetch(self, url, policy=ANYWHERE, *, validators=None, jar=None, **options):
        state = {"validators": validators, "cookies": jar}
        return self.run(self.fetcher.fetch(url, FetchOptions(**options), policy, **state))


class Proxy(socketserver.ThreadingTCPServer):
    """Wants the login ann:pw, and takes every name for loopback."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Forward)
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
            while piece := (ready := select.select([near, far], [], [])[0][0]).recv(65536):
                (far if ready is near else near).sendall(piece)
