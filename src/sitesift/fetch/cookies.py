"""Cookies: the standard library's jar, kept between fetches as the text of a cookies.txt (Netscape) file."""

import re
from collections.abc import Iterable
from email.message import Message
from functools import cache
from http import cookiejar
from io import BytesIO
from typing import Any, NamedTuple, Self
from urllib.parse import quote, unquote
from urllib.request import Request
from urllib.response import addinfourl

from publicsuffixlist import PublicSuffixList

from sitesift.errors import InputError
from sitesift.model.times import Clock, now

MAX_COOKIES = 3000  # What RFC 6265, section 6.1, asks a client to hold.
MAX_COOKIE_LENGTH = 8192  # Twice what it asks, since the domain and path count here too.
MAX_EXPIRY = 253_402_300_799  # The end of the year 9999, past which Playwright refuses a cookie.
_HTTP_ONLY = "#HttpOnly_"
_LINE = re.compile(
    r"(\S+)\t(true|false)\t(/[^\t]*)\t(true|false)\t(-?\d{0,20})(?:\.\d*)?\t([^\t]*)(?:\t(.*))?",
    re.IGNORECASE,
)
_DOMAIN_ATTRIBUTE = re.compile(r";\s*+domain\s*+=([^;]*)", re.IGNORECASE)
_HTTP_ONLY_ATTRIBUTE = re.compile(r";\s*+httponly", re.IGNORECASE)  # The library minds its case.
_RELATIVE_PATH_ATTRIBUTE = re.compile(r";\s*+path\s*+=(?!\s*+/)[^;]*", re.IGNORECASE)
_public_suffixes = cache(PublicSuffixList)  # Read on first use, from the package's own copy.


class Cookie(NamedTuple):
    """A cookie as a cookies.txt file and a browser list it."""

    domain: str  # With a leading dot if its subdomains are meant too.
    path: str
    name: str
    value: str
    secure: bool = False
    expires: int = 0  # 0 for a session cookie, which is kept too: logins are made of them.
    http_only: bool = False


class _ClockedJar(cookiejar.CookieJar):
    """The library's jar, kept to our clock. It lasts for one fetch, so nothing in it needs to expire."""

    _now = property(lambda self: self.seconds, lambda *_: None)  # The library puts the real time here.

    def __init__(self, clock: Clock) -> None:
        policy: Any = cookiejar.DefaultCookiePolicy()
        policy.strict_ns_domain, policy.return_ok_expires = policy.DomainStrictNonDomain, lambda *_: True
        super().__init__(policy)
        self.seconds = int(clock().timestamp())

    def clear_expired_cookies(self) -> None:
        pass


class Jar:
    """`http.cookiejar`, with size limits and the Public Suffix List."""

    def __init__(self, cookies: Iterable[Cookie] = (), clock: Clock = now) -> None:
        self._jar = _ClockedJar(clock)
        self._add(map(_to_library, cookies))

    @classmethod
    def parse(cls, text: str, clock: Clock = now) -> Self:
        """MozillaCookieJar reads only from a path, and refuses a file that lacks its first comment."""
        lines = enumerate((line.strip() for line in text.lstrip("\ufeff").splitlines()), 1)
        cookies = (
            _read_line(line, number)
            for number, line in lines
            if line and (line.startswith(_HTTP_ONLY) or not line.startswith("#"))
        )
        return cls(cookies, clock)

    @property
    def cookies(self) -> list[Cookie]:
        return list(map(_from_library, self._jar))

    def text(self) -> str:
        return "# Netscape HTTP Cookie File\n" + "".join(map(_write_line, self.cookies))

    def header(self, host: str, path: str, secure: bool) -> str:
        """The value of a request's Cookie header."""
        if not self._jar:
            return ""
        self._jar.add_cookie_header(request := _request(host, path, secure))
        return request.get_header("Cookie", "")

    def receive(self, set_cookies: Iterable[str], host: str, path: str) -> None:
        """Take in a response's Set-Cookie headers, in order."""
        self._add(cookie for line in set_cookies for cookie in self._cookies_in(line, host, path))

    def _cookies_in(self, set_cookie: str, host: str, path: str) -> list[cookiejar.Cookie]:
        """A header that has expired gives none, and deletes the cookie that it names."""
        if not (line := _scoped(set_cookie, host)):
            return []
        headers = Message()
        headers["Set-Cookie"] = _HTTP_ONLY_ATTRIBUTE.sub("; HttpOnly", _RELATIVE_PATH_ATTRIBUTE.sub("", line))
        response: Any = addinfourl(BytesIO(), headers, "")
        return list(self._jar.make_cookies(response, _request(host, path)))

    def _add(self, cookies: Iterable[cookiejar.Cookie]) -> None:
        for cookie in cookies:
            text = f"{cookie.domain}{cookie.path}{cookie.name}{cookie.value}"
            is_valid = cookie.name and cookie.value is not None and text.isprintable()
            if is_valid and len(text) <= MAX_COOKIE_LENGTH and not cookie.is_expired(self._jar.seconds):
                self._jar.set_cookie(cookie)
        for cookie in list(self._jar)[:-MAX_COOKIES]:
            self._jar.clear(cookie.domain, cookie.path, cookie.name)


def cookies_not_in(typed: str, from_jar: str) -> list[str]:
    """The pairs of a typed Cookie header whose names the jar's lacks. The server has replaced the others."""
    replaced = {_name(pair) for pair in from_jar.split(";")}
    return [pair.strip() for pair in typed.split(";") if pair.strip() and _name(pair) not in replaced]


def _name(pair: str) -> str:
    return pair.partition("=")[0].strip()


def domain_matches(domain: str, host: str) -> bool:
    """Whether a cookie of `domain` is sent to `host`."""
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain


def _scoped(set_cookie: str, host: str) -> str | None:
    """The header, or None if its Domain is another site's or a public suffix (RFC 6265, section 5.3)."""
    if not (found := _DOMAIN_ATTRIBUTE.search(set_cookie)):
        return set_cookie
    domain = found[1].strip().lstrip(".").lower()
    is_address = ":" in host or host.rpartition(".")[2].isdigit()
    if not domain or is_address or _public_suffixes().is_public(domain):
        return _DOMAIN_ATTRIBUTE.sub("", set_cookie) if domain in ("", host) else None
    return set_cookie if domain_matches(f".{domain}", host) else None


def _library_host(host: str) -> str:
    """The library would take a host with no dot for HOST.local, so such a host gets a final dot."""
    return host if "." in host.lstrip(".") and ":" not in host else f"{quote(host).lower()}."


def _request(host: str, path: str, secure: bool = False) -> Request:
    return Request(f"{'https' if secure else 'http'}://{_library_host(host)}{path}")


def _to_library(cookie: Cookie) -> cookiejar.Cookie:
    with_subdomains = cookie.domain.startswith(".")
    return cookiejar.Cookie(
        version=0,
        name=cookie.name,
        value=cookie.value,
        port=None,
        port_specified=False,
        domain=_library_host(cookie.domain),
        domain_specified=with_subdomains,
        domain_initial_dot=with_subdomains,
        path=cookie.path,
        path_specified=True,
        secure=cookie.secure,
        expires=cookie.expires or None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if cookie.http_only else {},
    )


def _from_library(cookie: cookiejar.Cookie) -> Cookie:
    host = unquote(cookie.domain.removesuffix("."))
    return Cookie(
        host if _library_host(host) == cookie.domain else cookie.domain,
        cookie.path,
        cookie.name,
        cookie.value or "",
        bool(cookie.secure),
        min(cookie.expires or 0, MAX_EXPIRY),
        cookie.has_nonstandard_attr("HttpOnly"),
    )


def _read_line(line: str, number: int) -> Cookie:
    bare = line.removeprefix(_HTTP_ONLY)
    columns = bare.split("\t") if "\t" in bare else bare.split(maxsplit=6)  # Editors turn tabs into spaces.
    match = _LINE.fullmatch("\t".join(map(str.strip, columns)))
    if not match:
        raise InputError(
            f"line {number} of the cookies is not in the cookies.txt (Netscape) format: export them so"
        )
    domain, subdomains, path, secure, expires, name, value = match.groups("")
    domain = "." * (subdomains.lower() == "true") + domain.lower().lstrip(".")
    seconds = int(expires) if expires.isdigit() else 0
    return Cookie(domain, path, name, value, secure.lower() == "true", seconds, line.startswith(_HTTP_ONLY))


def _write_line(cookie: Cookie) -> str:
    subdomains, secure = str(cookie.domain.startswith(".")).upper(), str(cookie.secure).upper()
    columns = (cookie.domain, subdomains, cookie.path, secure, str(cookie.expires), cookie.name, cookie.value)
    return _HTTP_ONLY * cookie.http_only + "\t".join(columns) + "\n"
