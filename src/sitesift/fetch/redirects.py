"""Follow the redirects of one fetch, and decide which headers, cookies and body each request carries."""

from contextlib import suppress

from yarl import URL

from sitesift.document.refresh import Refresh, quick_refresh
from sitesift.errors import FetchError
from sitesift.fetch.bodies import CUT_OFF
from sitesift.fetch.cookies import Jar, cookies_not_in
from sitesift.fetch.failures import status_failure
from sitesift.fetch.frontier import is_download
from sitesift.fetch.options import destinations_of, method_of
from sitesift.fetch.transport import Request, Response, own_headers, parse_url, same_channel, same_origin
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions
from sitesift.model.pages import FetchResult, Page, Validators
from sitesift.model.times import Clock
from sitesift.model.url_secrets import without_secrets_of

MAX_REDIRECTS = 20  # As in the Fetch standard.
TOO_MANY_REDIRECTS = f"the page redirects too often (the limit is {MAX_REDIRECTS}): give its final address"
_ACCEPT_JSON = "application/json, */*;q=0.8"  # A JSONPath may also be meant for a script in a page.


class RedirectChain:
    """Does no I/O: send `request()`, pass the response to `follows`, and repeat while that is true."""

    def __init__(
        self,
        url: str,
        options: FetchOptions,
        policy: AddressPolicy,
        clock: Clock,
        *,
        cookies: str | None,
        validators: Validators | None,
        wants_json: bool,
        max_bytes: int,
        expand: ExpansionLimits | None = None,
    ) -> None:
        named = parse_url(url)
        self.options, self.policy = options, policy
        self.home = named.with_user(None)
        self.fragment = url.partition("#")[2]  # Only a browser has a use for it.
        self.expand = expand  # Likewise.
        self.own_headers = own_headers(named, options)
        self.typed_cookies = self.own_headers.pop("Cookie", "")
        self.accept_headers = {"Accept": _ACCEPT_JSON} if wants_json else {}
        # Steps must meet the same login form and banners at every check, so they never get the last jar.
        saved = options.cookies if cookies is None or options.steps else cookies
        self.jar = Jar.parse(saved or "", clock)
        self._clock, self._validators, self._max_bytes = clock, validators, max_bytes
        self._had_cookies = bool(saved)
        self._other_jars: dict[URL, Jar] = {}
        self.restart()

    def restart(self) -> None:
        """Go back to the first request."""
        self.url, self.method = self.home, method_of(self.options)
        self.body = None if self.options.body is None else self.options.body.encode(errors="replace")
        self.refresh_stub: Page | None = None
        self._permanent = True
        self._visited: list[URL] = []

    @property
    def cookies(self) -> str | None:
        """The jar, to be kept for the next fetch."""
        return self.jar.text() if self._had_cookies or self.jar.cookies else None

    def request(self) -> Request:
        url = self.url
        headers = self.accept_headers | self._conditions() | self.body_headers() | self.headers_for(url)
        cookies = self._jar().header(url.raw_host or "", url.raw_path, url.scheme == "https")
        if self.typed_cookies and same_origin(self.home, url):
            cookies = "; ".join(filter(None, (*cookies_not_in(self.typed_cookies, cookies), cookies)))
        if cookies:
            headers["Cookie"] = cookies
        return Request(url, self.method, headers, self.body, self.policy, self.options, self._max_bytes)

    def body_headers(self) -> dict[str, str]:
        if self.body is None:
            return {}
        is_json = self.body.lstrip().startswith((b"{", b"["))
        return {"Content-Type": "application/json" if is_json else "application/x-www-form-urlencoded"}

    def headers_for(self, url: URL) -> dict[str, str]:
        return self.own_headers if self.own_headers and same_origin(self.home, url) else {}

    def follows(self, response: Response) -> bool:
        if response.set_cookies:
            self._jar().receive(response.set_cookies, self.url.raw_host or "", self.url.raw_path)
        if response.location is not None:
            self.redirect(response.status, response.location)
            return True
        page = self._page_of(response)
        if refresh := self.refresh_of(response, page):
            self.refresh_stub = self.refresh_stub or page
            self.redirect(303, refresh.url)
        return refresh is not None

    def refresh_of(self, response: Response, page: Page) -> Refresh | None:
        """The page's refresh, if it is a redirect: not a reload, nor the start of a download."""
        if not (response.ok and (refresh := quick_refresh(page, response.headers.get("refresh")))):
            return None
        with suppress(FetchError):  # As in a browser, a page whose refresh leads to no URL stays.
            target = parse_url(refresh.url).with_user(None)
            # A page that reloads after a pause may name an address that leads back to it, or add a time.
            seen = (url.with_query(None) for url in (self.url, *self._visited))
            reloads = target.with_query(None) in seen if refresh.seconds else target == self.url
            return None if reloads or is_download(refresh.url) else refresh
        return None

    def redirect(self, status: int, location: str) -> None:
        target = parse_url(location, self.url).with_user(None)
        self._permanent &= status in (301, 308)
        self._leave_for(target)
        if status == 303 or (status in (301, 302) and self.method == "POST"):
            self.method, self.body = "GET", None
        if self.body is not None and not same_origin(self.url, target):
            raise FetchError(
                f"the request's body would be sent on to {target.origin()}: use that address instead"
            )
        self.url = target

    def navigate(self, url: URL, method: str, body: bytes | None) -> None:
        """Record a navigation that the page started, by a script, a form or a refresh."""
        if self.options.steps:  # They may well go back and forth.
            self._visited = []
        elif url != self.url:
            self._leave_for(url)
        self.url, self.method, self.body, self._permanent = url, method, body, False

    def result(self, response: Response) -> FetchResult:
        if not (response.ok or (response.status == 304 and self._conditions())):
            raise self.failure(response)
        if response.status == 206 and "Range" not in self.own_headers:
            raise FetchError(CUT_OFF)
        return FetchResult(
            self._page_of(response),
            self._clock(),
            response.status,
            response.headers,
            moved_to=str(self.url) if self._permanent and self.url != self.home else None,
            cookies=self.cookies,
            refresh_stub=self.refresh_stub,
        )

    def failure(self, response: Response) -> FetchError:
        return status_failure(response, self.options, self._clock())

    def _leave_for(self, target: URL) -> None:
        self._visited.append(self.url)
        is_too_long = len(self._visited) > MAX_REDIRECTS
        # Coming back to a URL is no loop yet: sites set a cookie and send the client round again.
        if self._visited.count(target) > (0 if is_too_long else 2):
            raise FetchError("the page redirects in a loop: it may need --cookies, or --browser")
        if is_too_long:
            raise FetchError(TOO_MANY_REDIRECTS)

    def _page_of(self, response: Response) -> Page:
        content_type = response.headers.get("content-type", "")
        return Page(response.body, self._address(), content_type, self.options.encoding)

    def _address(self) -> str:
        """The URL, less the tokens that steps gave its query: steps are secret, and a version is not."""
        path, mark, query = str(self.url).partition("?")
        query = mark + query
        for destination in destinations_of(self.options.steps, str(self.home)):
            query = without_secrets_of(query, destination)
        return path + query

    def _conditions(self) -> dict[str, str]:
        """Another URL may have the same ETag or an older date, and would answer 304 for a different page."""
        known = self._validators
        if not known or known.url != str(self.url) or method_of(self.options) != "GET":
            return {}
        headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        return {name: value for name, value in headers.items() if value}

    def _jar(self) -> Jar:
        """Cookies know no ports, so another port or plain http gets an empty jar that is not kept."""
        if self.url is self.home or same_channel(self.home, self.url):
            return self.jar
        return self._other_jars.setdefault(self.url.origin(), Jar(clock=self._clock))
