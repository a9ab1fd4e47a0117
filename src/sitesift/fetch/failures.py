"""One readable line for each way that a fetch fails. None holds a URL, since URLs can hold secrets."""

import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from http.client import responses

from sitesift import lexicon
from sitesift.errors import FetchError, missing_extra
from sitesift.fetch.transport import Response
from sitesift.model.options import FetchOptions
from sitesift.model.times import http_date

MAX_RETRY_AFTER = 86_400.0
_WALL_HEADERS = ("cf-mitigated", "x-datadome", "x-amzn-waf-action", "x-kpsdk-ct")
_WALL_WORDS = "(?i)<page.challenge>|challenge-platform"
_ADVICE = {
    401: "give a login with --auth, --header or --cookies",
    407: "give the proxy's user and password in its URL",
    429: "check less often, or raise SITESIFT_HOST_DELAY",
    431: "send fewer or shorter headers and cookies",
}


class CertificateError(FetchError):
    """A server's certificate could not be verified."""


def status_failure(response: Response, options: FetchOptions, now: datetime) -> FetchError:
    status = response.status
    summary = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in (404, 410):
        message = f"the page is gone ({summary}): check its address"
    elif _is_bot_wall(response):
        message = f"the site refuses this client ({summary}): try {_stronger_option(options)}"
    else:
        advice = _ADVICE.get(status, "try again later" if status >= 500 else "check the address and options")
        message = f"the server answered {summary}: {advice}"
    return FetchError(message, status=status, retry_after=_retry_after(response.headers, now))


def connection_failure(error: BaseException, host: str) -> FetchError:
    if isinstance(error, socket.gaierror):
        return unknown_host(host)
    if isinstance(error, ssl.SSLCertVerificationError):
        return bad_certificate(host, error.verify_message)
    if isinstance(error, ssl.SSLError):
        return no_tls(host)
    if isinstance(error, ConnectionRefusedError):
        return refused(host)
    number = getattr(error, "errno", None)
    return no_connection(host, os.strerror(number) if number else "it closed with no reply")


def unknown_host(host: str) -> FetchError:
    return FetchError(f"the name {host} was not found: check its spelling, and the network")


def refused(host: str) -> FetchError:
    return FetchError(f"{host} refused the connection: check the port, and that the server is up")


def bad_certificate(host: str, reason: str) -> FetchError:
    return CertificateError(
        f"the certificate of {host} is not trusted ({reason}): "
        "give --ca for a private CA, or --insecure to go on without verifying it"
    )


def oversized_headers(host: str, *, in_browser: bool = False) -> FetchError:
    advice = "only the site can mend that" if in_browser else "try --browser, which takes larger ones"
    return FetchError(f"the headers that {host} sends are too large to read: {advice}")


def no_tls(host: str) -> FetchError:
    return FetchError(
        f"the TLS handshake with {host} failed: check that it serves https, or try --impersonate"
    )


def no_connection(host: str, reason: str) -> FetchError:
    return FetchError(f"the connection to {host} failed ({reason}): try again later")


def proxy_refusal(status: int) -> FetchError:
    return FetchError(
        f"the proxy answered HTTP {status}: {_ADVICE[407] if status == 407 else 'check the proxy'}"
    )


def socks_refusal(proxy: str) -> FetchError:
    return FetchError(
        f"{proxy} did not connect to the site: check its SOCKS version and login, and the page's address"
    )


def timed_out(seconds: float, plugin: object = None) -> FetchError:
    how = f" through {plugin}" if plugin else ""
    return FetchError(
        f"the page did not arrive whole in {seconds:g} s{how}: try later, or raise SITESIFT_TIMEOUT"
    )


@contextmanager
def needing_extra(option: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise FetchError(missing_extra(option, extra)) from None


def _is_bot_wall(response: Response) -> bool:
    if response.status not in (429, 503):
        return response.status == 403
    has_header = any(name in response.headers for name in _WALL_HEADERS)
    return has_header or bool(lexicon.pattern(_WALL_WORDS).search(response.body.decode(errors="replace")))


def _stronger_option(options: FetchOptions) -> str:
    if options.browser:
        return "--cookies from a browser that it lets in, or --proxy"
    if options.fetcher:
        return "another --fetcher"
    return "--browser" if options.impersonate else "--impersonate, or else --browser"


def _retry_after(headers: dict[str, str], now: datetime) -> float | None:
    value = headers.get("retry-after", "").strip()
    if value.isdecimal():
        return min(float(value), MAX_RETRY_AFTER)
    if not (then := http_date(value)):
        return None
    seconds = (then - (http_date(headers.get("date", "")) or now)).total_seconds()
    return min(max(seconds, 0), MAX_RETRY_AFTER)
