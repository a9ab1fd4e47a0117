"""URLs as people type them, and as they are safe to show."""

import re
from urllib.parse import quote, unquote, urlsplit

from sitesift.errors import InputError

MAX_URL_LENGTH = 8000
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_WRAPPINGS = ("<>", '""', "''", "“”")  # As mail, chat and spreadsheets hand URLs over.
_NOT_IN_A_HOST = frozenset(" <>\"'\\^|,“”")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_LOCAL_HOST = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)", re.IGNORECASE)


def web_url(typed: str) -> str:
    """The URL that was meant. Without a scheme it is https, or http for localhost and IP addresses."""
    url = typed.strip().strip("\ufeff\u200b").strip()
    if url[:1] + url[-1:] in _WRAPPINGS:
        url = url[1:-1].strip()
    if len(url) > MAX_URL_LENGTH:
        raise InputError(f"a URL has {len(url):,} characters: the limit is {MAX_URL_LENGTH:,}")
    if not _SCHEME.match(url):
        url = url.removeprefix("//")
        url = ("http://" if _LOCAL_HOST.match(url) else "https://") + url
    try:
        parts = urlsplit(url)
        host = parts.hostname or ""
        usable = bool(host) and _NOT_IN_A_HOST.isdisjoint(host) and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable or parts.scheme not in ("http", "https"):
        raise InputError(f"{without_credentials(typed.strip())!r} is not an http or https URL")
    return url


def app_url_of(public_url: str) -> str:
    """SITESIFT_PUBLIC_URL as a browser spells it, with no slash at its end."""
    try:
        parts = urlsplit(web_url(public_url))
        netloc = parts.netloc.rpartition("@")[2].lower().encode("idna").decode()
    except (InputError, UnicodeError):
        raise InputError(
            "SITESIFT_PUBLIC_URL is no URL: give one like https://example.com/sitesift"
        ) from None
    path = quote(unquote(parts.path).rstrip("/"))
    return f"{parts.scheme}://{netloc.removesuffix(_DEFAULT_PORTS[parts.scheme])}{path}"


def is_on_the_web(link: str) -> bool:
    """Whether a page's link is safe to offer: "javascript:" is not."""
    return link.lower().startswith(("http://", "https://"))


def host_of(url: str) -> str:
    return urlsplit(url).hostname or ""


def server_of(url: str) -> tuple[str, int]:
    """The host and the port."""
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)


def without_query(url: str) -> str:
    """And without its fragment."""
    return url.partition("#")[0].partition("?")[0]


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("", text)
