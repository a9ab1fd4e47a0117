"""Follow the redirects of one fetch, and decide which headers, cookies and body each request carries."""

from yarl import URL

from sitesift.errors import FetchError
from sitesift.fetch.bodies import CUT_OFF
from sitesift.fetch.cookies import Jar
from sitesift.fetch.failures import status_failure
from sitesift.fetch.options import method_of
from sitesift.fetch.transport import Request, Response, own_headers, parse_url, same_channel, same_origin
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import FetchResult, Page, Validators
from sitesift.model.times import Clock

MAX_REDIRECTS = 20  # As in the Fetch standard.


class RedirectChain:
    """Does no I/O: send `request()`, pass the response to `follows`, and repeat while that is true."""

    def __init__(
        self, url: str, options: FetchOptions, policy: AddressPolicy, cookies: str | None, clock: Clock
    ) -> None:
        named = parse_url(url)
        self.options, self.policy = options, policy
        self.home = self.url = named.with_user(None)
        self.fragment = url.partition("#")[2]  # Only a browser has a use for it.
        self.own_headers = own_headers(named, options)
        self.method = method_of(options)
        self.body = None if options.body is None else options.body.encode(errors="replace")
        # Steps must meet the same login form and banners at every check, so they never get the last jar.
        saved = options.cookies if cookies is None or options.steps else cookies
        self.jar = Jar.parse(saved or "", clock)
        self.validators: Validators | None = None
        self._clock = clock
        self._had_cookies = bool(saved)
        self._other_jars: dict[URL, Jar] = {}
        self._permanent = True
        self._visited: list[URL] = []

    def request(self) -> Request:
        url = self.url
        headers = self._conditions() | self.body_headers() | self.headers_for(url)
        if cookies := self._jar().header(url.raw_host or "", url.raw_path, url.scheme == "https"):
            headers["Cookie"] = "; ".join(filter(None, (headers.get("Cookie"), cookies)))
        return Request(url, self.method, headers, self.body, self.policy, self.options)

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
        if response.location is None:
            return False
        self.redirect(response.status, response.location)
        return True

    def redirect(self, status: int, location: str) -> None:
        target = parse_url(location, self.url).with_user(None)
        self._permanent &= status in (301, 308)
        self._visited.append(self.url)
        # Coming back to a URL is no loop yet: sites set a cookie and send the client round again.
        if self._visited.count(target) > 2 or len(self._visited) > MAX_REDIRECTS:
            raise FetchError("the page redirects in a loop: it may need --cookies, or --browser")
        if status == 303 or (status in (301, 302) and self.method == "POST"):
            self.method, self.body = "GET", None
        if self.body is not None and not same_origin(self.url, target):
            raise FetchError(
                f"the request's body would be sent on to {target.origin()}: use that address instead"
            )
        self.url = target

    def navigate(self, url: URL, method: str, body: bytes | None) -> None:
        """Record a navigation that the page started, by a script or a form."""
        self.url, self.method, self.body = url, method, body
        self._permanent, self._visited = False, []

    def result(self, response: Response) -> FetchResult:
        if not (response.ok or (response.status == 304 and self._conditions())):
            raise self.failure(response)
        if response.status == 206 and "Range" not in self.own_headers:
            raise FetchError(CUT_OFF)
        address = str(self.url)
        return FetchResult(
            Page(response.body, address, response.headers.get("content-type", ""), self.options.encoding),
            self._clock(),
            response.status,
            response.headers,
            moved_to=address if self._permanent and self.url != self.home else None,
            cookies=self.jar.text() if self._had_cookies or self.jar.cookies else None,
        )

    def failure(self, response: Response) -> FetchError:
        return status_failure(response, self.options, self._clock())

    def _conditions(self) -> dict[str, str]:
        """Another URL may have the same ETag or an older date, and would answer 304 for a different page."""
        known = self.validators
        if not known or known.url != str(self.url) or method_of(self.options) != "GET":
            return {}
        headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
        return {name: value for name, value in headers.items() if value}

    def _jar(self) -> Jar:
        """Cookies know no ports, so another port or plain http gets an empty jar that is not kept."""
        if self.url is self.home or same_channel(self.home, self.url):
            return self.jar
        return self._other_jars.setdefault(self.url.origin(), Jar(clock=self._clock))
