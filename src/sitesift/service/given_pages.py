"""Fetch pages that were named in the web app or the API, for a look rather than for a watch."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from sitesift.blocking import wait_for
from sitesift.check.options import effective_options
from sitesift.errors import FetchError, SitesiftError
from sitesift.fetch.fetcher import Fetcher
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.watches import Watch
from sitesift.service import Service

MAX_GIVEN_PAGES = 10  # As many as automatic fields are learned from.


class FetchedPage(NamedTuple):
    watch: Watch  # Not stored: it holds the URL and how it was asked for.
    page: Page | SitesiftError


def fetch_pages(service: Service, urls: Sequence[str], options: WatchOptions) -> list[FetchedPage]:
    """Together, politely, and under the address policy. A bad URL raises; a failed fetch is returned."""
    service.watches.vet(options)
    watches = [service.watches.unstored(url, options) for url in urls]
    return wait_for(_fetch_all(service, watches)) if watches else []


def required(page: Page | SitesiftError) -> Page:
    if isinstance(page, SitesiftError):
        raise page
    return page


async def _fetch_all(service: Service, watches: Sequence[Watch]) -> list[FetchedPage]:
    async with Fetcher(service.settings, service.clock) as fetcher:
        return await asyncio.gather(*(_fetch(fetcher, watch) for watch in watches))


async def _fetch(fetcher: Fetcher, watch: Watch) -> FetchedPage:
    policy = effective_options(watch, {}, fetcher.settings).policy
    try:
        return FetchedPage(watch, (await fetcher.fetch(watch.url, watch.options, policy)).page)
    except SitesiftError as error:
        return FetchedPage(watch, FetchError(f"{watch.url}: {error}"))
