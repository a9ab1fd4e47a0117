"""Serve the shop on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import count
from threading import Thread

from sitesift.demo.pages import PRODUCTS, page_at, picture_of


class Shop(ThreadingHTTPServer):
    """The demo's web server. It serves the shop's pages as they are on `day`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.address}"
        self.day = 0
        self._visitors = count(1200)

    def file_at(self, path: str) -> tuple[str, str | None]:
        """The media type, and the text if there is such a file."""
        if path == "/shop.css":
            return "text/css", (files("sitesift.demo") / "shop.css").read_text("utf-8")
        if path.endswith(".svg") and path[1:-4] in PRODUCTS:
            return "image/svg+xml", picture_of(path[1:-4])
        return "text/html; charset=utf-8", page_at(path, self.day, next(self._visitors))


@contextmanager
def open_shop() -> Iterator[Shop]:
    with Shop() as shop:
        Thread(target=shop.serve_forever, args=(0.05,), name="sitesift-demo", daemon=True).start()
        try:
            yield shop
        finally:
            shop.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Shop

    def do_GET(self) -> None:
        media_type, text = self.server.file_at(self.path.partition("?")[0])
        if text is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass
