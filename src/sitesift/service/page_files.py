"""Fetch the images, fonts and style sheets of a page that is being shown."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from sitesift.check.options import effective_options
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.transport import options_for_link
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions
from sitesift.model.pages import Page
from sitesift.model.watches import Watch
from sitesift.settings import Settings

FILE_SECONDS = 8.0  # A style sheet that hangs keeps its page blank until then.
_FILES_AT_ONCE = 6  # From one host, as browsers do.


class PageFiles:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    async def fetch(self, url: str, watch: Watch | None) -> Page:
        """By the watch's own way, proxy included, and under its address policy."""
        settings = self._fetcher.settings
        options, policy = FetchOptions(), AddressPolicy.of(settings.allow_private)
        if watch:
            options = replace(options_for_link(watch.url, url, watch.options), browser=False, encoding=None)
            policy = effective_options(watch, {}, settings).policy
        return (await self._fetcher.fetch(url, options, policy)).page


@asynccontextmanager
async def page_files(settings: Settings) -> AsyncIterator[PageFiles]:
    seconds = min(settings.timeout, FILE_SECONDS)
    async with Fetcher(
        replace(settings, host_delay=0, host_concurrency=_FILES_AT_ONCE, timeout=seconds)
    ) as fetcher:
        yield PageFiles(fetcher)
