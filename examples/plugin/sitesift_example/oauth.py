"""Fetch from an API that wants an OAuth 2.0 token, by client credentials (RFC 6749, section 4.4)."""

import json
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from sitesift.plugins import FetcherPlugin, FetchRequest, FetchResponse


@dataclass
class OAuthFetcher(FetcherPlugin):
    api: str  # Such as https://api.example.com. No other server gets the token.
    token_url: str
    client_id: str
    client_secret: str

    web_safe = True  # It opens no file, and sitesift sees each connection that it makes.

    def __post_init__(self) -> None:
        if not all(urlsplit(url).scheme in ("http", "https") for url in (self.api, self.token_url)):
            raise ValueError("api and token_url must be http or https URLs")

    def fetch(self, request: FetchRequest) -> FetchResponse:
        headers = dict(request.headers)
        if urlsplit(request.url)[:2] == urlsplit(self.api)[:2]:  # A redirect or a link may lead anywhere.
            headers["Authorization"] = f"Bearer {self._token(request)}"
        return _send(Request(request.url, request.body, headers, method=request.method), request)

    def _token(self, limits: FetchRequest) -> str:
        client = {"client_id": self.client_id, "client_secret": self.client_secret}
        form = urlencode({"grant_type": "client_credentials", **client})
        response = _send(Request(self.token_url, form.encode()), limits)
        if response.status != 200:
            raise ValueError(f"the token server answered HTTP {response.status}: check the id and the secret")
        return str(json.loads(response.body)["access_token"])


def _send(request: Request, limits: FetchRequest) -> FetchResponse:
    opener = OpenerDirector()  # With only these handlers, it returns redirects and errors as they are.
    for handler in ProxyHandler(), HTTPHandler(), HTTPSHandler():
        opener.add_handler(handler)
    with opener.open(request, timeout=limits.timeout) as reply:
        body = reply.read(limits.max_bytes + 1)
        if reply.length and len(body) <= limits.max_bytes:
            raise ValueError("the reply was cut off")
        return FetchResponse(body=body, status=reply.status, headers=reply.headers.items())
