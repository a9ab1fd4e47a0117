"""Fetch pages that belong to no stored watch, and the images, fonts and style sheets of a shown page."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sitesift.blocking import wait_for
from sitesift.check.options import effective_options
from sitesift.errors import FetchError, SitesiftError
from sitesift.fetch.options import wants_json
from sitesift.fetch.transport import options_for_link
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions, WatchOptions
from sitesift.model.pages import Page
from sitesift.model.times import Clock
from sitesift.model.urls import web_url
from sitesift.model.watches import Watch
from sitesift.service.trust import same_server
from sitesift.service.watches import WatchManager
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.extract.page_kinds import PageProfile
    from sitesift.fetch.fetcher import Fetcher

MAX_GIVEN_PAGES = 10  # As many as automatic fields are learned from.
MAX_FILE_SECONDS = 8.0  # A style sheet that hangs keeps its page blank until then.
MAX_GLANCE_SECONDS = 3.0  # For a suggestion, which nobody should have to wait for.
_MAX_FILES_AT_ONCE = 6  # From one host, as browsers do.

# Fetches the file at a URL for the page of a watch, or with None for an uploaded page.
FetchFile: TypeAlias = Callable[[str, Watch | None], Awaitable[Page]]


class FetchedPage(NamedTuple):
    watch: Watch  # Not stored: it holds the URL and how it was asked for.
    page: Page | SitesiftError


class PageFetcher:
    def __init__(self, settings: Settings, clock: Clock, watches: WatchManager) -> None:
        self._settings = settings
        self._clock = clock
        self._watches = watches

    def fetch(
        self, urls: Sequence[str], options: WatchOptions, *, for_lists: bool = False
    ) -> list[FetchedPage]:
        """Fetch as watches with these options would. A bad URL raises, and a failed fetch is returned.

        `for_lists` has a browser load all of each page's list.
        """
        self._watches.validate(options)
        watches = [self._watches.build(url, options) for url in urls]
        expand = ExpansionLimits() if for_lists else None
        return wait_for(self._fetch_all(watches, self._settings, expand)) if watches else []

    def profiles(self, watches: Sequence[Watch]) -> Iterator[tuple[Watch, "PageProfile"]]:
        """What the pages of those watches are that follow all of one. A slow or bad page is passed over."""
        # Slow to import, and most commands read no page.
        from sitesift.document import read
        from sitesift.extract.page_kinds import PageProfile
        from sitesift.noise.soft_errors import soft_error

        plain = [watch for watch in watches if _is_for_a_whole_page(watch.options)]
        hurried = replace(self._settings, timeout=min(self._settings.timeout, MAX_GLANCE_SECONDS))
        for watch, page in wait_for(self._fetch_all(plain, hurried)) if plain else ():
            with suppress(SitesiftError):
                document = read(required(page))
                if not soft_error(document, None, requested_url=watch.url, browser=False):
                    yield watch, PageProfile(document.source)

    def options_for(self, url: str, watch: Watch) -> FetchOptions:
        """How to fetch `url` in the way of `watch`, whose secrets go to no other server."""
        if same_server(url, watch.url):
            return FetchOptions.part_of(watch.options)
        linked = options_for_link(watch.url, web_url(url), watch.options)
        return replace(linked, fetcher=None, fetcher_options={})

    @asynccontextmanager
    async def file_fetcher(self) -> AsyncIterator[FetchFile]:
        """A file is fetched through its watch's proxy, if it has one, and under its address policy."""

        async def fetch_file(url: str, watch: Watch | None) -> Page:
            options = FetchOptions()
            if watch:
                linked = options_for_link(watch.url, url, watch.options)
                options = replace(linked, browser=False, encoding=None)
            return (await fetcher.fetch(url, options, self._policy_of(watch))).page

        timeout = min(self._settings.timeout, MAX_FILE_SECONDS)
        async with self._fetcher(
            replace(self._settings, host_delay=0, host_concurrency=_MAX_FILES_AT_ONCE, timeout=timeout)
        ) as fetcher:
            yield fetch_file

    async def _fetch_all(
        self, watches: Sequence[Watch], settings: Settings, expand: ExpansionLimits | None = None
    ) -> list[FetchedPage]:
        async def fetch(watch: Watch) -> FetchedPage:
            try:
                result = await fetcher.fetch(
                    watch.url,
                    watch.options,
                    self._policy_of(watch),
                    wants_json=wants_json(watch.options),
                    expand=expand,
                )
            except SitesiftError as error:
                return FetchedPage(watch, FetchError(f"{watch.url}: {error}"))
            return FetchedPage(watch, result.page)

        async with self._fetcher(settings) as fetcher:
            return await asyncio.gather(*map(fetch, watches))

    def _fetcher(self, settings: Settings) -> "Fetcher":
        from sitesift.fetch.fetcher import Fetcher  # Slow to import, and most commands fetch nothing.

        return Fetcher(settings, self._clock)

    def _policy_of(self, watch: Watch | None) -> AddressPolicy:
        if watch is None:
            return AddressPolicy.of(self._settings.allow_private)
        return effective_options(watch, {}, self._settings).policy


def _is_for_a_whole_page(options: WatchOptions) -> bool:
    """And can be fetched once more at little cost: a browser or a plug-in is slow, and a POST may act."""
    is_narrowed = (
        options.selects or options.main_content or options.filters or options.read_as or options.crawls
    )
    is_cheap = not (options.browser or options.fetcher or options.steps or options.method or options.body)
    is_of_text = options.follows_text and options.kinds == WatchOptions.kinds
    return is_of_text and is_cheap and options.is_scheduled and not is_narrowed


def required(page: Page | SitesiftError) -> Page:
    """The page, or else its error is raised."""
    if isinstance(page, SitesiftError):
        raise page
    return page
