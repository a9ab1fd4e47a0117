"""Crawl a site in parallel, by its links and sitemaps, and tell the caller what became of each URL."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from sitesift.document.links import Sitemap, links_of, read_sitemap
from sitesift.document.parsed import ParsedPage
from sitesift.errors import FetchError, PageError
from sitesift.fetch.bodies import decompress
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.frontier import Frontier, is_page_under, page_url
from sitesift.fetch.holds import HostHeldError
from sitesift.fetch.robots import Robots
from sitesift.fetch.transport import options_for_link, parse_url
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import MAX_PAGE_BYTES, FetchResult, Page, Validators

MAX_WAIT = 60.0  # A longer Retry-After ends the crawl, which the frontier can resume.
MAX_FAILURES_IN_A_ROW = 25
MAX_SITEMAPS = 50
MAX_SITEMAP_BYTES = 52_428_800  # Unpacked: https://sitemaps.org/protocol.html
_SITEMAPS_AT_ONCE = 4  # Each can hold 50,000 URLs.


class CrawlStatus(StrEnum):
    FETCHED = "fetched"
    NOT_MODIFIED = "not modified"
    FAILED = "failed"  # Says nothing of whether the page exists.
    GONE = "gone"  # 404 or 410.
    MOVED = "moved"  # Permanently. Its target is crawled separately, if it is in scope.
    DISALLOWED = "disallowed"

    @property
    def is_page(self) -> bool:
        """Whether the URL counts as one of the site's pages, and so is known to the next crawl."""
        return self in (CrawlStatus.FETCHED, CrawlStatus.NOT_MODIFIED, CrawlStatus.FAILED)


@dataclass(frozen=True, slots=True)
class CrawlResult:
    url: str
    depth: int
    status: CrawlStatus
    fetched: FetchResult | None = None
    error: FetchError | None = None


class Crawler:
    def __init__(
        self,
        fetcher: Fetcher,
        url: str,
        options: FetchOptions,
        policy: AddressPolicy,
        *,
        validators: Mapping[str, Validators] | None = None,
        cookies: str | None = None,
    ) -> None:
        self.cookies = options.cookies if cookies is None else cookies  # Updated by the start page.
        self._fetcher, self._url, self._options, self._policy = fetcher, url, options, policy
        self._validators = validators or {}
        self._robots = Robots(fetcher, options, policy, url)
        self._failures = 0

    async def run(self, frontier: Frontier, on_page: Callable[[CrawlResult], Awaitable[None]]) -> None:
        """Empty the frontier. Calls of `on_page` overlap, and a URL is finished once its call returns.

        FetchError means that the site as a whole failed, or asked for a long pause. Then, as after any
        interruption, the frontier can be run again.
        """
        settings = self._fetcher.settings
        while batch := frontier.next_batch():
            shared = iter(batch.items())
            count = min(settings.host_concurrency, settings.concurrency, len(batch))
            workers = [asyncio.create_task(self._work(shared, frontier, on_page)) for _ in range(count)]
            try:
                if held := next(filter(None, await asyncio.gather(*workers)), None):
                    raise held
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.wait(workers)

    async def fetch_again(self, url: str) -> FetchResult:
        """Fetch a page of this crawl again, unconditionally."""
        return await self._fetch(url, self._options)

    async def wait_out_hold(self, url: str) -> None:
        """Raises if the URL's host is on a long hold. From `on_page`, that leaves the page unfinished."""
        await self._fetcher.holds.wait_out(parse_url(url).raw_host or "", MAX_WAIT)

    async def _work(
        self,
        batch: Iterator[tuple[str, int]],
        frontier: Frontier,
        on_page: Callable[[CrawlResult], Awaitable[None]],
    ) -> HostHeldError | None:
        """A hold is returned, so that the error of the page that caused it is the one that ends the crawl."""
        for url, depth in batch:
            is_start = url == frontier.start
            try:
                crawled = await (self._begin(frontier) if is_start else self._visit(url, depth, frontier))
                if crawled.fetched and crawled.status is CrawlStatus.FETCHED and depth < frontier.max_depth:
                    frontier.offer(_links(crawled.fetched.page), depth + 1, url)
                await on_page(crawled)
            except HostHeldError as held:
                return held
            frontier.finish(url, is_page=crawled.status.is_page)
        return None

    async def _begin(self, frontier: Frontier) -> CrawlResult:
        """Fetch the start page unconditionally, with all of the user's options, and read the sitemaps."""
        if not await self._robots.allows(frontier.start):
            raise FetchError(
                "the site's robots.txt forbids crawling this address: watch single pages instead"
            )
        delay = await self._robots.delay(frontier.start)
        try:
            result = await self._fetcher.fetch(
                self._url, self._options, self._policy, cookies=self.cookies, delay=delay, max_wait=MAX_WAIT
            )
        except FetchError as error:
            self.cookies = error.cookies
            raise
        self.cookies = result.cookies
        frontier.start_led_to(result.page.address, for_good=result.moved_to is not None)
        if frontier.max_depth > 0:
            home = frontier.roots[-1]
            async for urls in listed_pages(home, await self._robots.sitemaps(home), self._load_sitemap):
                frontier.offer(urls, 1)
        return CrawlResult(frontier.start, 0, CrawlStatus.FETCHED, result)

    async def _visit(self, url: str, depth: int, frontier: Frontier) -> CrawlResult:
        if not await self._robots.allows(url):
            return CrawlResult(url, depth, CrawlStatus.DISALLOWED)
        try:
            result = await self._fetch_with_retry(url)
        except FetchError as error:
            self._note_failure(error)
            status = CrawlStatus.GONE if error.gone else CrawlStatus.FAILED
            return CrawlResult(url, depth, status, error=error)
        self._failures = 0
        final = page_url(result.page.address) or url
        if final != url and result.moved_to:
            frontier.offer([final], depth, url)
            return CrawlResult(url, depth, CrawlStatus.MOVED, result)
        if final != url and not (is_page_under(frontier.roots, final) and await self._robots.allows(final)):
            return CrawlResult(
                url, depth, CrawlStatus.FAILED, error=FetchError("the page redirects out of the crawl")
            )
        return CrawlResult(
            url, depth, CrawlStatus.NOT_MODIFIED if result.not_modified else CrawlStatus.FETCHED, result
        )

    def _note_failure(self, error: FetchError) -> None:
        is_server_failure = error.status is None or error.status == 429 or error.status >= 500
        self._failures = self._failures + 1 if is_server_failure else 0
        if (error.retry_after or 0) > MAX_WAIT or self._failures >= MAX_FAILURES_IN_A_ROW:
            raise error

    async def _fetch_with_retry(self, url: str) -> FetchResult:
        """Try once more after a short Retry-After, which the fetcher waits out."""
        try:
            return await self._fetch(url, self._options, self._validators.get(url))
        except FetchError as error:
            if error.retry_after is None or error.retry_after > MAX_WAIT:
                raise
        return await self._fetch(url, self._options, self._validators.get(url))

    async def _load_sitemap(self, url: str) -> Page:
        options = replace(self._options, browser=False, encoding=None)
        return (await self._fetch(url, options, max_bytes=MAX_SITEMAP_BYTES)).page

    async def _fetch(
        self,
        url: str,
        options: FetchOptions,
        validators: Validators | None = None,
        max_bytes: int = MAX_PAGE_BYTES,
    ) -> FetchResult:
        return await self._fetcher.fetch(
            url,
            options_for_link(self._url, url, replace(options, cookies=self.cookies)),
            self._policy,
            validators=validators,
            max_bytes=max_bytes,
            delay=await self._robots.delay(url),
            max_wait=MAX_WAIT,
        )


def linked_pages(page: Page) -> set[str]:
    """The pages that it links to, as a crawl spells their addresses."""
    return set(filter(None, map(page_url, _links(page))))


def _links(page: Page) -> list[str]:
    if "html" in (page.content_type or "html").lower():
        with suppress(PageError):
            return links_of(ParsedPage(page).dom, page.address)
    return []


def _unpack_sitemap(page: Page) -> Sitemap:
    if page.body.startswith(b"\x1f\x8b"):
        page = replace(page, body=decompress(page.body, "gzip", MAX_SITEMAP_BYTES))
    return read_sitemap(page)


async def listed_pages(
    home: str, named: list[str], load: Callable[[str], Awaitable[Page]]
) -> AsyncIterator[list[str]]:
    """The URLs of each sitemap in turn. One that cannot be read lists nothing."""
    base = parse_url(home)
    waiting = list(dict.fromkeys([*named, str(base.origin() / "sitemap.xml")]))[:MAX_SITEMAPS]
    seen = set(waiting)

    async def read(address: str) -> Sitemap:
        with suppress(FetchError):
            return await asyncio.to_thread(_unpack_sitemap, await load(str(parse_url(address, base))))
        return Sitemap([], [])

    while waiting:
        batch, waiting = waiting[:_SITEMAPS_AT_ONCE], waiting[_SITEMAPS_AT_ONCE:]
        for sitemap in await asyncio.gather(*map(read, batch)):
            yield sitemap.pages
            more = [url for url in sitemap.sitemaps if url not in seen][: MAX_SITEMAPS - len(seen)]
            seen.update(more)
            waiting += more
