"""A product page, and a webhook that records what it is told."""

import json
import time

from tests.sites import Response


def teapot(price="24.50", stock="In stock", beside="", below="", head=""):
    facts = "".join(
        f"<li>Fact {n}: pours {n + 2} cups and keeps warm for {n + 20} minutes</li>" for n in range(10)
    )
    return f"""<!doctype html><html><head><title>Clay teapot</title>{head}</head><body>
<nav><a href="/">Shop</a> <a href="/tea">Tea</a> <a href="/contact">Contact</a></nav>
<main><h1>Clay teapot</h1><p class="offer">Now <span class="amount">{price}</span> EUR {beside}</p>
<p class="stock">{stock}</p><ul>{facts}</ul>{below}</main>
<footer><p>Postage is 4.90 EUR. Send it back within two weeks.</p></footer></body></html>"""


class Hook:
    """An Apprise JSON target on the site."""

    def __init__(self, site, path="/hook", seconds=0):
        self.url = site.url(path).replace("http:", "json:")
        self.status = 200
        self.seconds = seconds
        self.messages = []
        site[path] = self._receive

    def _receive(self, request):
        time.sleep(self.seconds)
        if self.status == 200:
            message = json.loads(request.body)
            title = message["title"].replace(" (127.0.0.1)", "", 1)  # Every watch of a test has this site.
            self.messages.append(f"{title}\n{message['message']}")
        return Response("", self.status)

    def titles(self):
        return [message.partition("\n")[0] for message in self.messages]
