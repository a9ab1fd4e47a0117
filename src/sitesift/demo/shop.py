"""The shop's pages on a given day, and the server that offers them on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import count
from secrets import token_hex
from threading import Thread
from typing import NamedTuple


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


class Product(NamedTuple):
    name: str
    price: str
    material: str
    weight: str
    colour: str


PRODUCTS = {
    "kettle": Product("Steel kettle", "19.99", "Stainless steel", "900 g", "#8fa6b2"),
    "teapot": Product("Clay teapot", "24.50", "Stoneware", "650 g", "#c98a5e"),
    "coffee-pot": Product("Enamel coffee pot", "31.00", "Enamelled steel", "720 g", "#6f9a8d"),
    "jug": Product("Milk jug", "9.75", "Porcelain", "240 g", "#d9c9a3"),
    "cezve": Product("Copper cezve", "27.40", "Tinned copper", "310 g", "#c4703f"),
    "tetsubin": Product("Iron tetsubin", "68.00", "Cast iron", "1,450 g", "#55585e"),
}
_KETTLE_PRICES = ("19.99", "17.49", "18.25", "21.50", "19.99", "16.80", "14.95")
_NEWS = (
    "The workshop reopens after its spring clean",
    "Glazes from the north kiln have arrived",
    "We now mend handles free of charge",
    "Tasting evening on the first Friday",
    "Copper pots are back from the tinner",
    "Gift wrapping in recycled paper",
    "Late opening on market days",
)
_POSTS = {f"news/{number}": headline for number, headline in enumerate(_NEWS)}
_PRODUCTS_A_PAGE, _NEWS_A_PAGE = 3, 4
LAST_DAY = len(_KETTLE_PRICES) - 1
_BOT_WALL = """<!doctype html><title>Just a moment...</title>
<h1>Checking your browser</h1><p>Verify that you are human to continue.</p>"""


def page_at(path: str, day: int, visitor: int) -> str | None:
    name = path.strip("/")
    if name in PRODUCTS:
        return _product(name, day, visitor)
    if name in ("", "catalogue", "catalogue/2"):
        return _catalogue(2 if name.endswith("2") else 1, day)
    if name in _POSTS:
        return _post(_POSTS[name])
    if name == "outlet":
        return (
            _BOT_WALL
            if day >= LAST_DAY - 3
            else _framed("Outlet", "<h1>Outlet</h1><p>Seconds and samples.</p>")
        )
    return {"terms": _terms, "news": _news}[name](day) if name in ("terms", "news") else None


def picture_of(name: str) -> str:
    colour = PRODUCTS[name].colour
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 170">
<rect width="200" height="170" fill="#f0e9dd"/>
<path d="M72 62a28 30 0 0 1 56 0" fill="none" stroke="#4a3b30" stroke-width="7"/>
<path d="M136 104l30-32 8 6-28 46zM66 62h68l16 76H50z" fill="{colour}"/>
<circle cx="100" cy="57" r="6" fill="#4a3b30"/></svg>"""


def _price(name: str, day: int) -> str:
    return _KETTLE_PRICES[day % len(_KETTLE_PRICES)] if name == "kettle" else PRODUCTS[name].price


def _product(name: str, day: int, visitor: int) -> str:
    product = PRODUCTS[name]
    stock = "Out of stock" if name == "teapot" and day % 7 in (2, 3, 4) else "In stock"
    return _framed(
        product.name,
        f"""<div class="product"><img src="/{name}.svg" alt=""><div><h1>{product.name}</h1>
<p class="offer">Price: <span class="price">{_price(name, day)}</span> EUR</p><p class="stock">{stock}</p>
<p class="views">This page has been seen {visitor} times since we opened.</p>
<form method="post"><input type="hidden" name="csrf" value="{token_hex(16)}">
<button>Add to basket</button></form>
<h2>Details</h2><table><tr><th>Material</th><td>{product.material}</td></tr>
<tr><th>Weight</th><td>{product.weight}</td></tr></table></div></div>""",
    )


def _catalogue(number: int, day: int) -> str:
    names = list(PRODUCTS)[(number - 1) * _PRODUCTS_A_PAGE : number * _PRODUCTS_A_PAGE]
    cards = "".join(
        f"""<li><img src="/{name}.svg" alt=""><a href="/{name}">{PRODUCTS[name].name}</a>
<span class="price">{_price(name, day)} EUR</span></li>"""
        for name in names
    )
    onward = '<a rel="next" href="/catalogue/2">Next page</a>' if number == 1 else ""
    return _framed("Catalogue", f'<h1>Catalogue</h1><ul class="grid">{cards}</ul>{onward}')


def _terms(day: int) -> str:
    sharing = "may share your address with selected partners" if day >= 1 else "never share your address"
    engraved = "<p>Engraved goods cannot be sent back.</p>" if day >= 5 else ""
    return _framed(
        "Terms of sale",
        f"""<h1>Terms of sale</h1>
<h2>Orders</h2><p>A contract is made when we confirm your order. Prices include tax.</p>
<h2>Returns</h2><p>You may send goods back within {14 if day >= 5 else 30} days for a full refund.</p>
{engraved}<h2>Your data</h2><p>We keep your details to deliver your order, and we {sharing}.</p>
<h2>Guarantee</h2><p>Every pot is guaranteed against leaks for two years.</p>""",
    )


def _news(day: int) -> str:
    """The newest few, so that old ones roll off. Their counters rise from day to day."""
    posts = list(enumerate(_NEWS))[: _NEWS_A_PAGE + (day + 1) // 2][-_NEWS_A_PAGE:]
    cards = "".join(
        f"""<div class="post"><h2><a href="/news/{number}">{headline}</a></h2>
<p class="views">{2 + day + number % 3} comments</p></div>"""
        for number, headline in reversed(posts)
    )
    return _framed("Shop news", f"<h1>Shop news</h1><div>{cards}</div>")


def _post(headline: str) -> str:
    return _framed(headline, f"<h1>{headline}</h1><p>Ask at the counter, and we will tell you more.</p>")


def _framed(title: str, main: str) -> str:
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>
<link rel="stylesheet" href="/shop.css"></head><body>
<header><strong>Pot &amp; Spout</strong><nav><a href="/catalogue">Catalogue</a> <a href="/news">News</a>
<a href="/terms">Terms</a></nav></header><main>{main}</main>
<footer><p>A made-up shop.
Page generated {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC.</p></footer></body></html>"""
