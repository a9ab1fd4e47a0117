"""A real HTTP server on loopback, whose pages a test can swap."""

import http.server
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

HTML = "text/html; charset=utf-8"


@dataclass
class Response:
    body: str | bytes | Iterator[bytes] = b""  # An iterator is streamed, and the connection then closed.
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]  # Names in lower case.
    body: bytes


class Site:
    """`site["/path"] = page` serves text, bytes, a Response, or a function from a Request to any of those."""

    def __init__(self, host="127.0.0.1", tls=None):
        self.pages = {}
        self.fallback = Response("Not found", 404)
        self.requests = []
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.base = f"{'https' if tls else 'http'}://{host}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def __setitem__(self, path, page):
        self.pages[path] = page

    def url(self, path="/"):
        return self.base + path

    def hits(self, path):
        return [request for request in self.requests if request.path == path]

    def answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, self.pages.get(request.path.partition("?")[0], self.fallback))
        page = page(request) if callable(page) else page
        return page if isinstance(page, Response) else Response(page)


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *args):
        """Clients under test hang up early on purpose."""


class _Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.site.answer(Request(self.command, self.path, headers, sent))
        body = response.body.encode() if isinstance(response.body, str) else response.body
        framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response_only(response.status)
        for name, value in ({"Content-Type": HTML} | framing | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    do_GET = do_POST = do_PUT = respond  # noqa: N815

    def log_message(self, *args):
        pass
