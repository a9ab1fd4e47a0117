"""The request and response that all transports share, and the rules for where secrets may be sent."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Protocol, Self
from urllib.parse import quote, urljoin

from yarl import URL

from sitesift.errors import FetchError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import MAX_PAGE_BYTES
from sitesift.model.urls import MAX_URL_LENGTH

REDIRECTS = (301, 302, 303, 307, 308)
_LIST_HEADERS = ("content-encoding", "cache-control", "link", "vary")
_URL_HEADERS = ("location", "refresh")


@dataclass(frozen=True, slots=True, repr=False)
class Request:
    url: URL
    method: str
    headers: dict[str, str]
    body: bytes | None
    policy: AddressPolicy
    options: FetchOptions
    max_bytes: int = MAX_PAGE_BYTES


@dataclass(slots=True, repr=False)
class Response:
    status: int
    headers: dict[str, str] = field(default_factory=dict)  # Names in lower case.
    set_cookies: list[str] = field(default_factory=list)
    body: bytes = b""

    @classmethod
    def of(cls, status: int, lines: Iterable[tuple[str, str]]) -> Self:
        response = cls(status)
        for spelled, value in lines:
            name = spelled.lower()
            if not value.isprintable():  # Such as bytes that are not UTF-8, which no database would store.
                value = _escaped(value) if name in _URL_HEADERS else "".join(filter(str.isprintable, value))
            if name == "set-cookie":
                response.set_cookies.append(value)
            elif name in _LIST_HEADERS and name in response.headers:
                response.headers[name] += f", {value}"
            else:
                response.headers[name] = value
        return response

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_length(self) -> int:
        length = self.headers.get("content-length", "")
        return int(length[:30]) if length.isdecimal() else 0

    @property
    def location(self) -> str | None:
        return self.headers.get("location") if self.status in REDIRECTS else None


def _escaped(url: str) -> str:
    """With its unprintable bytes as escapes, so that the server gets back the very bytes that it sent."""
    kept = (sign for sign in url if sign not in "\t\r\n")
    return "".join(sign if sign.isprintable() else quote(sign, errors="surrogateescape") for sign in kept)


class Transport(Protocol):
    async def send(self, request: Request) -> Response:
        """Make one request and follow no redirect. The body comes back decompressed."""


@lru_cache(1024)  # A check that finds a change fetches its URL again.
def parse_url(text: str, base: URL | None = None) -> URL:
    """An http(s) URL as it goes on the wire: its host in ASCII, and no fragment."""
    what = "the redirect's target" if base else "the address"
    try:
        url = URL(text := urljoin(str(base), text) if base else text)
        if url.scheme not in ("http", "https"):
            raise FetchError(f"{what} is not http or https, and nothing else is fetched")
        if url.host and url.port and len(text) <= MAX_URL_LENGTH:
            url.host.encode("idna")  # The resolver would fail on an empty or overlong label.
            return _with_own_escapes(url, text) if "%" in text else url.with_fragment(None)
    except ValueError:
        pass
    raise FetchError(f"{what} is not a valid URL")


def _with_own_escapes(url: URL, text: str) -> URL:
    """yarl would undo escapes that it finds needless, which breaks signed URLs and makes redirects loop."""
    rest = URL(text.replace("%", "%25")).raw_path_qs.replace("%25", "%")
    return URL(str(url.with_path("")).removesuffix("/") + rest, encoded=True)


def same_channel(home: URL, url: URL) -> bool:
    """Whether both have one scheme and port, or `url` is the usual upgrade to https."""
    ends = (home.scheme, home.port, url.scheme, url.port)
    return ends[:2] == ends[2:] or ends == ("http", 80, "https", 443)


def same_origin(home: URL, url: URL) -> bool:
    return home.raw_host == url.raw_host and same_channel(home, url)


def own_headers(url: URL, options: FetchOptions) -> dict[str, str]:
    """The user's headers and credentials, which are for the origin of `url` alone."""
    headers = {name.title(): value.strip() for name, value in options.headers.items()}
    if authorization := basic(options.auth) if options.auth else credentials_in(url):
        headers.setdefault("Authorization", authorization)
    return headers


def options_for_link(page_url: str, link: str, options: FetchOptions) -> FetchOptions:
    """The options for following a page's link: no body, no steps, and no secrets for another origin."""
    home, url = parse_url(page_url), parse_url(link)
    return replace(
        FetchOptions.part_of(options),
        method=None,
        body=None,
        auth=None,
        steps=(),
        headers=own_headers(home, options) if same_origin(home, url) else {},
        cookies=options.cookies if same_channel(home, url) else None,
    )


def credentials_in(url: URL) -> str | None:
    return basic(f"{url.user or ''}:{url.password or ''}") if url.user or url.password else None


def basic(user_and_password: str) -> str:
    return f"Basic {b64encode(user_and_password.encode()).decode()}"
