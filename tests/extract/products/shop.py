"""Pages of a made-up shop that sells a kettle."""

import json

from sitesift.extract.products import find_offer, read_product
from tests.extract.pages import parsed

URL = "https://shop.example/kettle"
NAME = "<h1>Steel kettle</h1>"
BUY = "<button>Add to basket</button>"
CARDS = "".join(
    f'<li><a href="/{n}"><img src="{n}.jpg">Mug</a><p class="price">$4.00</p></li>' for n in range(3)
)


def page(body, head="", url=URL):
    markup = f"<html><head><title>Steel kettle | Acme</title>{head}</head><body>{body}</body></html>"
    return parsed(markup, url)


def offer_in(body, head="", url=URL):
    found = find_offer(page(body, head, url))
    return found["price"], found["stock"]


def product_in(body, head="", url=URL):
    return read_product(page(body, head, url))


def json_ld(data):
    return (
        f'<script type="application/ld+json">{data if isinstance(data, str) else json.dumps(data)}</script>'
    )


def offer(price, availability="InStock", **more):
    return {"@type": "Offer", "price": price, "availability": f"https://schema.org/{availability}", **more}


def product(offers, name="Steel kettle", **more):
    return {"@type": "Product", "name": name, "offers": offers, **more}
