"""Parse and check fetch options before any request is made. No message repeats a secret."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import unquote, urljoin, urlsplit

from sitesift.document.decoding import codec_for
from sitesift.errors import InputError
from sitesift.fetch.registry import check_fetcher
from sitesift.model.options import FetchOptions, Scope
from sitesift.model.url_secrets import without_secrets

METHODS = ("GET", "POST", "PUT", "PATCH")
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_SOCKS_PORT = 1080
MAX_STEPS = 50
HIDDEN = "***"
_FORMS = {
    "click": "click SELECTOR",
    "click-if-present": "click-if-present SELECTOR",
    "type": "type SELECTOR TEXT",
    "select": "select SELECTOR OPTION",
    "scroll": "scroll [SELECTOR]",
    "wait": "wait SECONDS|SELECTOR",
    "press": "press [SELECTOR] KEY",
    "goto": "goto URL",
}
_MODIFIERS = {"ctrl": "Control"} | {name.lower(): name for name in ("Control", "Shift", "Alt", "Meta")}
_NAMED_KEYS = (
    "Enter Tab Escape Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight"
)
_KEYS = {"esc": "Escape", "return": "Enter"} | {
    name.lower(): name for name in (*_NAMED_KEYS.split(), *(f"F{number}" for number in range(1, 13)))
}
_SECONDS = re.compile(r"(\d+(?:\.\d+)?) ?(ms|s)?")
# A selector is in quotes, or else ends at the first space outside its brackets.
_SELECTOR_AND_TEXT = re.compile(r"""("[^"]*"|'[^']*'|(?!["'])(?:\[[^\]]*\]|[^\s\[])++)\s+(.+)""", re.DOTALL)


def check_fetch_options(options: FetchOptions) -> None:
    if method_of(options) not in METHODS:
        raise InputError(
            f"the method {options.method!r} cannot fetch a page: use one of {', '.join(METHODS)}"
        )
    if options.auth is not None and not (":" in options.auth and options.auth.isprintable()):
        raise InputError("--auth takes USER:PASSWORD")
    if options.steps and not options.browser:
        raise InputError("steps are done in the browser: add --browser")
    if options.browser and options.impersonate:
        raise InputError("--browser is a real browser already: leave out --impersonate")
    for name, value in options.headers.items():
        _check_header(name, value)
    parse_steps(options.steps)
    if options.cookies:
        from sitesift.fetch.cookies import Jar  # It imports urllib, which is slow.

        Jar.parse(options.cookies)
    if options.proxy:
        proxy_url(options.proxy, options)
    if options.encoding:
        codec_for(options.encoding)
    if options.ca is not None:
        _check_certificates(options.ca)
    check_fetcher(options)


def method_of(options: FetchOptions) -> str:
    return (options.method or ("GET" if options.body is None else "POST")).strip().upper()


def wants_json(scope: Scope) -> bool:
    """Whether to ask for JSON. A CSS or XPath selector among the JSONPaths needs the usual page."""
    from sitesift.document.selectors import is_json_path

    selectors = scope.select or scope.ignore
    return bool(selectors) and not scope.regions and all(map(is_json_path, selectors))


def proxy_url(typed: str, options: FetchOptions) -> str:
    url = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    try:
        parts = urlsplit(url)
        usable = bool(parts.hostname) and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        usable = False
    if not usable:
        raise InputError("the proxy is not a usable URL: write it as http://USER:PASSWORD@HOST:PORT")
    if parts.scheme not in PROXY_SCHEMES:
        raise InputError(f"{parts.scheme}:// proxies cannot be used: give one of {', '.join(PROXY_SCHEMES)}")
    if not parts.scheme.startswith("socks"):
        return url
    if not (options.impersonate or unquote(parts.netloc.rpartition("@")[0]).isascii()):
        raise InputError("a SOCKS proxy's user and password must be in ASCII, unless with --impersonate")
    return url if parts.port else f"{parts.scheme}://{parts.netloc.removesuffix(':')}:{_SOCKS_PORT}"


def certificates_in(text: str) -> str:
    """The PEM blocks, once each: bundles carry comments in any script, and sometimes a private key."""
    blocks = re.findall(r"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END CERTIFICATE-----", text)
    bodies = dict.fromkeys("\n".join(block.split()) for block in blocks)
    return "".join(f"-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n" for body in bodies)


def _check_header(name: str, value: str) -> None:
    if not _HEADER_NAME.fullmatch(name):
        raise InputError("a header's name has a space or a sign that HTTP forbids: write it as 'Name: value'")
    if not value.strip().isprintable():
        raise InputError(f"the header {name} has a line break or a control character: remove it")
    if name.lower() in ("content-length", "transfer-encoding"):
        raise InputError(f"the header {name} is set for you: leave it out")


def _check_certificates(text: str) -> None:
    import ssl

    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates_in(text))
    except (ssl.SSLError, ValueError):
        raise InputError("the CA holds no readable certificate: give a PEM file") from None


@dataclass(frozen=True, slots=True)
class BrowserStep:
    action: str
    selector: str = ""
    text: str = field(default="", repr=False)  # What it types or selects, its key, or its URL.
    seconds: float = 0

    def __str__(self) -> str:
        """Safe to show."""
        text = HIDDEN if self.action == "type" else self.text
        text = without_secrets(text) if self.action == "goto" else text
        selector = shlex.quote(self.selector) if text and " " in self.selector else self.selector
        seconds = f"{self.seconds:g}" if self.action == "wait" and not selector else ""
        return " ".join(filter(None, (self.action, selector, text, seconds)))


def parse_steps(lines: Iterable[str]) -> list[BrowserStep]:
    steps = [_parse(line, number) for number, line in enumerate(lines, 1)]
    if len(steps) > MAX_STEPS:
        raise InputError(f"there are {len(steps)} steps: the limit is {MAX_STEPS}")
    return steps


def redacted_steps(lines: Iterable[str]) -> list[str]:
    """The steps without the text that they type, which is often a password, or the secrets of their URLs."""
    return list(map(str, parse_steps(lines)))


def destinations_of(lines: Iterable[str], url: str) -> list[str]:
    """Where the steps would go from `url`. A malformed step goes nowhere."""
    destinations = []
    for line in lines:
        with suppress(InputError):
            if (step := _parse(line, 0)).action == "goto":
                destinations.append(urljoin(url, step.text))
    return destinations


def _parse(line: str, number: int) -> BrowserStep:
    # A bad line is never quoted back: any part of it could be the password.
    word, rest = [*line.strip().split(maxsplit=1), "", ""][:2]
    action = word.lower()
    if action not in _FORMS:
        raise InputError(f"step {number} has no known action: start it with one of {', '.join(_FORMS)}")
    if action == "goto" and rest:
        return BrowserStep(action, text=_destination(_unquoted(rest), number))
    if action == "press" and rest:
        *selector, key = rest.rsplit(maxsplit=1)
        return BrowserStep(action, _unquoted("".join(selector)), _key(_unquoted(key), number))
    if action in ("type", "select"):
        if match := _SELECTOR_AND_TEXT.fullmatch(rest):
            return BrowserStep(action, _unquoted(match[1]), _unquoted(match[2]))
    elif action == "wait" and (match := _SECONDS.fullmatch(rest)):
        return BrowserStep(action, seconds=float(match[1]) / (1000 if match[2] == "ms" else 1))
    elif _unquoted(rest) or action == "scroll":
        return BrowserStep(action, _unquoted(rest))
    advice = ", and quote a selector with spaces" if "SELECTOR" in _FORMS[action] else ""
    raise InputError(f"step {number} is incomplete: write {_FORMS[action]}{advice}")


def _destination(url: str, number: int) -> str:
    """An http(s) URL, or one that is relative to the page."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        raise InputError(
            f"step {number} has no usable URL: write it as https://HOST/PATH, or /PATH"
        ) from None
    if not (url and url.isprintable()) or "\\" in url or (parts.scheme and not is_web):
        raise InputError(f"step {number} can go only to an http or https URL, or to a path such as /orders")
    if "@" in parts.netloc:
        raise InputError(f"step {number} has a login in its URL: give that with --auth")
    return url


def _key(typed: str, number: int) -> str:
    """A key as Playwright names it, after any modifiers: `ctrl+a` gives `Control+a`."""
    *held, key = re.split(r"\+(?=.)", typed)
    is_sign = len(key) == 1 and key.isascii() and key.isprintable()
    names = [
        *(_MODIFIERS.get(name.lower(), "") for name in held),
        key if is_sign else _KEYS.get(key.lower(), ""),
    ]
    if not all(names):
        raise InputError(
            f"step {number} names no known key: write one such as Enter, ArrowDown, a or Control+a"
        )
    return "+".join(names)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
