"""A cookie jar by RFC 6265 that reads and writes the cookies.txt format.

The standard library's jar refuses files without their first comment, and renames hosts that have no dot.
"""

import re
from collections.abc import Iterable
from time import time
from typing import NamedTuple, Self

from sitesift.errors import InputError

MAX_COOKIES = 3000  # What RFC 6265, section 6.1, asks a client to hold.
MAX_COOKIE_LENGTH = 8192  # Twice what it asks, since the domain and path count here too.
_HTTP_ONLY = "#HttpOnly_"
_LINE = re.compile(
    r"(\S+)\t(true|false)\t(/[^\t]*)\t(true|false)\t(-?\d{0,20})(?:\.\d*)?\t([^\t]*)(?:\t(.*))?",
    re.IGNORECASE,
)


class Cookie(NamedTuple):
    domain: str  # With a leading dot if its subdomains are meant too.
    path: str
    name: str
    value: str
    secure: bool = False
    expires: int = 0  # 0 for a session cookie, which is kept too: logins are made of them.
    http_only: bool = False

    @property
    def expired(self) -> bool:
        return self.expires != 0 and self.expires <= time()

    def is_for(self, host: str, path: str, secure: bool) -> bool:
        in_path = path == self.path or path.startswith(self.path.removesuffix("/") + "/")
        return covers(self.domain, host) and in_path and (secure or not self.secure)


class Jar:
    def __init__(self, cookies: Iterable[Cookie] = ()) -> None:
        self._cookies: dict[tuple[str, ...], Cookie] = {}
        for cookie in cookies:
            self._put(cookie)

    @classmethod
    def parse(cls, text: str) -> Self:
        lines = enumerate((line.strip() for line in text.lstrip("\ufeff").splitlines()), 1)
        return cls(
            _read_line(line, number)
            for number, line in lines
            if line and (line.startswith(_HTTP_ONLY) or not line.startswith("#"))
        )

    @property
    def cookies(self) -> list[Cookie]:
        return list(self._cookies.values())

    def text(self) -> str:
        return "# Netscape HTTP Cookie File\n" + "".join(map(_write_line, self._cookies.values()))

    def header(self, host: str, path: str, secure: bool) -> str:
        chosen = [cookie for cookie in self._cookies.values() if cookie.is_for(host, path, secure)]
        chosen.sort(key=lambda cookie: -len(cookie.path))
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in chosen)

    def receive(self, set_cookie: str, host: str, path: str) -> None:
        (name, equals, value), *rest = (part.partition("=") for part in set_cookie.split(";"))
        attributes = {key.strip().lower(): text.strip() for key, _, text in rest}
        domain = _domain(attributes.get("domain", ""), host)
        if not (domain and equals and name.strip()):
            return
        own_path = attributes.get("path", "")
        if not own_path.startswith("/"):
            own_path = path.rpartition("/")[0] or "/"
        secure, http_only = "secure" in attributes, "httponly" in attributes
        self._put(
            Cookie(domain, own_path, name.strip(), value.strip(), secure, _expiry(attributes), http_only)
        )

    def _put(self, cookie: Cookie) -> None:
        key = (cookie.domain.lstrip("."), cookie.path, cookie.name)
        text = "".join((*key, cookie.value))
        if cookie.expired:
            self._cookies.pop(key, None)
        elif cookie.name and len(text) <= MAX_COOKIE_LENGTH and text.isprintable():
            self._cookies[key] = cookie
            if len(self._cookies) > MAX_COOKIES:
                del self._cookies[next(iter(self._cookies))]


def covers(domain: str, host: str) -> bool:
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain


def _domain(asked: str, host: str) -> str | None:
    """The scope that `host` may give a cookie, or None if it asks for another's."""
    asked = asked.lower().lstrip(".")
    if not asked or "." not in asked or host.rpartition(".")[2].isdigit():
        return host if asked in ("", host) else None
    return f".{asked}" if covers(f".{asked}", host) else None


def _expiry(attributes: dict[str, str]) -> int:
    if re.fullmatch(r"-?\d{1,15}", age := attributes.get("max-age", "")):
        return max(int(time()) + int(age), 1)
    if "expires" not in attributes:
        return 0
    from sitesift.fetch.failures import http_date  # Its imports are slow, and files seldom need them.

    moment = http_date(attributes["expires"])
    return max(int(moment.timestamp()), 1) if moment else 0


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
