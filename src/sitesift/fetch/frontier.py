"""Which URLs belong to a crawl, and which it has still to fetch. It does no I/O, and goes to JSON and back.

Pages are handed out a depth at a time, in a fixed order, so which of them fit a limit never depends on
which replies came first.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Self

from sitesift.document.urls import link_target
from sitesift.errors import FetchError
from sitesift.fetch.transport import parse_url

MAX_REQUESTS_A_PAGE = 3  # Broken links and redirects are not pages, and must still run out.
MIN_FAMILY_LIMIT = 50
MAX_LINK_LENGTH = 2000
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|woff2?|ttf|otf|eot|mp[34]|m4[av]|web[am]|og[gv]|wav"
    r"|avi|mov|mkv|flac|zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|dmg|exe|msi|apk|deb|rpm|whl|jar)$",
    re.IGNORECASE,
)
_LOGS_OUT = re.compile(r"[/=?_](?:log|sign)[-_]?(?:out|off)(?:\.\w+)?(?:$|[/?&])", re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-/]\d\d?(?!\d)|/?$|[01]\d(?:[0-3]\d)?(?!\d))")
_NUMBER = re.compile(r"\d+")


@dataclass(kw_only=True)
class Frontier:
    start: str
    roots: list[str]
    max_depth: int
    max_pages: int
    known: dict[str, int] = field(default_factory=dict)  # The last crawl's pages, with their depths.
    waiting: dict[str, int] = field(default_factory=dict)  # Newly found URLs, with their depths.
    unbred: set[str] = field(default_factory=set)  # Waiting URLs linked from outside their family.
    batch: dict[str, int] = field(default_factory=dict)  # Handed out, and not finished.
    seen: set[str] = field(default_factory=set)  # Every URL that was admitted.
    families: dict[str, int] = field(default_factory=dict)  # The number of pages in each family.
    places: int = 0  # The number of pages that count against `max_pages`.
    cut: bool = False  # Whether a limit on pages left any out.

    @classmethod
    def of(
        cls, start: str, *, max_depth: int, max_pages: int, known: Mapping[str, int] | None = None
    ) -> Self:
        """`known` gives the depth of each page of the last crawl. They come before any new page."""
        start = page_url(start) or str(parse_url(start))
        frontier = cls(start=start, roots=[root_of(start)], max_depth=max_depth, max_pages=max_pages)
        depths = {url: max(depth, 1) for url, depth in (known or {}).items() if depth <= max_depth}
        depths[start] = 0
        frontier.cut = len(depths) > max_pages
        for url in _in_order(depths)[:max_pages]:
            frontier.known[url] = depths[url]
            frontier._place(url, 1)
        return frontier

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"seen": sorted(self.seen), "unbred": sorted(self.unbred)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "seen": set(data["seen"]), "unbred": set(data["unbred"])})

    def next_batch(self) -> dict[str, int]:
        """URLs with their depth. Each must be finished before there are others; none means the end."""
        self._trim()
        while not self.batch and (self.known or self.waiting):
            depth = min([*self.known.values(), *self.waiting.values()])
            urls = [url for url in _in_order(self.known) if self.known[url] == depth]
            self.batch = {url: self.known.pop(url) for url in urls}
            self._admit(depth)
        return dict(self.batch)

    def offer(self, links: Iterable[str], depth: int, source: str = "") -> None:
        if depth > self.max_depth:
            return
        family = family_of(source)
        for url in filter(None, map(page_url, links)):
            if url not in self.seen and (url in self.waiting or is_page_under(self.roots, url)):
                self.waiting[url] = min(depth, self.waiting.get(url, depth))
                if family is None or family_of(url) != family:
                    self.unbred.add(url)
        if len(self.waiting) > 4 * MAX_REQUESTS_A_PAGE * self.max_pages:
            self._trim()

    def finish(self, url: str, *, is_page: bool) -> None:
        """Mark a URL as done. Only a page counts against the limit, even one that failed this time."""
        del self.batch[url]
        if not is_page:
            self._place(url, -1)

    def start_led_to(self, address: str, *, for_good: bool) -> None:
        """Add the start page's redirect to the roots, if it is permanent or changes only https or www."""
        if not (final := page_url(address)) or final == self.start:
            return
        self.seen.add(final)
        (*_, host, path), (scheme, _, final_host, _) = self.roots[0].split("/", 3), final.split("/", 3)
        if host.removeprefix("www.") == final_host.removeprefix("www."):
            self.roots.append(f"{scheme}//{final_host}/{path}")
        if for_good:
            self.roots.append(root_of(final))

    def _admit(self, depth: int) -> None:
        family_limit = max(MIN_FAMILY_LIMIT, self.max_pages // 10)
        for url in _in_order({url: at for url, at in self.waiting.items() if at == depth}):
            is_full = self.places >= self.max_pages or len(self.seen) >= MAX_REQUESTS_A_PAGE * self.max_pages
            if is_full and self.batch:
                return  # Some of the batch may prove not to be pages, which makes room.
            if is_full or (
                url not in self.unbred and self.families.get(family_of(url) or "", 0) >= family_limit
            ):
                self.cut = True
            else:
                self.batch[url] = depth
                self._place(url, 1)
            self._forget(url)

    def _place(self, url: str, count: int) -> None:
        self.seen.add(url)
        self.places += count
        if family := family_of(url):
            self.families[family] = self.families.get(family, 0) + count

    def _trim(self) -> None:
        for url in _in_order(self.waiting)[MAX_REQUESTS_A_PAGE * self.max_pages :]:
            self.cut = True
            self._forget(url)

    def _forget(self, url: str) -> None:
        del self.waiting[url]
        self.unbred.discard(url)


def _in_order(depths: Mapping[str, int]) -> list[str]:
    """The shallowest first, and then the simplest URL."""
    return sorted(depths, key=lambda url: (depths[url], url.count("="), url.count("/"), len(url), url))


@lru_cache(4096)  # Every page repeats the site's menus.
def page_url(link: str) -> str | None:
    """The one spelling of a link, without fragment, login, tracking or session. None if it is no URL."""
    try:
        url = str(parse_url(link).with_user(None))
        url = str(parse_url(link_target(url.replace("%", "%25"))))  # It unquotes, and %26 must stay %26.
    except FetchError:
        return None
    return url if url.count("/") > 2 else f"{url}/"


def root_of(url: str) -> str:
    """The folder of a file such as /docs/index.html. A name without a dot, such as /docs, is a folder."""
    address = url.partition("?")[0]
    folder, _, name = address.rpartition("/")
    return f"{folder if not name or '.' in name else address}/"


def is_download(url: str) -> bool:
    """Whether its name says that it is an image, an archive or the like, and no page."""
    return bool(_NOT_A_PAGE.search(url.partition("?")[0]))


def is_page_under(roots: list[str], url: str) -> bool:
    address = url.partition("?")[0]
    if len(url) > MAX_LINK_LENGTH or not f"{address}/".startswith(tuple(roots)):
        return False
    # A relative link on a page that is served at any path makes /a/b/a/b/a/b and so on for ever.
    names = Counter(name for name in address.split("/")[3:] if name and not name.isdigit())
    return not (is_download(url) or _LOGS_OUT.search(url) or max(names.values(), default=0) > 2)


def family_of(url: str) -> str | None:
    """A key that the pages of one calendar or one filtered search share. Such a family may be endless."""
    address, _, query = url.partition("?")
    return _NUMBER.sub("0", address) if query or _DATE.search(address) else None
